"""What is known of each run of syllables in a call: how the call uses it, and how rare it is among others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from models.calls.ragged import Indices, Ragged
from models.similarity.grams import GRAMS, PHRASE, SPELLINGS, Gram, Hashes, pack, starts, unpack
from models.similarity.prior import Prior
from records.canonical import Canonical

Floats = NDArray[np.float32]

# A smaller workspace is made up to this many calls from the prior.
FULL = 200
SURROUNDINGS = 15  # syllables
WIDTH = len(GRAMS) + 14
SPELLED = 2039  # buckets for a syllable
EDGES = 2 * SPELLED


@dataclass(frozen=True)
class Uses:
    """One kind of run in some calls. A row for each distinct (hash, call), in that order."""

    hashes: Hashes
    call: Indices
    times: Indices
    places: Indices  # every place where it starts, row after row

    @classmethod
    def of(cls, gram: Gram, syllables: Ragged) -> Self:
        places, hashes = gram.within(syllables)
        hashes, sorted_places = unpack(np.sort(pack(hashes, places)))
        places = sorted_places.astype(np.int64)
        first = starts(hashes, syllables.call[places])
        return cls(hashes[first], syllables.call[places[first]], np.diff(first, append=len(places)), places)


@dataclass(frozen=True)
class Counts:
    """One kind of run in the reference calls. The first row stands for any run that they lack."""

    hashes: Hashes
    calls: Indices
    repeats: NDArray[np.float64]  # the sum over calls of log(times)

    @classmethod
    def of(cls, uses: Uses) -> Self:
        first = starts(uses.hashes)
        calls, repeats = np.diff(first, append=len(uses.hashes)), np.add.reduceat(np.log(uses.times), first)
        return cls(np.insert(uses.hashes[first], 0, 0), np.insert(calls, 0, 0), np.insert(repeats, 0, 0))

    def rows(self, hashes: Hashes) -> Indices:
        rows = self.hashes.searchsorted(hashes, "right") - 1
        return np.where(self.hashes[rows] == hashes, rows, 0)


@dataclass(frozen=True)
class Features:
    """A row for each distinct run of each call."""

    hashes: Hashes
    call: Indices
    column: Indices  # its number among the reference's runs, or -1
    shared: NDArray[np.bool_]  # whether another call holds it too
    rarity: Floats
    inputs: Floats  # [WIDTH, rows]
    edges: NDArray[np.uint16]  # [2, rows]: its first and last syllable, each as a number under EDGES


class Reference:
    """A sample of a workspace's calls, against which rarity is measured."""

    def __init__(self, texts: Sequence[str], prior: Prior) -> None:
        syllables = _read(texts)[0]
        self.size, self.prior = len(texts), prior
        self.counts = [Counts.of(Uses.of(gram, syllables)) for gram in GRAMS]
        self.holders = np.concatenate([counts.calls for counts in self.counts])

    def features(self, texts: Sequence[str], among: bool) -> Features:
        """`among` says that these texts are some of the reference's own, and so are counted already.

        Neither a call's length nor a run's place in it is an input: they say nothing of who is speaking.
        """
        syllables, begins_word = _read(texts)
        words, size = np.cumsum(begins_word), max(self.size, FULL)
        uses = [Uses.of(gram, syllables) for gram in GRAMS]
        rows = [counts.rows(used.hashes) for counts, used in zip(self.counts, uses, strict=True)]
        holders = [
            (counts.calls[row] + (not among) + (size - self.size) * self.prior.share(used.hashes)).astype(
                np.float32
            )
            for counts, row, used in zip(self.counts, rows, uses, strict=True)
        ]
        pair, phrase = (
            _by_place(uses[kind], holders[kind], len(syllables.rows)) for kind in (1, GRAMS.index(PHRASE))
        )
        around = _around(phrase, syllables)
        spelled = SPELLINGS[syllables.rows] % SPELLED
        parts, offset = [], 0
        for kind, (gram, used, row, counts) in enumerate(zip(GRAMS, uses, rows, self.counts, strict=True)):
            ends = np.cumsum(used.times)
            first, last, order = used.places[ends - used.times], used.places[ends - 1], gram.order
            held, times = np.maximum(holders[kind], 2), np.log(used.times, dtype=np.float32)
            spaces = (
                begins_word[used.places],
                begins_word[used.places + order],
                words[used.places + order - 1] > words[used.places],
            )
            inputs = np.zeros((WIDTH, len(first)), np.float32)
            inputs[kind] = 1
            inputs[len(GRAMS) :] = [
                times,
                np.log1p((last - first) / np.float32(30)) / 2,  # said again much later, or just stammered
                *(np.add.reduceat(edge, ends - used.times, dtype=np.float32) / used.times for edge in spaces),
                np.log(held * FULL / size + 1) / 2,
                np.log((size + 1) / held) / 3,
                2 / held,
                3
                * (counts.repeats[row] + (not among) * times)
                / (held + 1),  # those who say it, say it again
                # Inside a stretch that many calls share, a run is script. Alone, it is a name or a habit.
                around[first + order // 2],
                phrase[first - 1] * (first > syllables.starts[used.call]) / 2,
                phrase[np.maximum(first + order - 3, syllables.starts[used.call])] / 2,
                pair[first] / 3,
                pair[first + max(order - 2, 0)] / 3,
            ]
            rarity = np.log((size + 1) / np.minimum(holders[kind], size))
            edges = np.stack([spelled[first], spelled[first + order - 1] + SPELLED])
            column = np.where(row > 0, row + offset, -1)
            parts.append((used.hashes, used.call, column, counts.calls[row] > among, rarity, inputs, edges))
            offset += len(counts.calls)
        return Features(*(np.concatenate(part, axis=-1) for part in zip(*parts, strict=True)))


def _read(texts: Sequence[str]) -> tuple[Ragged, NDArray[np.bool_]]:
    """The syllables, and whether each begins a word, with one more for the end."""
    canonical = Canonical.of(texts)
    begins = np.append(np.diff(canonical.offsets, prepend=0) != 1, True)
    begins[canonical.bounds] = True
    return Ragged(canonical.codes, np.diff(canonical.bounds)), begins


def _by_place(uses: Uses, holders: Floats, syllables: int) -> Floats:
    common = np.zeros(syllables, np.float32)
    common[uses.places] = np.log(holders).repeat(uses.times)
    return common


def _around(values: Floats, syllables: Ragged) -> Floats:
    """The mean near each place, within its own call."""
    sums, place = np.append(0, np.cumsum(values, dtype=np.float64)), np.arange(len(values))
    low = np.maximum(place - SURROUNDINGS // 2, syllables.starts[syllables.call])
    high = np.minimum(place + SURROUNDINGS // 2 + 1, (syllables.starts + syllables.counts)[syllables.call])
    return ((sums[high] - sums[low]) / (high - low)).astype(np.float32)
