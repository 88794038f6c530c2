"""Puts every column on one footing, so that no unit and no heavy tail rules the score.

A column that spans orders of magnitude, as amounts do, is first put on a log scale. Each is then centred on
its median, and measured in robust standard deviations z. Beyond a knee, z grows only as its logarithm. The
knee is early where normal rows have heavy tails: those that are wild in one such column would otherwise
outrank frauds that are odd in several.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

EARLY_KNEE, LATE_KNEE = 3.0, 30.0
HEAVY = 5.0  # the z that one normal row in a thousand reaches; 3.3 in a Gaussian
WIDE = 8.0  # the 99th percentile over the median
QUARTILES_APART = 1.349  # in a Gaussian, as standard deviations
LARGEST = 1e100  # so that no square overflows


@dataclass(frozen=True)
class Scaling:
    """Each is [columns]."""

    unit: np.ndarray  # above which the scale is logarithmic; 0 where it is linear
    centre: np.ndarray
    spread: np.ndarray
    knee: np.ndarray
    usual: np.ndarray  # [2, columns]: the 1st and 99th percentiles, as written
    optional: np.ndarray  # normal rows leave it blank too

    @classmethod
    def fit(cls, rows: np.ndarray) -> Self:
        """`rows` has NaN for a blank."""
        unit, centre, spread, knee, low, high = np.array([_measure(column) for column in rows.T]).T
        return cls(unit, centre, spread, knee, np.stack([low, high]), np.isnan(rows).mean(axis=0) >= 0.001)

    def apply(self, rows: np.ndarray) -> np.ndarray:
        scaled, leaning = rows.clip(-LARGEST, LARGEST), self.unit > 0
        scaled[:, leaning] = np.arcsinh(scaled[:, leaning] / self.unit[leaning])
        scaled -= self.centre
        scaled /= self.knee * self.spread
        np.arcsinh(scaled, out=scaled)
        scaled *= self.knee
        return scaled

    def of(self, columns: np.ndarray) -> Self:
        return type(self)(**{name: array[..., columns] for name, array in vars(self).items()})


def _measure(column: np.ndarray) -> tuple[float, ...]:
    values = np.sort(column[~np.isnan(column)]).clip(-LARGEST, LARGEST)
    if not len(values):
        return 0, 0, 1, LATE_KNEE, 0, 0
    low, tenth, middle, high = np.quantile(values, [0.01, 0.1, 0.5, 0.99], method="nearest")
    unit = 0.0
    if low >= 0 and tenth > 0 and high > WIDE * middle:
        positive = values[values > 0]
        unit = positive[len(positive) // 100]
        values = np.arcsinh(values / unit)
    lower, centre, upper = np.quantile(values, [0.25, 0.5, 0.75])
    # Where most rows share one value, the quartiles say nothing of the rest.
    spread = (upper - lower) / QUARTILES_APART or (values.std() if np.ptp(values) else 0.1 * abs(centre))
    spread = spread or 0.1
    heavy = np.quantile(np.abs(values - centre), 0.999) > HEAVY * spread
    return unit, centre, spread, EARLY_KNEE if heavy else LATE_KNEE, low, high
