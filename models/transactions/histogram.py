"""A histogram for each column of the normal rows. It sees no relation between columns.

The score is -Σ ln(the share of normal rows in the value's bin). The paper averages the heights themselves,
which lets many ordinary columns hide one that is far out.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Histogram:
    start: np.ndarray  # [columns]
    width: np.ndarray  # [columns]
    costs: np.ndarray  # [columns, bins]

    @classmethod
    def fit(cls, rows: np.ndarray) -> Self:
        bins = int(np.ceil(2 * len(rows) ** (1 / 3)))  # Rice's rule
        start, span = rows.min(axis=0), np.ptp(rows, axis=0)
        span = np.where(span > 0, span, 1.0)
        counts = [np.histogram(c, bins, (s, s + w))[0] for c, s, w in zip(rows.T, start, span, strict=True)]
        return cls(start, span / bins, -np.log((np.array(counts) + 0.5) / (len(rows) + bins / 2)))

    def score(self, rows: np.ndarray) -> np.ndarray:
        """Outside the histogram, the share falls by a factor of e with each bin's width."""
        bins, place = self.costs.shape[1], (rows - self.start) / self.width
        beyond = np.abs(place - place.clip(0, bins))
        costs = self.costs[np.arange(len(self.start)), place.clip(0, bins - 1).astype(int)]
        return (costs + beyond).sum(axis=1)

    def complete(self, rows: np.ndarray) -> np.ndarray:
        """With each NaN in its column's tallest bin."""
        return np.where(np.isnan(rows), self.start + (self.costs.argmin(axis=1) + 0.5) * self.width, rows)

    def deviations(self, rows: np.ndarray) -> np.ndarray:
        """The rows themselves, which are already in standard deviations."""
        return rows
