"""Which of the index's candidates are duplicates, and which follow one script."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from models.similarity.passages import Chains, Passage, chained, quotes
from models.similarity.prior import Prior
from models.similarity.recordings import Recording, logged_apart, logged_together, same_words, sameness
from records.links import Kind

SCRIPTS = 3  # the candidates that each call tries as a script
# In syllables that are no commonplace: what makes a script, and what is more than a greeting.
LEAST_SCRIPT, LEAST_SAID = 18, 12
HALF_STRENGTH = 60

Match = tuple[int, int, Kind, float, str, str]


def match(pairs: pl.DataFrame, calls: Mapping[int, Recording], prior: Prior) -> Iterator[Match]:
    """Each pair of `trials.tried` that matches, once."""
    ends = pairs.with_columns(low=pl.min_horizontal("a", "b"), high=pl.max_horizontal("a", "b"))
    replayed = _replayed(calls)
    alike = {
        (low, high): strength
        for low, high in ends.filter("may_be_same").select("low", "high").unique().iter_rows()
        if replayed.isdisjoint((low, high)) or logged_together(calls[low], calls[high])
        if (strength := sameness(calls[low], calls[high]))
    }
    settled = set()
    for pair, chains in zip(alike, chained([(calls[a], calls[b]) for a, b in alike], prior), strict=True):
        if _says_enough(calls[pair[0]], calls[pair[1]], chains, prior):
            settled.add(pair)
            whole = Passage(0, len(chains.a.text), 0, len(chains.b.text))
            yield (
                *pair,
                Kind.DUPLICATE,
                alike[pair],
                *quotes(chains.a, chains.b, next(chains.passages(), whole)),
            )
    tries: Counter[int] = Counter()
    scripts = set()
    for asked, low, high in ends.filter("may_be_script").select("a", "low", "high").iter_rows():
        if (low, high) not in settled and tries[asked] < SCRIPTS:
            tries[asked] += 1
            scripts.add((low, high))
    # Others with the same words are duplicates, or greetings.
    read = [(a, b) for a, b in scripts if a in replayed or not same_words(calls[a], calls[b])]
    for pair, chains in zip(read, chained([(calls[a], calls[b]) for a, b in read], prior), strict=True):
        if found := script(chains):
            yield *pair, Kind.SCRIPT, *found


def _replayed(calls: Mapping[int, Recording]) -> set[int]:
    """Those whose very words were heard in separate calls, so that the words do not show which call it is."""
    if not any(call.at or call.caller or call.callee for call in calls.values()):
        return set()
    by_words = defaultdict(list)
    for number, call in calls.items():
        by_words[call.bare].append(number)
    return {
        number
        for numbers in by_words.values()
        if len(numbers) > 1 and logged_apart(*(calls[number] for number in numbers))
        for number in numbers
    }


def _says_enough(a: Recording, b: Recording, chains: Chains, prior: Prior) -> bool:
    """Whether what two transcripts agree on is more than a greeting."""
    if not same_words(a, b):
        return sum(chains.weights) >= LEAST_SAID
    foreign = sum(map(str.isalpha, a.text)) - len(a.codes)
    return logged_together(a, b) or prior.rarity(np.unique(a.runs)).sum() + foreign / 4 >= LEAST_SAID


def script(chains: Chains) -> tuple[float, str, str] | None:
    """The strength and the quotes, if two calls share enough wording that is no commonplace."""
    a, b = chains.a, chains.b
    # Long calls share more by chance.
    needed = LEAST_SCRIPT * max(1, math.sqrt(len(a.runs) * len(b.runs)) / 1000) ** 0.5
    if (shared := chains.shared()) < needed:
        return None
    return shared / (shared + HALF_STRENGTH), *quotes(a, b, next(chains.passages()))
