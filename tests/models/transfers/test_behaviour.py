import json

import numpy as np
import polars as pl
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.flags import outcomes
from benchmarks.invented.workspaces import invent
from models.transfers import entries
from models.transfers.behaviour import FILE, Behaviour, not_scored
from models.transfers.words import in_words
from records.errors import RingtraceError
from records.money import TRANSFER_SCORES
from tests.models.transfers.books import book, row


@pytest.fixture(scope="module")
def scores(model, mixed):
    return model.score(mixed.transfers, mixed.accounts)


def test_most_mules_are_flagged_and_hardly_anyone_else(model, mixed):
    transfers, accounts = outcomes(mixed, model)
    assert transfers.filter(role="onward")["flagged"].mean() > 0.8
    assert accounts.filter("mule")["flagged"].mean() > 0.6
    assert accounts.filter(mule=False)["flagged"].sum() <= 1


def test_an_honest_workspace_raises_almost_nothing():
    honest = invent(seed=501, honest=100, first_mules=0)
    transfers, _ = outcomes(honest, Behaviour.fit(honest.transfers, honest.accounts, ()))
    assert transfers["score"].null_count() == 0
    assert transfers["flagged"].mean() < 0.002


def test_mules_that_nobody_reported_do_not_become_normal(model):
    few = invent(seed=502, honest=0, first_mules=8)
    assert few.transfers.height > 200
    assert Behaviour.fit(few.transfers, few.accounts, ()) is None
    assert outcomes(few, model)[1]["flagged"].mean() > 0.6

    most = invent(seed=503, honest=15, first_mules=150)
    transfers, _ = outcomes(most, Behaviour.fit(most.transfers, most.accounts, ()))
    assert transfers.filter(role="onward")["flagged"].mean() > 0.8


def test_suspects_are_left_out_of_the_fit(model, mixed):
    honest = mixed.kinds.filter(mule=False)["account"].to_list()
    assert Behaviour.fit(mixed.transfers, mixed.accounts, mixed.kinds["account"].to_list()) is None
    assert Behaviour.fit(mixed.transfers, mixed.accounts, honest[:9]).version != model.version


def test_one_persons_habits_are_not_a_norm():
    assert Behaviour.fit(*book(*(row(60 * n, -10_000, "가윤호") for n in range(500))), ()) is None


def test_the_scores_agree_with_their_status_and_words(scores, mixed):
    assert scores.schema == TRANSFER_SCORES
    assert scores["transfer"].equals(mixed.transfers["transfer"])
    assert scores["score"].is_between(0, 1).all()
    flagged = scores.filter("flagged")
    assert flagged.equals(scores.filter(pl.col("score") > 0.5))
    assert flagged.equals(scores.filter(status="flagged"))
    assert [in_words(json.loads(signs)) for signs in flagged["signs"]] == flagged["reason"].to_list()


@settings(max_examples=15)
@given(st.data())
def test_a_score_depends_on_the_transfers_at_its_two_ends_alone(model, mixed, scores, data):
    among = data.draw(st.sampled_from([scores, scores.filter("flagged")]))
    chosen = pl.col("transfer") == among["transfer"][data.draw(st.integers(0, among.height - 1))]
    ends = [end for end in mixed.transfers.filter(chosen)["from_account", "to_account"].row(0) if end]
    near = mixed.transfers.filter(pl.col("from_account").is_in(ends) | pl.col("to_account").is_in(ends))
    alone = model.score(near, mixed.accounts.filter(pl.col("account").is_in(ends)))
    assert alone.filter(chosen).equals(scores.filter(chosen))


def test_neither_order_nor_batches_change_a_model_or_a_score(model, mixed, scores, monkeypatch):
    transfers, accounts = mixed.transfers.reverse(), mixed.accounts.reverse()
    assert Behaviour.fit(transfers, accounts, mixed.suspects).version == model.version
    monkeypatch.setattr(entries, "BATCH", 1_000)
    assert model.score(transfers, accounts).reverse().equals(scores)


def test_with_no_model_every_transfer_says_why(mixed):
    found = not_scored(mixed.transfers)
    assert (found.schema, found.height) == (TRANSFER_SCORES, mixed.transfers.height)
    assert found.select("score", "flagged", "status").unique().rows() == [(None, False, "not scored")]
    assert found["reason"].str.starts_with("Too few normal transfers").all()


def test_nothing_in_gives_nothing_out(model, mixed):
    transfers, accounts = mixed.transfers.clear(), mixed.accounts.clear()
    assert Behaviour.fit(transfers, accounts, ()) is None
    assert model.score(transfers, accounts).equals(TRANSFER_SCORES.to_frame())
    assert not_scored(transfers).equals(TRANSFER_SCORES.to_frame())


def test_a_saved_model_scores_the_same(model, mixed, scores, tmp_path):
    model.save(tmp_path / "model")
    loaded = Behaviour.load(tmp_path / "model")
    assert loaded.version == model.version
    assert loaded.score(mixed.transfers, mixed.accounts).equals(scores)


def test_a_folder_with_no_usable_model_is_refused(model, tmp_path):
    with pytest.raises(RingtraceError, match="holds no model"):
        Behaviour.load(tmp_path)
    later = safetensors.numpy.save(model.mixture.arrays() | {"format": np.array([0])})
    for content, cause in ((model.to_bytes()[:-9], "holds no model"), (later, "another version")):
        (tmp_path / FILE).write_bytes(content)
        with pytest.raises(RingtraceError, match=cause):
            Behaviour.load(tmp_path)
