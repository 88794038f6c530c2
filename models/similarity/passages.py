"""The stretches that two calls share, through a speech engine's errors.

Runs of four sounds that both hold are chained where they follow one another at the same pace on both sides.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.calls.ragged import Indices, ranks
from models.similarity.grams import PHRASE, Hashes, Keys, in_chunks, pack, syllables_in
from models.similarity.prior import Prior

REPEATS = 4  # the places tried for a run that a call says again and again
LOOK_BACK = 4  # runs
WIDEST_GAP, WIDEST_DRIFT = 14, 6  # syllables
FEWEST_RUNS = 6
LONGEST_QUOTE = 120  # characters
CHUNK = 40_000  # syllables chained at once
SECOND = np.uint64(1 << 31)  # marks where a run starts as being in the second call of a pair


class Passage(NamedTuple):
    """text_a[start_a:end_a] and text_b[start_b:end_b] say the same."""

    start_a: int
    end_a: int
    start_b: int
    end_b: int


@dataclass(frozen=True)
class Spoken:
    """A call's text, with what comparing it needs worked out once."""

    text: str

    @cached_property
    def _syllables(self) -> tuple[NDArray[np.uint16], Indices]:
        return syllables_in(self.text)

    @property
    def codes(self) -> NDArray[np.uint16]:
        return self._syllables[0]

    @property
    def offsets(self) -> Indices:
        return self._syllables[1]

    @cached_property
    def runs(self) -> Hashes:
        return PHRASE.hashes(self.codes)

    @cached_property
    def sorted_runs(self) -> Keys:
        """pack(hash, where it starts), in order."""
        return np.sort(pack(self.runs, np.arange(len(self.runs))))

    def span(self, first: int, end: int) -> tuple[int, int]:
        return int(self.offsets[first]), int(self.offsets[end - 1]) + 1


@dataclass(frozen=True)
class Chains:
    """What two calls share, the weightiest first. Where a call repeats itself, chains overlap."""

    a: Spoken
    b: Spoken
    spans: list[list[int]]  # as in Passage, but in syllables
    weights: list[float]  # about how many of each one's shared syllables are no commonplace

    def passages(self) -> Iterator[Passage]:
        taken_a: list[int] = []
        taken_b: list[int] = []
        for span in self.spans:
            if (a := _free(taken_a, *span[:2])) and (b := _free(taken_b, *span[2:])):
                taken_a, taken_b = sorted([*taken_a, *a]), sorted([*taken_b, *b])
                yield Passage(*self.a.span(*a), *self.b.span(*b))

    def shared(self) -> float:
        """The weights' sum, in which a phrase counts once however often one side says it."""
        lightest_first = list(zip(self.spans, self.weights, strict=True))[::-1]
        return min(sum({span[side]: weight for span, weight in lightest_first}.values()) for side in (0, 2))


def shared_passages(text_a: str, text_b: str) -> list[Passage]:
    """In the order of the first text. No two overlap on either side."""
    return sorted(next(chained([(Spoken(text_a), Spoken(text_b))], Prior.shipped())).passages())


def chained(pairs: Sequence[tuple[Spoken, Spoken]], prior: Prior) -> Iterator[Chains]:
    """For each pair, in order. Many go together, since one alone is mostly NumPy's overhead."""
    for chunk in in_chunks((len(a.runs) + len(b.runs) + 1 for a, b in pairs), CHUNK):
        yield from _chained(pairs[chunk], prior)


def _chained(pairs: Sequence[tuple[Spoken, Spoken]], prior: Prior) -> Iterator[Chains]:
    # The pairs lie end to end, too far apart for a chain to pass from one to the next.
    origins = np.cumsum([0, *(max(len(a.runs), len(b.runs)) + 2 * WIDEST_GAP for a, b in pairs)])
    i, j, hashes = _hits(pairs, origins)
    if not len(i):
        yield from (Chains(a, b, [], []) for a, b in pairs)
        return
    # A piece is an unbroken match: hits that follow one another on both sides.
    first = np.flatnonzero(np.concatenate([[True], (i[1:] != i[:-1] + 1) | (j[1:] != j[:-1] + 1)]))
    weights = np.add.reduceat(prior.rarity(hashes), first)
    runs = np.append(first[1:], len(i)) - first
    order = np.argsort(i[first], kind="stable")
    i, j, runs, weights = i[first][order], j[first][order], runs[order], weights[order]
    chain = _chains(i, j, runs)
    ends_a, ends_b = np.zeros_like(i), np.zeros_like(j)
    np.maximum.at(ends_a, chain, i + runs + PHRASE.order - 1)
    np.maximum.at(ends_b, chain, j + runs + PHRASE.order - 1)
    weights = np.bincount(chain, weights).astype(np.float64)
    long = np.flatnonzero(np.bincount(chain, runs) >= FEWEST_RUNS)
    pair = origins.searchsorted(i[long], "right") - 1
    best = long[np.lexsort((-weights[long], pair))]
    spans, heaviest = (
        (np.array([i, ends_a, j, ends_b])[:, best] - origins[pair]).T.tolist(),
        weights[best].tolist(),
    )
    bounds = pairwise(pair.searchsorted(np.arange(len(origins))).tolist())
    for (a, b), (start, end) in zip(pairs, bounds, strict=True):
        yield Chains(a, b, spans[start:end], heaviest[start:end])


def quotes(a: Spoken, b: Spoken, passage: Passage) -> tuple[str, str]:
    """How a passage begins on each side, in whole words."""
    return _quote(a.text, passage.start_a, passage.end_a), _quote(b.text, passage.start_b, passage.end_b)


def _quote(text: str, start: int, end: int) -> str:
    longest_word = 8
    end = min(end, start + LONGEST_QUOTE)
    start -= next((k for k in range(longest_word) if k == start or text[start - k - 1].isspace()), 0)
    end += next((k for k in range(longest_word) if end + k >= len(text) or text[end + k].isspace()), 0)
    return text[start:end]


def _hits(pairs: Sequence[tuple[Spoken, Spoken]], origins: Indices) -> tuple[Indices, Indices, Hashes]:
    """Where the same run starts on each side, diagonal by diagonal, and its hash."""
    keys = np.concatenate([side for a, b in pairs for side in (a.sorted_runs, b.sorted_runs | SECOND)])
    bounds = np.cumsum([0, *(len(a.runs) + len(b.runs) for a, b in pairs)])
    for first, end in pairwise(bounds.tolist()):
        keys[first:end].sort(kind="stable")  # which merges the two sorted halves
    # Before each key: 0 within one side's places of a hash, and 1 where its second side's begin.
    steps = np.empty(len(keys) + 1, np.uint64)
    steps[1:-1] = (keys[1:] ^ keys[:-1]) >> 31
    steps[bounds] = 2
    (edges,) = (steps > 0).nonzero()
    (shared,) = (steps.take(edges) == 1).nonzero()
    first_a, first_b, end_b = (edges.take(shared + step) for step in (-1, 0, 1))
    # From here, a row for each place of a shared hash on the first side.
    said = first_b - first_a
    repeat, origin = ranks(said), origins.take(bounds.searchsorted(first_a, "right") - 1).repeat(said)
    held, first_b, end_b = keys.take(first_a.repeat(said) + repeat), first_b.repeat(said), end_b.repeat(said)
    places = (held & (SECOND - 1)).view(np.int64) + origin
    hashes = np.empty(origins[-1], np.uint32)
    hashes[places] = held >> 32
    taken = np.minimum(end_b - first_b, REPEATS)
    start = np.minimum(first_b + np.maximum(repeat - REPEATS // 2, 0), end_b - taken)
    i = places.repeat(taken)
    j = (keys.take(start.repeat(taken) + ranks(taken)) & (SECOND - 1)).view(np.int64) + origin.repeat(taken)
    hits = np.sort(((j - i) << 32) + i)
    i = hits & 0xFFFFFFFF
    return i, i + (hits >> 32), hashes.take(i)


def _chains(i: Indices, j: Indices, runs: Indices) -> NDArray[np.intp]:
    """For each piece, the first piece of its chain."""
    parent = np.arange(len(i))
    before = np.maximum(parent[:, None] - np.arange(1, LOOK_BACK + 1), 0)
    ahead_a, ahead_b = i[:, None] - i[before], j[:, None] - j[before]
    follows = (
        (np.minimum(ahead_a, ahead_b) >= runs[before])
        & (ahead_a - runs[before] <= WIDEST_GAP + PHRASE.order - 1)
        & (np.abs(ahead_a - ahead_b) <= WIDEST_DRIFT)
    )
    parent = np.where(follows.any(axis=1), before[parent, follows.argmax(axis=1)], parent)
    for _ in range(len(i).bit_length()):
        parent = parent[parent]
    return parent


def _free(taken: list[int], start: int, end: int) -> tuple[int, int] | None:
    """What is left of a span once its edges give way to the taken ones, unless little is.

    `taken` holds their starts and ends, in order.
    """
    place, whole = bisect(taken, start), end - start
    if place % 2:
        start, place = taken[place], place + 1
    if place < len(taken):
        end = min(end, taken[place])
    return (start, end) if end - start > 0.8 * whole else None
