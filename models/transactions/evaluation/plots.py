"""The paper's plots: measures against the threshold, confusion matrices, and each column's histograms."""

import math

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from models.transactions.evaluation.experiments import Trial
from models.transactions.scaling import Scaling

MOST_PANELS = 30


def _panels(titles: list[str], across: int, size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    across = min(across, len(titles))
    down = math.ceil(len(titles) / across)
    figure = Figure(figsize=(max(6, size[0] * across), size[1] * down + 0.5), layout="constrained")
    panels = [figure.add_subplot(down, across, place + 1) for place in range(len(titles))]
    for axes, title in zip(panels, titles, strict=True):
        axes.set_title(title, loc="left", parse_math=False)
    return figure, panels


def thresholds(trials: list[Trial]) -> Figure:
    curves = [(trial, trial.curve) for trial in trials if trial.curve]
    figure, panels = _panels([trial.scorer for trial, _ in curves] or [""], 4, (3.4, 2.8))
    for axes, (trial, curve) in zip(panels, curves, strict=False):
        # A few wild scores, and the bulk of the normal ones, would squeeze the part that matters.
        shown = (curve.recall >= min(0.3, curve.recall.max())) & (curve.f2 >= curve.f2.max() / 20)
        for name in ("precision", "recall", "f2"):
            axes.plot(curve.thresholds[shown], getattr(curve, name)[shown], label=name.capitalize())
        axes.axvline(trial.threshold, color="grey", linestyle=":", label="Chosen")
        axes.set(xlabel="threshold", ylim=(0, 1.02))
        axes.locator_params("x", nbins=4)
        if axes is panels[0]:
            figure.legend(loc="outside lower center", ncols=4)
    figure.suptitle("On the validation rows")
    return figure


def confusion(trials: list[Trial], fraud: np.ndarray) -> Figure:
    figure, panels = _panels([trial.scorer for trial in trials], 4, (3.2, 2.4))
    for axes, trial in zip(panels, trials, strict=True):
        counts = np.bincount(2 * fraud + (trial.scores > trial.threshold), minlength=4).reshape(2, 2)
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.5 else "black"
            axes.text(column, row, f"{count:,}", ha="center", va="center", color=colour)
        axes.set_xticks([0, 1], ["not flagged", "flagged"])
        axes.set_yticks([0, 1], ["normal", "fraud"])
    figure.suptitle("On the test rows")
    return figure


def histograms(names: list[str], rows: np.ndarray, fraud: np.ndarray) -> Figure:
    rows = np.where(np.isfinite(rows), rows, np.nan)[:, :MOST_PANELS]
    figure, panels = _panels(names[:MOST_PANELS], 6, (2.3, 1.7))
    for axes, column in zip(panels, Scaling.fit(rows[~fraud]).apply(rows).T, strict=True):
        known = ~np.isnan(column)
        edges = np.histogram_bin_edges(column[known], 40).tolist()
        for name, kind in (("normal", known & ~fraud), ("fraud", known & fraud)):
            axes.hist(column[kind], edges, weights=np.ones(kind.sum()) / kind.sum(), alpha=0.6, label=name)
        axes.set_yticks([])
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.suptitle("The scaled columns of the training and validation rows")
    return figure


def comparison(summary: pl.DataFrame) -> Figure:
    splits = summary.partition_by("split")
    figure, panels = _panels([split["split"][0] for split in splits], 3, (4.2, 3))
    for axes, split in zip(panels, splits, strict=True):
        axes.errorbar(split["f2"], split["scorer"].to_list(), xerr=split["f2 sd"].fill_null(0), fmt="o")
        axes.set(xlabel="F2: mean and standard deviation", xlim=(0, 1.02))
        axes.invert_yaxis()
        axes.grid(alpha=0.3)
    return figure
