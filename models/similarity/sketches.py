"""The few hashes by which a call is indexed, and the calls that those hashes find."""

import zlib
from collections.abc import Sequence

import numpy as np
import polars as pl

from models.calls.ragged import ranks
from models.similarity.grams import PHRASE, Keys, distinct, pack, starts, syllables_of, unpack
from models.similarity.recordings import bare

# Stored with each indexed call. Raise it with any change to what `sketch` returns.
RECIPE = 1
ONE_IN = 8
FEWEST = 48
# Of the calls that hold a common hash, only this many are looked at, so a search's cost has a bound.
CROWD = 24
FEW = 6  # calls: as many transcripts as one recording is likely to have


def sketch(texts: Sequence[str]) -> Keys:
    """pack(place in `texts`, hash): each text's lowest hashes, and one of all its words."""
    keys = PHRASE.distinct(syllables_of(texts))
    counts = np.diff(np.searchsorted(keys, np.arange(len(texts) + 1, dtype=np.uint64) << 32))
    kept = np.minimum(counts, np.maximum(counts // ONE_IN, FEWEST))
    call, low = unpack(keys[np.repeat(np.cumsum(counts) - counts, kept) + ranks(kept)])
    whole = np.array([zlib.crc32(bare(text).encode()) for text in texts], dtype=np.uint32)
    # The lowest hashes all begin with zeros, and the index spreads hashes by how they begin.
    return distinct(np.concatenate([pack(call, low.byteswap()), pack(np.arange(len(texts)), whole)]))


def candidates(asked: Keys, found: Keys, most: int) -> pl.DataFrame:
    """a, b, shared, exclusive: for each call a, in order, the calls that share most of its rarer hashes.

    `asked` and `found` are sorted, and are pack(hash, call). `exclusive` counts the shared hashes that few
    other calls hold.
    """
    hashes, a = unpack(asked)
    stored, holders = unpack(found)
    first, last = np.searchsorted(stored, hashes), np.searchsorted(stored, hashes, "right")
    taken = np.minimum(last - first, CROWD)
    start = np.clip(np.searchsorted(found, asked) - CROWD // 2, first, last - taken)
    pairs = pack(a.repeat(taken), holders[start.repeat(taken) + ranks(taken)])
    order = np.argsort(pairs)
    pairs, crowds = pairs[order], (last - first).repeat(taken)[order]
    runs = starts(pairs)
    a, b = (side.astype(np.int64) for side in unpack(pairs[runs]))
    # In whole numbers, so that ties fall the same way in any batch.
    weight = np.add.reduceat((1 << 20) // np.maximum(crowds - 1, 1), runs)
    return (
        pl.DataFrame(
            {
                "a": a,
                "b": b,
                "shared": np.diff(runs, append=len(pairs)),
                "exclusive": np.add.reduceat(crowds <= FEW, runs, dtype=np.int64),
                "weight": weight,
            }
        )
        .filter(pl.col("a") != pl.col("b"), (pl.col("shared") > 1) | (pl.col("exclusive") > 0))
        .sort("a", -pl.col("weight"), (pl.col("a") - pl.col("b")).abs(), "b")
        .filter(pl.int_range(pl.len()).over("a") < most)
        .drop("weight")
    )
