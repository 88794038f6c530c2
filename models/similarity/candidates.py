"""The calls that a call's hashes find in the index. Each hash that two calls share is a vote."""

from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from models.calls.ragged import Indices, ranks
from models.similarity.grams import Hashes, Keys, in_chunks, pack, starts, unpack

# Where more than a crowd of calls hold a run, only a few are looked at, so a search's cost has a bound.
CROWD, NEIGHBOURS = 24, 7
FEW = 6  # calls: as many transcripts as one recording is likely to have
VOTES = 60_000  # counted at once. A call has at least one, so a place among these calls fits 16 bits.
_COLUMNS = {
    **dict.fromkeys(("a", "b", "shared", "exclusive", "usual"), pl.Int64),
    "overlap": pl.Float64,
    "same": pl.Boolean,
}
# By the size of a crowd. In whole numbers, so that ties fall the same way in any batch.
_WEIGHTS = (1 << 20) // (np.arange(1 << 15).clip(2) - 1)


def candidates(asked: Keys, found: Keys, most: int, fewest: int = 1) -> pl.DataFrame:
    """For each call `a`, in order, the calls `b` that share most of its rarer hashes, and at least `fewest`.

    `asked` and `found` are sorted, and are pack(hash, call).

    shared     how many hashes they share
    exclusive  how many of those few other calls hold
    usual      how many `a` shares with the last of its FEW closest, who are too many to be copies; or 0
    overlap    `shared` as a part of the hashes of `a` whose holders were all looked at
    same       whether all their words hash alike
    """
    if not len(asked):
        return pl.DataFrame(schema=_COLUMNS)
    start, taken, marks = _windows(asked, found)
    call, order = unpack(np.sort(pack(asked.astype(np.uint32), np.arange(len(asked)))))
    start, taken, marks = start.take(order), taken.take(order), marks.take(order)
    bounds, holders = np.append(starts(call), len(call)), found.astype(np.uint32)
    parts = []
    for chunk in in_chunks((np.add.reduceat(taken, bounds[:-1]) + 1).tolist(), VOTES):
        edges = bounds[chunk.start : chunk.stop + 1]
        rows = slice(edges[0], edges[-1])
        others = holders.take(start[rows].repeat(taken[rows]) + ranks(taken[rows]))
        parts.append(_count(call[edges[:-1]], np.diff(edges), marks[rows], taken[rows], others, most, fewest))
    a, b = pl.col("a"), pl.col("b")
    return (
        pl.DataFrame(
            list(map(np.concatenate, zip(*parts, strict=True))), {**_COLUMNS, "rank": pl.Int64}, orient="col"
        )
        .sort(a, "rank", (a - b).abs(), b)
        .filter(pl.int_range(pl.len()).over(a) < most)
        .drop("rank")
    )


def _windows(asked: Keys, found: Keys) -> tuple[Indices, Indices, NDArray[np.uint16]]:
    """For each posting: where those to look at start, how many they are, and its crowd << 1 | its kind."""
    new = starts(asked >> 32)
    lowest, counts = asked.take(new) >> 32 << 32, np.diff(new, append=len(asked))
    first = found.searchsorted(lowest)
    crowds, whole = found.searchsorted(lowest | 0xFFFFFFFF, "right") - first, lowest >> 32 & 1 == 1
    taken = np.where((crowds <= CROWD) | whole, crowds.clip(max=CROWD), NEIGHBOURS).repeat(counts)
    marks = (crowds.clip(max=0x7FFF) << 1 | whole).astype(np.uint16).repeat(counts)
    start, crowds = first.repeat(counts), crowds.repeat(counts)
    (many,) = (crowds > CROWD).nonzero()
    around = found.searchsorted(asked[many]) - taken[many] // 2
    start[many] = np.clip(around, start[many], start[many] + crowds[many] - taken[many])
    return start, taken, marks


def _count(
    calls: Hashes,
    hashes: Indices,
    marks: NDArray[np.uint16],
    taken: Indices,
    others: Hashes,
    most: int,
    fewest: int,
) -> tuple[NDArray, ...]:
    """The columns, and a rank to sort by. Each call has some `hashes`, and each of those some `others`."""
    place = np.arange(len(calls)).repeat(hashes)
    # One number a vote, to sort: 16 bits for a, 32 for b, and the mark.
    votes = pack(place << 16, marks).repeat(taken)
    votes |= others.astype(np.uint64) << 16
    for first, end in pairwise([0, *taken.cumsum()[hashes.cumsum() - 1].tolist()]):
        votes[first:end].sort()  # a call at a time, which is a third quicker
    runs = starts(votes >> 16)
    shared, same = np.diff(runs, append=len(votes)), np.zeros(len(runs), dtype=bool)
    same[runs.searchsorted(np.flatnonzero(votes.astype(np.uint8) & 1 == 1), "right") - 1] = True
    # Most pairs meet once or twice by chance, and are dropped before any more is spent on them.
    (kept,) = ((shared >= fewest) | same).nonzero()
    a, b = (side.astype(np.int64) for side in unpack(votes.take(runs.take(kept)) >> np.uint64(16)))
    kept, a, b = (column[calls.take(a) != b] for column in (kept, a, b))
    shared, same = shared.take(kept), same.take(kept)
    crowd = votes.take(runs.take(kept).repeat(shared) + ranks(shared)).astype(np.uint16) >> 1
    runs = shared.cumsum() - shared
    weight = np.add.reduceat(_WEIGHTS.take(crowd), runs)
    # Those that tie with a call's last are kept too.
    rank = (a << 44) - (same.astype(np.int64) << 43) - weight
    firsts = a.searchsorted(a)
    last = np.sort(rank).take(firsts + most - 1, mode="clip")
    # Of all candidates, since in a large crowd the best are those that were misheard alike by chance.
    usual = (a << 32) - np.sort((a << 32) - shared).take(firsts + FEW - 1, mode="clip")
    usual[np.bincount(a).take(a) < FEW] = 0
    common = np.bincount(place, marks >> 1 > CROWD)[a]
    exclusive = np.add.reduceat(crowd <= FEW, runs, dtype=np.int64)
    overlap = shared / (hashes[a] - common).clip(1)
    columns = calls[a].astype(np.int64), b, shared, exclusive, usual, overlap, same, rank - (a << 44)
    return tuple(column[rank <= last] for column in columns)
