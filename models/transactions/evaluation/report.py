"""Writes the experiments as one Markdown page, with its tables, plots and splits beside it."""

from pathlib import Path

import numpy as np
import polars as pl
from matplotlib import rc_context
from matplotlib.figure import Figure

from models.evaluation.report import fonts, markdown
from models.transactions.evaluation import plots
from models.transactions.evaluation.experiments import Experiments
from models.transactions.evaluation.splits import PARTS, TEST, VALIDATION

NAME = "transactions"
LEGEND = (
    "The peer is the paper's mixture: three Gaussians on every column. The plain rows are its other two "
    "models. A twin is a test row with the values of a training or validation row. A row that is not scored "
    "counts as not flagged. The plots of one split show its first seed."
)


def write(experiments: Experiments, rows: np.ndarray, folder: Path) -> dict[str, pl.DataFrame]:
    """`rows` are the places in the user's table of the rows that took part, counted from 0."""
    tables = experiments.tables()
    for title, table in tables.items():
        table.write_csv(folder / f"{NAME}-{title}.csv")
    pl.concat(
        pl.select(split=pl.lit(split), seed=pl.lit(seed), row=rows, part=pl.Series(PARTS).gather(parts))
        for split, seed, parts in experiments.parts
    ).write_parquet(folder / f"{NAME}-splits.parquet")

    page = [f"# {NAME}", markdown(tables["summary"]), LEGEND, *experiments.notes]
    page += ["## Test rows", markdown(tables["tests"])]
    with rc_context({"font.family": fonts()}):
        for title, figure in _figures(experiments, tables["summary"]).items():
            name = f"{NAME}-{title}.png".replace(" ", "-").lower()
            figure.savefig(folder / name, dpi=100)
            page.append(f"## {title}\n\n![{title}]({name})")
    (folder / f"{NAME}.md").write_text("\n\n".join(page) + "\n", encoding="utf-8")
    return tables


def _figures(experiments: Experiments, summary: pl.DataFrame) -> dict[str, Figure]:
    figures = {"F2": plots.comparison(summary)}
    first = {split: parts for split, seed, parts in experiments.parts if seed == 0}
    for split, parts in first.items():
        trials = experiments.first[split]
        figures[f"{split} thresholds"] = plots.thresholds(trials)
        figures[f"{split} confusion"] = plots.confusion(trials, experiments.fraud[parts == TEST])
    seen = experiments.parts[0][2] <= VALIDATION
    figures["columns"] = plots.histograms(
        experiments.columns, experiments.rows[seen], experiments.fraud[seen]
    )
    return figures
