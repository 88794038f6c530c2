"""The density of scaled normal rows, weighted towards the columns in which labelled frauds show.

With labels, one density is fitted to all the columns, one to the half that best shows the frauds, one to the
best quarter, and so on. Their scores are averaged. Picking one of them would follow the labels' noise, and
would leave no eye on the columns where a new kind of fraud may show.
"""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

import numpy as np

from models.transactions.histogram import Histogram
from models.transactions.mixture import Mixture
from models.transactions.threshold import Curve

View = Mixture | Histogram

COMPONENTS = 3
FITTED_ROWS = 20_000
HELD_OUT_ROWS = 10_000  # with fewer to spare, every row is scored by a fit that left it out
MOST_ROWS = 120_000  # fitted and held out
FOLDS = 5
FEWEST_FRAUDS_TO_WEIGH = 20
CLEARLY_BETTER = 0.01  # in F2


class Method(StrEnum):
    GMM = "gmm"
    GAUSSIAN = "gaussian"
    HISTOGRAM = "histogram"
    SUPERVISED = "supervised"


@dataclass(frozen=True)
class Density:
    views: list[View]  # each over the first so many columns, and the first over all
    widths: np.ndarray  # [views]
    zeros: np.ndarray  # [views]: the view's score that counts as 0
    units: np.ndarray  # [views]: how much more counts as 1

    @classmethod
    def fit(cls, method: Method, rows: np.ndarray, seed: int) -> Self:
        """One view. `rows` are in random order, with NaN for a blank."""
        return cls([_view(method, rows, seed)], np.array([rows.shape[1]]), np.zeros(1), np.ones(1))

    def score(self, rows: np.ndarray) -> np.ndarray:
        parts = zip(self.views, self.widths, self.zeros, self.units, strict=True)
        rows = self.complete(rows)
        return np.mean([(view.score(rows[:, :width]) - zero) / unit for view, width, zero, unit in parts], 0)

    def complete(self, rows: np.ndarray) -> np.ndarray:
        return self.views[0].complete(rows) if np.isnan(rows).any() else rows

    def deviations(self, rows: np.ndarray) -> np.ndarray:
        return self.views[0].deviations(rows)

    def held_out_scores(self, method: Method, rows: np.ndarray, seed: int) -> np.ndarray:
        """What new normal rows would score. The rows that made a fit score lower, and would set a budget's
        threshold too low."""
        if len(rows) >= FITTED_ROWS + HELD_OUT_ROWS:
            return self.score(rows[FITTED_ROWS:MOST_ROWS])
        scores, folds = [], np.arange(len(rows)) % FOLDS
        for fold in range(FOLDS):
            # From a fresh start, EM may settle on other components, whose scores are on another scale.
            starts = zip(self.views, self.widths, strict=True)
            views = [_view(method, rows[folds != fold, :width], seed, view) for view, width in starts]
            scores.append(replace(self, views=views).score(rows[folds == fold]))
        return np.concatenate(scores)


def weighted(
    method: Method, rows: np.ndarray, frauds: np.ndarray, honest: np.ndarray, seed: int
) -> tuple[np.ndarray, Density]:
    """The order in which the density takes the columns, and the density."""
    count = rows.shape[1]
    if len(frauds) < FEWEST_FRAUDS_TO_WEIGH or count == 1:
        return np.arange(count), Density.fit(method, rows, seed)
    far = [np.abs(np.nan_to_num(kind)).T for kind in (frauds, honest)]
    order = np.argsort([-Curve.of(*column).f2.max() for column in zip(*far, strict=True)], kind="stable")
    rows, frauds, honest = rows[:FITTED_ROWS, order], frauds[:, order], honest[:, order]

    plain = Density.fit(method, rows, seed)
    widths = np.array([-(-count // 2**halvings) for halvings in range((count - 1).bit_length() + 1)])
    views = [*plain.views, *(_view(method, rows[:, :width], seed) for width in widths[1:])]
    filled = plain.complete(rows)
    usual = [view.score(filled[:, :width]) for view, width in zip(views, widths, strict=True)]
    zeros, rare = np.quantile(usual, [0.5, 0.998], axis=1)
    blend = Density(views, widths, zeros, np.maximum(rare - zeros, 1))
    # Frauds that break a relation between columns show in none of them alone.
    plain_f2, blend_f2 = (Curve.of(d.score(frauds), d.score(honest)).f2.max() for d in (plain, blend))
    return order, plain if plain_f2 > blend_f2 + CLEARLY_BETTER else blend


def _view(method: Method, rows: np.ndarray, seed: int, start: View | None = None) -> View:
    rows = rows[:FITTED_ROWS]
    floor = max(1e-3, rows.shape[1] / len(rows) / 2)  # few rows show correlations that are not there
    filled = np.nan_to_num(rows)
    for _ in range(3 if np.isnan(rows).any() else 0):
        filled = Mixture.fit(filled, 1, floor=floor).complete(rows)
    if method == Method.HISTOGRAM or isinstance(start, Histogram):
        return Histogram.fit(filled)
    components = 1 if method == Method.GAUSSIAN else COMPONENTS
    return Mixture.fit(filled, components, seed=seed, floor=floor, start=start)
