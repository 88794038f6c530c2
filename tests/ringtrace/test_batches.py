from itertools import pairwise
from unittest.mock import patch

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from ringtrace import batches


@given(st.lists(st.lists(st.integers(0, 30), max_size=12), max_size=8))
def test_batches_keep_every_row_in_order_and_are_as_full_as_the_limits_allow(files):
    frames = [pl.DataFrame({"characters": sizes}, {"characters": pl.Int64}) for sizes in files]
    with patch.multiple(batches, MOST_CALLS=5, MOST_CHARACTERS=25):
        cut = [batch["characters"].to_list() for batch in batches.batched(frames)]
    assert [size for batch in cut for size in batch] == [size for sizes in files for size in sizes]
    assert all(len(batch) == 1 or (1 < len(batch) <= 5 and sum(batch) <= 25) for batch in cut)
    assert all(len(full) == 5 or sum(full) + after[0] > 25 for full, after in pairwise(cut))


def test_results_come_in_order_and_the_input_is_read_only_a_little_ahead():
    started = []

    def start(batch):
        started.append(batch)
        return lambda: batch

    frames = [pl.DataFrame({"n": [n] * n}) for n in range(1, 9)]
    for taken, (batch, result) in enumerate(batches.in_order(start, frames, lambda: 3)):
        assert (batch.height, len(started)) == (taken + 1, min(taken + 3, len(frames)))
        assert result is frames[taken]
    assert taken == len(frames) - 1
