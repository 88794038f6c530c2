"""The few hashes by which a call is indexed, and the calls that those hashes find."""

import zlib
from collections.abc import Sequence

import numpy as np
import polars as pl

from models.calls.ragged import ranks
from models.similarity.grams import PHRASE, Keys, distinct, pack, starts, syllables_of, unpack
from models.similarity.recordings import bare

ONE_IN = 8
FEWEST = 48
# Where more than a crowd of calls hold a run, only a few are looked at, so a search's cost has a bound.
CROWD, NEIGHBOURS = 24, 7
FEW = 6  # calls: as many transcripts as one recording is likely to have


def sketch(texts: Sequence[str]) -> Keys:
    """pack(place in `texts`, hash): each text's lowest hashes, and one of all its words.

    Casefiles hold these, so a change to them needs a new format that indexes every call again.
    """
    syllables = syllables_of(texts)
    # Two texts are sampled by one rule, so what the longer keeps of a shared passage, the shorter keeps too.
    limits = (np.clip(FEWEST / syllables.counts.clip(1), 1 / ONE_IN, 1) * 0xFFFFFFFF).astype(np.uint32)
    hashes = PHRASE.hashes(syllables.rows)
    places = np.flatnonzero(hashes <= limits.repeat(syllables.counts)[: len(hashes)])
    ends = np.cumsum(syllables.counts)
    call = ends.searchsorted(places, "right")
    within = places + PHRASE.order <= ends[call]
    call, low = call[within], hashes[places[within]]
    whole = np.array([zlib.crc32(bare(text).encode()) for text in texts], dtype=np.uint32)
    # The lowest hashes all begin with zeros, and the index spreads hashes by how they begin.
    # The last bit tells the two kinds apart.
    runs, words = pack(call, low.byteswap() >> 1 << 1), pack(np.arange(len(texts)), whole | 1)
    return distinct(np.concatenate([runs, words]))


def candidates(asked: Keys, found: Keys, most: int, fewest: int = 1) -> pl.DataFrame:
    """For each call `a`, in order, the calls `b` that share most of its rarer hashes, and at least `fewest`.

    `asked` and `found` are sorted, and are pack(hash, call). At most 65,536 calls are asked about.

    shared     how many hashes they share
    exclusive  how many of those few other calls hold
    overlap    `shared` as a part of the hashes of `a` whose holders were all looked at
    common     how many hashes of `a` more than a crowd hold, so that `b` may share them unseen
    same       whether all their words hash alike
    """
    hashes, call = unpack(asked)
    stored, holders = unpack(found)
    first, last = np.searchsorted(stored, hashes), np.searchsorted(stored, hashes, "right")
    crowds = last - first
    taken = np.where((crowds <= CROWD) | (hashes & 1 == 1), crowds.clip(max=CROWD), NEIGHBOURS)
    start = np.clip(np.searchsorted(found, asked) - taken // 2, first, last - taken)
    calls, place = np.unique(call, return_inverse=True)
    # One number a vote, to sort: 16 bits for a, 32 for b, 15 for the crowd, and the kind of hash.
    about = place.astype(np.uint64) << 48 | (crowds.clip(max=0x7FFF) << 1 | hashes & 1).astype(np.uint64)
    votes = np.sort(about.repeat(taken) | holders[start.repeat(taken) + ranks(taken)].astype(np.uint64) << 16)
    # Most pairs meet once or twice by chance, and are dropped before any more is spent on them.
    runs = starts(votes >> 16)
    shared, same = np.diff(runs, append=len(votes)), np.zeros(len(runs), dtype=bool)
    same[runs.searchsorted(np.flatnonzero(votes.astype(np.uint8) & 1), "right") - 1] = True
    kept = (shared >= fewest) | same
    votes, shared, same = votes[kept.repeat(shared)], shared[kept], same[kept]
    runs, crowd = shared.cumsum() - shared, votes.astype(np.uint16) >> 1
    place_a, other = (side.astype(np.int64) for side in unpack(votes[runs] >> 16))
    pairs = {
        "a": calls[place_a].astype(np.int64),
        "b": other,
        "shared": shared,
        "exclusive": np.add.reduceat(crowd <= FEW, runs, dtype=np.int64),
        "overlap": shared / np.bincount(place, crowds <= CROWD).clip(1)[place_a],
        "common": np.bincount(place, crowds > CROWD)[place_a],
        "same": same,
        # In whole numbers, so that ties fall the same way in any batch.
        "weight": np.add.reduceat(np.int32(1 << 20) // (crowd.clip(2) - 1), runs, dtype=np.int64),
    }
    a, b = pl.col("a"), pl.col("b")
    return (
        pl.DataFrame(pairs)
        .filter(a != b)
        .sort(a, ~pl.col("same"), -pl.col("weight"), (a - b).abs(), b)
        .filter(pl.int_range(pl.len()).over(a) < most)
        .drop("weight")
    )
