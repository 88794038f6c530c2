import numpy as np
import polars as pl
import pytest

from models.similarity import candidates as module
from models.similarity.candidates import CROWD, FEW, candidates
from models.similarity.grams import distinct, pack, unpack


def postings(seed, calls):
    rng = np.random.default_rng(seed)
    return distinct(pack(2 * rng.integers(150, size=25 * calls), rng.integers(calls, size=25 * calls)))


@pytest.mark.parametrize("calls", [2, FEW, FEW + 1, CROWD])
def test_votes_are_counted_as_sets_count_them_however_few_are_kept(calls):
    hashes, holders = unpack(found := postings(0, calls))
    held, crowds = [set(hashes[holders == call]) for call in range(calls)], np.bincount(hashes)
    rows = candidates(found, found, most=2)
    assert set(rows["a"]) == set(range(calls))
    for a, b, *counts in rows.select("a", "b", "shared", "exclusive", "usual").iter_rows():
        others = sorted((len(held[a] & held[other]) for other in range(calls) if other != a), reverse=True)
        both = held[a] & held[b]
        assert counts == [len(both), sum(crowds[each] <= FEW for each in both), (others + [0] * FEW)[FEW - 1]]


def test_a_call_has_the_same_candidates_alone_and_in_any_batch(monkeypatch):
    found = postings(0, 160)
    together = candidates(found, found, most=8, fewest=3)
    alone = (candidates(found[unpack(found)[1] == call], found, most=8, fewest=3) for call in range(160))
    assert pl.concat(alone).equals(together)
    monkeypatch.setattr(module, "VOTES", 1_000)
    assert candidates(found, found, most=8, fewest=3).equals(together)
