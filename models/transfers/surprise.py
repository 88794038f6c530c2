"""A mixture's score in one direction: how far a row lies above normal rows, and never how far below."""

import numpy as np

from models.transactions.mixture import BLOCK, Mixture


def surprise(mixture: Mixture, rows: np.ndarray) -> np.ndarray:
    """[rows]: -ln Σₖ wₖ exp(-½ Σⱼ max(0, (xⱼ - μₖⱼ) / σₖⱼ)²), which is 0 for a row below every mean.

    Correlations within a component are left out, so that raising a column can never lower the score.
    """
    spreads = np.sqrt((np.linalg.inv(mixture.whiteners) ** 2).sum(axis=1))  # [components, columns]
    means, scales = (part[:, :, None].astype(np.float32) for part in (mixture.means, 1 / spreads))
    found = np.empty(len(rows))
    for start in range(0, len(rows), BLOCK):
        excess = np.maximum((rows[start : start + BLOCK].T - means) * scales, 0)
        joint = np.log(mixture.weights)[:, None] - np.square(excess).sum(axis=1, dtype=np.float64) / 2
        top = joint.max(axis=0)
        found[start : start + BLOCK] = -top - np.log(np.exp(joint - top).sum(axis=0))
    return np.maximum(found, 0)
