"""Where to cut the scores. A row is flagged when its score is above the threshold."""

import numpy as np


def by_budget(normal_scores: np.ndarray, budget: float) -> float:
    """The lowest threshold that flags no more than the share `budget` of these rows, ties included."""
    allowed = min(int(budget * len(normal_scores) + 1e-9), len(normal_scores) - 1)
    return float(np.partition(normal_scores, -allowed - 1)[-allowed - 1])
