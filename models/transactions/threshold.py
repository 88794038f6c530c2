"""Where to cut the scores. A row is flagged when its score is above the threshold."""

from dataclasses import dataclass
from typing import Self

import numpy as np


def by_budget(normal_scores: np.ndarray, budget: float) -> float:
    """The lowest threshold that flags no more than the share `budget` of these rows, ties included."""
    allowed = min(int(budget * len(normal_scores) + 1e-9), len(normal_scores) - 1)
    return float(np.partition(normal_scores, -allowed - 1)[-allowed - 1])


@dataclass(frozen=True)
class Curve:
    """What each threshold would flag among labelled rows."""

    thresholds: np.ndarray
    caught: np.ndarray
    false_alarms: np.ndarray
    frauds: int

    @classmethod
    def of(
        cls, frauds: np.ndarray, honest: np.ndarray, weight: float = 1, thresholds: np.ndarray | None = None
    ) -> Self:
        """From the two kinds' scores, where an honest row counts as `weight` rows.

        The thresholds are by default halfway between neighbouring scores, highest first.
        """
        if thresholds is None:
            scores = np.unique(np.concatenate([frauds, honest]))[::-1]
            thresholds = (scores[:-1] + scores[1:]) / 2 if len(scores) > 1 else scores
        caught, alarms = (len(s) - np.sort(s).searchsorted(thresholds, "right") for s in (frauds, honest))
        return cls(thresholds, caught, weight * alarms, len(frauds))

    @property
    def recall(self) -> np.ndarray:
        return self.caught / self.frauds

    @property
    def precision(self) -> np.ndarray:
        return self.caught / np.maximum(self.caught + self.false_alarms, 1e-12)

    @property
    def f2(self) -> np.ndarray:
        """5PR / (4P + R)."""
        return 5 * self.caught / (4 * self.frauds + self.caught + self.false_alarms)

    def best(self) -> float:
        """The highest threshold with the best F2."""
        return float(self.thresholds[self.f2.argmax()])


def figures(frauds: np.ndarray, honest: np.ndarray, threshold: float, weight: float = 1) -> dict[str, float]:
    curve = Curve.of(frauds, honest, weight, np.array([threshold]))
    return {name: float(getattr(curve, name)[0]) for name in ("precision", "recall", "f2")}
