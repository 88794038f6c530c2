"""Puts every column on one footing, so that no unit and no heavy tail rules the score.

A column that leans far to the right, as amounts do, is first put on a log scale. Each is then centred on its
median, and measured in robust standard deviations z. Beyond KNEE, z grows only as its logarithm: honest rows
are often wild in one column, and would otherwise outrank frauds that are odd in several.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

KNEE = 3.0
QUARTILES_APART = 1.349  # in a Gaussian, as standard deviations
LARGEST = 1e100  # so that no square overflows


@dataclass(frozen=True)
class Scaling:
    """Each is [columns]."""

    unit: np.ndarray  # above which the scale is logarithmic; 0 where it is linear
    centre: np.ndarray
    spread: np.ndarray
    usual: np.ndarray  # [2, columns]: the 1st and 99th percentiles, as written
    optional: np.ndarray  # normal rows leave it blank too

    @classmethod
    def fit(cls, rows: np.ndarray) -> Self:
        """`rows` has NaN for a blank."""
        unit, centre, spread, low, high = np.array([_measure(column) for column in rows.T]).T
        return cls(unit, centre, spread, np.stack([low, high]), np.isnan(rows).mean(axis=0) >= 0.001)

    def apply(self, rows: np.ndarray) -> np.ndarray:
        scaled, leaning = rows.clip(-LARGEST, LARGEST), self.unit > 0
        scaled[:, leaning] = np.arcsinh(scaled[:, leaning] / self.unit[leaning])
        scaled -= self.centre
        scaled /= KNEE * self.spread
        np.arcsinh(scaled, out=scaled)
        scaled *= KNEE
        return scaled

    def of(self, columns: np.ndarray) -> Self:
        return type(self)(**{name: array[..., columns] for name, array in vars(self).items()})


def _measure(column: np.ndarray) -> tuple[float, ...]:
    values = np.sort(column[~np.isnan(column)]).clip(-LARGEST, LARGEST)
    if not len(values):
        return 0, 0, 1, 0, 0
    low, middle, high = (values[round(share * (len(values) - 1))] for share in (0.01, 0.5, 0.99))
    unit = 0.0
    if low >= 0 and high - middle > 3 * (middle - low):
        positive = values[values > 0]
        unit = positive[len(positive) // 100]
        values = np.arcsinh(values / unit)
    lower, centre, upper = np.quantile(values, [0.25, 0.5, 0.75])
    # Where most rows share one value, the quartiles say nothing of the rest.
    spread = (upper - lower) / QUARTILES_APART or (values.std() if np.ptp(values) else 0.1 * abs(centre))
    return unit, centre, spread or 0.1, low, high
