"""Rows that belong to calls, stored end to end so that any calls can be taken without a loop."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]


def ranks(counts: Indices) -> Indices:
    """0, 1, … within each run: [2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


@dataclass(frozen=True)
class Ragged:
    rows: NDArray  # [rows, …], call by call
    counts: Indices  # [calls]

    @cached_property
    def starts(self) -> Indices:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def call(self) -> Indices:
        """Each row's call."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def take(self, calls: Indices) -> Self:
        counts = self.counts[calls]
        return type(self)(self.rows[np.repeat(self.starts[calls], counts) + ranks(counts)], counts)
