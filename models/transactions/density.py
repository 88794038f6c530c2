"""Fitting a density to scaled normal rows, and choosing its columns by labelled ones."""

from enum import StrEnum

import numpy as np

from models.transactions.histogram import Histogram
from models.transactions.mixture import Mixture
from models.transactions.threshold import Curve

Density = Mixture | Histogram

COMPONENTS = 3
FITTED_ROWS = 20_000
HELD_OUT_ROWS = 10_000  # with fewer to spare, every row is scored by a fit that left it out
FOLDS = 5
FEWEST_FRAUDS_TO_CHOOSE = 20
WORTH_A_HALVING = 0.003  # of F2: a column that is dropped can show no new kind of fraud


class Method(StrEnum):
    GMM = "gmm"
    GAUSSIAN = "gaussian"
    HISTOGRAM = "histogram"
    SUPERVISED = "supervised"


def fit(method: Method, rows: np.ndarray, seed: int, like: Density | None = None) -> Density:
    """`rows` are in random order, with NaN for a blank."""
    rows = rows[:FITTED_ROWS]
    floor = max(1e-3, rows.shape[1] / len(rows) / 2)  # few rows show correlations that are not there
    filled = np.nan_to_num(rows)
    for _ in range(3 if np.isnan(rows).any() else 0):
        filled = Mixture.fit(filled, 1, floor=floor).complete(rows)
    if method == Method.HISTOGRAM:
        return Histogram.fit(filled)
    components, start = (
        1 if method == Method.GAUSSIAN else COMPONENTS,
        like if isinstance(like, Mixture) else None,
    )
    return Mixture.fit(filled, components, seed=seed, floor=floor, start=start)


def score(density: Density, rows: np.ndarray) -> np.ndarray:
    return density.score(density.complete(rows))


def held_out_scores(method: Method, density: Density, rows: np.ndarray, seed: int) -> np.ndarray:
    """What new normal rows would score. The rows that made a fit score lower, and would set a budget's
    threshold too low."""
    if len(rows) >= FITTED_ROWS + HELD_OUT_ROWS:
        return score(density, rows[FITTED_ROWS:])
    fold = np.arange(len(rows)) % FOLDS
    # From a fresh start, EM may settle on other components, whose scores are on another scale.
    refits = (fit(method, rows[fold != f], seed, like=density) for f in range(FOLDS))
    return np.concatenate([score(refit, rows[fold == f]) for f, refit in enumerate(refits)])


def choose(
    method: Method, rows: np.ndarray, frauds: np.ndarray, honest: np.ndarray, seed: int
) -> tuple[np.ndarray, Density]:
    """Fits all the columns, then the half that best shows the frauds, and so on. Returns the best."""
    columns = np.arange(rows.shape[1])
    if len(frauds) < FEWEST_FRAUDS_TO_CHOOSE:
        return columns, fit(method, rows, seed)
    alone = [
        Curve.of(*(np.abs(np.nan_to_num(kind[:, c])) for kind in (frauds, honest))).f2.max() for c in columns
    ]
    ranked, tried = np.argsort(np.negative(alone), kind="stable"), []
    for halvings in range(len(columns).bit_length()):
        kept = np.sort(ranked[: -(-len(columns) // 2**halvings)])
        density = fit(method, rows[:FITTED_ROWS, kept], seed)
        f2 = Curve.of(score(density, frauds[:, kept]), score(density, honest[:, kept])).f2.max()
        tried.append((f2 - WORTH_A_HALVING * halvings, kept, density))
    return max(tried, key=lambda trial: trial[0])[1:]
