"""Writes an experiment's tables as CSV, as one Markdown page, and as plots."""

from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from models.evaluation.experiments import Tables

PLOTTED = ("false_alarm_rate", "f1")


def write(name: str, tables: Tables, folder: Path) -> None:
    page = [f"# {name}"]
    for title, table in tables.items():
        if table.is_empty():
            page.append(f"## {title}\n\nThe table of calls has nothing to measure this on.")
            continue
        stem = f"{name}-{title}".replace(" ", "-")
        table.write_csv(folder / f"{stem}.csv")
        page.append(f"## {title}\n\n{markdown(table)}")
        if figure := _plot(table):
            figure.savefig(folder / f"{stem}.png", dpi=130)
            page.append(f"![{title}]({stem}.png)")
    (folder / f"{name}.md").write_text("\n\n".join(page) + "\n", encoding="utf-8")


def markdown(table: pl.DataFrame) -> str:
    """A measure and its standard deviation share a cell."""

    def cell(row: dict, column: str) -> str:
        value, spread = row[column], row.get(f"{column} sd")
        if not isinstance(value, float):
            return "" if value is None else str(value).replace("|", "\\|")
        return (
            f"{value:.0f}"
            if column.endswith("calls")
            else f"{value:.4f}" + (f" ± {spread:.4f}" if spread else "")
        )

    columns = [column for column in table.columns if not column.endswith(" sd")]
    lines = [
        columns,
        ["---"] * len(columns),
        *([cell(row, c) for c in columns] for row in table.iter_rows(named=True)),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _plot(table: pl.DataFrame) -> Figure | None:
    """A panel for each split."""
    measure = next((name for name in PLOTTED if f"{name} sd" in table.columns), None)
    if measure is None and "phishing" not in table.columns:
        return None
    splits = (table.drop_nulls(measure) if measure else table).partition_by("split")
    if not splits:
        return None
    heights = [1 + 0.25 * len(split) for split in splits]
    figure = Figure(figsize=(9, sum(heights)), layout="constrained")
    panels = figure.subplots(len(splits), squeeze=False, height_ratios=heights)[:, 0]
    for axes, split in zip(panels, splits, strict=True):
        axes.set_title(split["split"][0], loc="left", parse_math=False)
        axes.grid(alpha=0.3)
        if measure:
            _dots(axes, split, measure)
        else:
            axes.plot([0, 1], [0, 1], ":", color="grey")
            axes.scatter(split["score"], split["phishing"], s=5 * np.sqrt(split["calls"].to_numpy()))
            axes.set(xlabel="mean score (a larger dot is more calls)", ylabel="share that are phishing")
    return figure


def _dots(axes: Axes, split: pl.DataFrame, measure: str) -> None:
    label = pl.format("{}, {}", "row", "condition") if split["condition"].n_unique() > 1 else pl.col("row")
    spread = split[f"{measure} sd"].fill_null(0)
    axes.errorbar(split[measure], split.select(label).to_series().to_list(), xerr=spread, fmt="o", capsize=3)
    axes.invert_yaxis()
    axes.set_xlabel(f"{measure.replace('_', ' ')}: mean and standard deviation over the seeds")
