"""The paper's three models as it describes them, on every column with no scaling but a log of amounts.

Its mixture is also the peer: what a user would write with scikit-learn.
"""

from collections.abc import Callable

import numpy as np
from sklearn.mixture import GaussianMixture

from models.transactions.scaling import Scaling

Score = Callable[[np.ndarray], np.ndarray]


def prepared(rows: np.ndarray, train: np.ndarray) -> np.ndarray:
    """They take no blanks, so a blank is its column's median."""
    rows = np.where(np.isfinite(rows), rows, np.nan)
    rows = np.where(np.isnan(rows), np.nanmedian(rows[train], axis=0), rows)
    amounts = (Scaling.fit(rows[train]).unit > 0) & (rows.min(axis=0) >= 0)
    rows[:, amounts] = np.log1p(rows[:, amounts])
    return rows


def _mixture(components: int) -> Callable[[np.ndarray], Score]:
    def fit(normal: np.ndarray) -> Score:
        fitted = GaussianMixture(components, random_state=0).fit(normal)
        return lambda rows: -fitted.score_samples(rows)

    return fit


def _mean_height(normal: np.ndarray) -> Score:
    """The paper does not say how many bins it used. These have NumPy's ten."""
    histograms = [np.histogram(column) for column in normal.T]

    def score(rows: np.ndarray) -> np.ndarray:
        heights = [
            np.pad(counts, 1)[edges.searchsorted(column, "right")]
            for column, (counts, edges) in zip(rows.T, histograms, strict=True)
        ]
        return -np.mean(heights, axis=0)

    return score


BASELINES = {"peer": _mixture(3), "plain gaussian": _mixture(1), "plain histogram": _mean_height}
