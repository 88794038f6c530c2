"""Writes an experiment's tables as CSV, as one Markdown page, and as plots."""

import re
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

PLOTTED = (("false_alarm_rate", "recall"), ("f1",))  # the first of these that a table has
# Sources may have Korean names, and matplotlib's own font has no Hangul. Every Noto CJK face has.
HANGUL_FONTS = {"Malgun Gothic", "AppleGothic", "NanumGothic", "Noto Sans CJK KR", "Noto Sans CJK JP"}


def write(name: str, tables: dict[str, pl.DataFrame], folder: Path) -> None:
    page = [f"# {name}"]
    for title, table in tables.items():
        if table.is_empty():
            page.append(f"## {title}\n\nThe table of calls has nothing to measure this on.")
            continue
        stem = f"{name}-{title}".replace(" ", "-")
        table.write_csv(folder / f"{stem}.csv")
        page.append(f"## {title}\n\n{markdown(table)}")
        with rc_context({"font.family": fonts(), "text.parse_math": False}):
            if figure := _plot(table):
                figure.savefig(folder / f"{stem}.png", dpi=130)
                page.append(f"![{title}]({stem}.png)")
    (folder / f"{name}.md").write_text("\n\n".join(page) + "\n", encoding="utf-8")


def fonts() -> list[str]:
    return ["DejaVu Sans", *sorted(HANGUL_FONTS.intersection(font_manager.get_font_names()))]


def markdown(table: pl.DataFrame) -> str:
    """A measure and its standard deviation share a cell."""

    def cell(row: dict, column: str) -> str:
        value, spread = row[column], row.get(f"{column} sd")
        if not isinstance(value, float):
            return "" if value is None else _as_text(str(value))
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


def _as_text(value: str) -> str:
    """On one line, and with no markup, since a source's name is the user's."""
    return re.sub(r"[\\|<\[*`]", r"\\\g<0>", " ".join(value.split()))


def _plot(table: pl.DataFrame) -> Figure | None:
    """A row of panels for each split."""
    measures = next((names for names in PLOTTED if all(f"{name} sd" in table for name in names)), ())
    if not measures and "phishing" not in table:
        return None
    splits = table.partition_by("split")
    heights = [1 + 0.25 * len(split) for split in splits]
    figure = Figure(figsize=(9, sum(heights)), layout="constrained")
    grid = figure.subplots(
        len(splits), len(measures) or 1, squeeze=False, sharex="col", sharey="row", height_ratios=heights
    )
    for panels, split in zip(grid, splits, strict=True):
        panels[0].set_title(split["split"][0], loc="left")
        for axes, measure in zip(panels, measures, strict=False):
            _dots(axes, split, measure)
        if not measures:
            _calibration(panels[0], split)
    return figure


def _dots(axes: Axes, split: pl.DataFrame, measure: str) -> None:
    label = pl.format("{}, {}", "row", "condition") if split["condition"].n_unique() > 1 else pl.col("row")
    means, spread = split[measure].to_numpy(), split[f"{measure} sd"].fill_null(0)
    axes.errorbar(means, range(len(split)), xerr=spread, fmt="o", capsize=3)
    axes.set_yticks(range(len(split)), split.select(label).to_series())
    axes.set(ylim=(len(split) - 0.5, -0.5), xlabel=f"{measure.replace('_', ' ')}: mean ± sd over the seeds")
    axes.tick_params(labelbottom=True)  # which sharing the axis turns off
    axes.grid(alpha=0.3)


def _calibration(axes: Axes, split: pl.DataFrame) -> None:
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.scatter(split["score"], split["phishing"], s=5 * np.sqrt(split["calls"].to_numpy()))
    axes.set(xlabel="mean score (a larger dot is more calls)", ylabel="share that are phishing")
    axes.grid(alpha=0.3)
