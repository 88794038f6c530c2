"""Which of the index's candidates are worth reading, and in what order."""

from collections.abc import Collection

import numpy as np
import polars as pl

from models.similarity.grams import PHRASE
from models.similarity.matching import SCRIPTS

CANDIDATES = 30
DUPLICATES = 6  # the candidates that each call tries as a duplicate
FEWEST_SHARED = 3  # hashes
LEAST_OVERLAP, LEAST_OVERLAP_IN_A_CROWD = 0.1, 0.35
STEPS = 6  # how far along a chain of candidates calls are kept together

_SHARED, _EXCLUSIVE, _USUAL, _OVERLAP = map(pl.col, ("shared", "exclusive", "usual", "overlap"))
# Calls that follow a template are all about as alike, even if two were misheard alike in one place.
# Commonplaces are each shared with other calls, so however many a call says, its copies stand out.
_STANDS_OUT = (
    (_SHARED >= 1.25 * _USUAL) & (_EXCLUSIVE >= 0.4 * _USUAL) & (_EXCLUSIVE > 1) & (_OVERLAP >= LEAST_OVERLAP)
)
# A crowd's script hides most of what a copy shares, so it may show only by what was said beside the script.
_SAYS_MORE = (
    (_EXCLUSIVE >= 0.4 * _SHARED)
    & (_EXCLUSIVE >= 0.3 * _USUAL)
    & _EXCLUSIVE.ge(PHRASE.order)
    & (_OVERLAP >= LEAST_OVERLAP_IN_A_CROWD)
)


def tried(candidates: pl.DataFrame, suspects: Collection[int]) -> pl.DataFrame:
    """a, b, same, may_be_same, may_be_script: each call's, from the best."""
    close = pl.col("same") | _STANDS_OUT | _SAYS_MORE
    doubted = pl.all_horizontal(pl.col("a", "b").is_in(list(suspects)))
    return (
        candidates.select("a", "b", "same", close=close, doubted=doubted)
        .filter(pl.col("close") | pl.col("doubted"))
        .select(
            "a",
            "b",
            "same",
            may_be_same=pl.col("close") & (pl.col("close").cum_sum().over("a") <= DUPLICATES),
            may_be_script=pl.col("doubted"),
        )
        .filter(pl.int_range(pl.len()).over("a") < DUPLICATES + SCRIPTS)
    )


def gathered(pairs: pl.DataFrame) -> pl.DataFrame:
    """All of `tried`, less what would be read twice or not be reached, with calls of one wording together.

    A pair is tried as a duplicate if either end says so, and so its answer is the same in any batch.
    """
    same, script, copy = pl.col("same"), pl.col("may_be_script"), pl.col("may_be_same")
    pair = pl.min_horizontal("a", "b") * (1 << 32) + pl.max_horizontal("a", "b")
    pairs = pairs.with_columns(pair=pair).with_columns(copy.any().over("pair"))
    sure = script & ~copy
    reached = script & (sure.cum_sum().over("a") - sure.cast(pl.UInt32) < SCRIPTS)
    pairs = pairs.with_columns(may_be_script=reached)
    # Calls with the same words stay, since they show whether a message was played again.
    read = same | script
    pairs = pairs.filter(read | (copy & ~read.any().over("pair") & pl.col("pair").is_first_distinct()))
    calls, ends = np.unique(pairs.select("a", "b").to_numpy().T, return_inverse=True)
    (a, b), lowest = ends.reshape(2, -1), np.arange(len(calls))
    for _ in range(STEPS):
        np.minimum.at(lowest, a, lowest[b])
        np.minimum.at(lowest, b, lowest[a])
    return pairs.drop("pair").sort(pl.Series(lowest[a]), "a", maintain_order=True)
