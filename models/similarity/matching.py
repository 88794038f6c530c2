"""Which of the index's candidates are duplicates, and which follow one script."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Set

import numpy as np
import polars as pl

from models.similarity.passages import Passage, quotes, weighed_passages
from models.similarity.prior import Prior
from models.similarity.recordings import Recording, logged_together, sameness
from records.links import Kind

CANDIDATES = 30
# For each call: how many candidates are tried for each kind of match, and how many scripts are kept.
DUPLICATES_TRIED, SCRIPTS_TRIED, SCRIPTS = 6, 4, 3
FEWEST_SHARED = 3  # hashes
# In syllables that are no commonplace: what makes a script, and what makes identical words more than a greeting.
LEAST_SCRIPT, LEAST_SAID = 22, 12
HALF_STRENGTH = 60

Match = tuple[int, int, Kind, float, str, str]


def tried(candidates: pl.DataFrame, suspects: Set[int]) -> pl.DataFrame:
    """a, b, may_be_same, may_be_script: the candidates whose texts are worth reading."""
    place = pl.int_range(pl.len()).over("a")
    doubted = pl.all_horizontal(pl.col("a", "b").is_in(list(suspects))) & (pl.col("shared") >= FEWEST_SHARED)
    return (
        candidates.select(
            "a",
            "b",
            # Wording that a crowd shares is a template, whatever else agrees.
            may_be_same=(pl.col("exclusive") >= FEWEST_SHARED) & (place < DUPLICATES_TRIED),
            may_be_script=doubted & (doubted.cum_sum().over("a") <= DUPLICATES_TRIED + SCRIPTS_TRIED),
            first=place < 2,  # identical words share every hash, so they come first however common
        )
        .filter(pl.any_horizontal("may_be_same", "may_be_script", "first"))
        .drop("first")
    )


def match(pairs: pl.DataFrame, calls: Mapping[int, Recording], prior: Prior) -> Iterator[Match]:
    """Each pair of `tried` that matches, once."""
    judged: dict[tuple[int, int], Match | None] = {}
    scripts: Counter[int] = Counter()
    tries: Counter[int] = Counter()
    for asked, other, may_be_same, may_be_script in pairs.iter_rows():
        pair = min(asked, other), max(asked, other)
        a, b = calls[pair[0]], calls[pair[1]]
        if not judged.get(pair) and (may_be_same or a.bare == b.bare) and (same := duplicate(a, b, prior)):
            judged[pair] = (*pair, Kind.DUPLICATE, *same)
        if (known := judged.get(pair)) and known[2] == Kind.DUPLICATE:
            continue
        if may_be_script and scripts[asked] < SCRIPTS and tries[asked] < SCRIPTS_TRIED:
            if pair not in judged:
                shared = script(a, b, prior)
                judged[pair] = (*pair, Kind.SCRIPT, *shared) if shared else None
            tries[asked] += 1
            scripts[asked] += judged[pair] is not None
    return filter(None, judged.values())


def duplicate(a: Recording, b: Recording, prior: Prior) -> tuple[float, str, str] | None:
    """The strength and the quotes, if these are one recording."""
    if not (strength := sameness(a, b)):
        return None
    passages = weighed_passages(a, b, prior)
    if strength == 1:
        foreign = sum(map(str.isalpha, a.bare)) - len(a.spelled)
        if prior.rarity(np.unique(a.runs)).sum() + foreign / 4 < LEAST_SAID and not logged_together(a, b):
            return None
        passages = passages or [(Passage(0, len(a.text), 0, len(b.text)), 0)]
    elif sum(weight for _, weight in passages) < LEAST_SAID:
        return None
    return strength, *quotes(a, b, passages[0][0])


def script(a: Recording, b: Recording, prior: Prior) -> tuple[float, str, str] | None:
    """The strength and the quotes, if these share enough wording that is no commonplace."""
    passages = weighed_passages(a, b, prior)
    shared = sum(weight for _, weight in passages)
    # Long calls share more by chance.
    needed = LEAST_SCRIPT * max(1, math.sqrt(len(a.runs) * len(b.runs)) / 1000) ** 0.5
    if shared < needed:
        return None
    return shared / (shared + HALF_STRENGTH), *quotes(a, b, passages[0][0])
