"""Stretches of a batch's canonical text, held as arrays, and the joins between them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Stretches:
    """Syllables start[i] to end[i], exclusive, are of kind[i]."""

    kind: Ints
    start: Ints
    end: Ints

    def __getitem__(self, rows: NDArray[Any]) -> Self:
        # A mask is slow to apply, so it is read once.
        rows = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows
        return type(self)(self.kind.take(rows), self.start.take(rows), self.end.take(rows))

    def __len__(self) -> int:
        return len(self.kind)

    @classmethod
    def concat(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*((p.kind, p.start, p.end) for p in parts), strict=True)))

    def beginning_in(self, low: Ints, high: Ints) -> tuple[Ints, Ints]:
        """Every pair (i, j) with low[i] <= start[j] < high[i]. The stretches must be in order of start."""
        return ranges(np.searchsorted(self.start, low), np.searchsorted(self.start, high))


@dataclass(frozen=True)
class Partition:
    """The text cut into calls or clauses. Part i runs from bounds[i] to bounds[i + 1]."""

    bounds: Ints
    part: NDArray[np.int32]  # of each syllable

    @classmethod
    def at(cls, bounds: Ints) -> Self:
        return cls(bounds, np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds)))

    def start_of(self, position: Ints) -> Ints:
        return self.bounds.take(self.part.take(position))

    def end_of(self, position: Ints) -> Ints:
        return self.bounds[1:].take(self.part.take(position))

    def widen(self, stretches: Stretches, reach: int) -> tuple[Ints, Ints]:
        """Out to the edges of the parts that each stretch touches, but by no more than `reach`."""
        return (
            np.maximum(self.start_of(stretches.start), stretches.start - reach),
            np.minimum(self.end_of(stretches.end - 1), stretches.end + reach),
        )


def ranges(low: Ints, high: Ints) -> tuple[Ints, Ints]:
    """Every pair (i, j) with low[i] <= j < high[i]."""
    counts = np.maximum(high - low, 0)
    i = np.repeat(np.arange(len(counts)), counts)
    return i, np.arange(len(i)) + (low + counts - np.cumsum(counts)).take(i)


def firsts(keys: Ints) -> Ints:
    """The row at which each key first appears, in order of row."""
    return np.sort(np.unique(keys, return_index=True)[1])
