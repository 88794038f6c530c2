import runpy

import numpy as np
import polars as pl
import pytest

from models.evaluation.peer import NgramCounts, Peer
from tests.models.calls.invented import table


def test_the_peer_row_agrees_with_the_script_that_a_user_would_write(corpus_path, tmp_path):
    pytest.importorskip("pandas")
    script = runpy.run_path(str(corpus_path.parents[1] / "peer.py"))
    calls = table(20).rename({"name": "id"})
    rows, tested = np.arange(0, len(calls), 2), calls[1::2]
    calls[rows].write_csv(tmp_path / "train.csv")
    tested.write_csv(tmp_path / "test.csv")
    script["train_calls"](tmp_path / "train.csv", tmp_path / "peer")
    script["classify"](tmp_path / "peer", tmp_path / "test.csv", tmp_path / "out.csv")
    expected = pl.read_csv(tmp_path / "out.csv")

    # The counts include the tested calls, which the script never meets in training.
    peer = Peer(NgramCounts(calls["text"].to_list()), rows, calls["label"].to_numpy()[rows], strength=1.0)
    answer = peer.answer(tested["text"])
    np.testing.assert_allclose(answer["score"], expected["score"], atol=1e-3)
    assert answer["flagged"].equals(expected["flagged"]) and answer["flagged"].n_unique() == 2
