"""The few hashes by which a call is indexed, and the calls that those hashes find."""

import zlib
from collections.abc import Sequence

import numpy as np
import polars as pl

from models.calls.ragged import Ragged, ranks
from models.similarity.grams import SOUNDS, Keys, grams, pack, syllables_of, tally, unpack

# Stored with each indexed call. Raise it with any change to what `sketch` returns.
RECIPE = 1
ORDER = 4
ONE_IN = 8
FEWEST = 48
# Of the calls that hold a common hash, only this many are looked at, so a search's cost has a bound.
CROWD = 24


def bare(text: str) -> str:
    """What two calls must share to have the same words."""
    return "".join(text.split())


def sketch(texts: Sequence[str]) -> Keys:
    """pack(place in `texts`, hash): each text's lowest hashes, and one of all its words."""
    syllables = syllables_of(texts)
    keys, _ = tally(grams(Ragged(SOUNDS[syllables.rows], syllables.counts), ORDER))
    counts = np.diff(np.searchsorted(keys, np.arange(len(texts) + 1, dtype=np.uint64) << 32))
    kept = np.minimum(counts, np.maximum(counts // ONE_IN, FEWEST))
    call, low = unpack(keys[np.repeat(np.cumsum(counts) - counts, kept) + ranks(kept)])
    whole = np.array([zlib.crc32(bare(text).encode()) for text in texts], dtype=np.uint32)
    # The lowest hashes all begin with zeros, and the index spreads hashes by how they begin.
    return tally(np.concatenate([pack(call, low.byteswap()), pack(np.arange(len(texts)), whole)]))[0]


def votes(asked: Keys, found: Keys) -> pl.DataFrame:
    """a, b, shared, weight: how many hashes two calls share, and those weighed by their rarity.

    `asked` and `found` are pack(hash, call), and `found` is sorted.
    """
    hashes, a = unpack(asked)
    stored, holders = unpack(found)
    first, last = np.searchsorted(stored, hashes), np.searchsorted(stored, hashes, "right")
    taken = np.minimum(last - first, CROWD)
    start = np.clip(np.searchsorted(found, asked) - CROWD // 2, first, last - taken)
    return (
        pl.DataFrame(
            {
                "a": np.repeat(a, taken),
                "b": holders[np.repeat(start, taken) + ranks(taken)],
                "weight": np.repeat(1 / np.maximum(last - first - 1, 1), taken),
            }
        )
        .filter(pl.col("a") != pl.col("b"))
        .group_by("a", "b")
        .agg(pl.col("weight").sum().round(6), shared=pl.len())
        .cast({"a": pl.Int64, "b": pl.Int64})
    )
