"""Which of the index's candidates are duplicates, and which follow one script."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Set

import numpy as np
import polars as pl

from models.similarity.grams import PHRASE
from models.similarity.passages import Passage, chained, quotes
from models.similarity.prior import Prior
from models.similarity.recordings import Recording, logged_together, sameness
from records.links import Kind

CANDIDATES = 30
# For each call: how many candidates are tried for each kind of match.
DUPLICATES, SCRIPTS = 6, 3
FEWEST_SHARED = 3  # hashes
LEAST_OVERLAP = 0.1
# In syllables that are no commonplace: what makes a script, and what is more than a greeting.
LEAST_SCRIPT, LEAST_SAID = 18, 12
HALF_STRENGTH = 60

Match = tuple[int, int, Kind, float, str, str]


def tried(candidates: pl.DataFrame, suspects: Set[int]) -> pl.DataFrame:
    """a, b, may_be_same, may_be_script: the candidates whose texts are worth reading."""
    # Wording that a crowd shares is a template, even if two of them were misheard alike in one place.
    exclusive = pl.col("exclusive")
    part = pl.when(exclusive > PHRASE.order).then(4).otherwise(2)
    own = (exclusive >= FEWEST_SHARED) & (part * exclusive >= pl.col("shared"))
    close = own & (pl.col("overlap") >= LEAST_OVERLAP) | pl.col("same")
    doubted = pl.all_horizontal(pl.col("a", "b").is_in(list(suspects)))
    return (
        candidates.select("a", "b", close=close, doubted=doubted)
        .filter(pl.col("close") | pl.col("doubted"))
        .select(
            "a",
            "b",
            may_be_same=pl.col("close") & (pl.col("close").cum_sum().over("a") <= DUPLICATES),
            may_be_script=pl.col("doubted"),
        )
        .filter(pl.int_range(pl.len()).over("a") < DUPLICATES + SCRIPTS)
    )


def match(pairs: pl.DataFrame, calls: Mapping[int, Recording], prior: Prior) -> Iterator[Match]:
    """Each pair of `tried` that matches, once."""
    ends = pairs.with_columns(low=pl.min_horizontal("a", "b"), high=pl.max_horizontal("a", "b"))
    settled = set()
    for low, high in ends.filter("may_be_same").select("low", "high").unique().iter_rows():
        if found := duplicate(calls[low], calls[high], prior):
            settled.add((low, high))
            yield low, high, Kind.DUPLICATE, *found
    tries: Counter[int] = Counter()
    scripts = set()
    for asked, low, high in ends.filter("may_be_script").select("a", "low", "high").iter_rows():
        if (low, high) not in settled and tries[asked] < SCRIPTS:
            tries[asked] += 1
            scripts.add((low, high))
    for low, high in scripts:
        if calls[low].bare == calls[high].bare:
            continue  # a duplicate, or a greeting
        if found := script(calls[low], calls[high], prior):
            yield low, high, Kind.SCRIPT, *found


def duplicate(a: Recording, b: Recording, prior: Prior) -> tuple[float, str, str] | None:
    """The strength and the quotes, if these are one recording."""
    if not (strength := sameness(a, b)):
        return None
    chains = chained(a, b, prior)
    if strength == 1:
        foreign = sum(map(str.isalpha, a.bare)) - len(a.spelled)
        if prior.rarity(np.unique(a.runs)).sum() + foreign / 4 < LEAST_SAID and not logged_together(a, b):
            return None
    elif chains.weights.sum() < LEAST_SAID:
        return None
    return strength, *quotes(a, b, next(chains.passages(), Passage(0, len(a.text), 0, len(b.text))))


def script(a: Recording, b: Recording, prior: Prior) -> tuple[float, str, str] | None:
    """The strength and the quotes, if these share enough wording that is no commonplace."""
    chains = chained(a, b, prior)
    # Long calls share more by chance.
    needed = LEAST_SCRIPT * max(1, math.sqrt(len(a.runs) * len(b.runs)) / 1000) ** 0.5
    if (shared := chains.shared()) < needed:
        return None
    return shared / (shared + HALF_STRENGTH), *quotes(a, b, next(chains.passages()))
