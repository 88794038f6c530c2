"""Training, using and evaluating an anomaly scorer on any table of numbers."""

from collections.abc import Callable, Sequence
from pathlib import Path

import polars as pl

from ingest.readers import read_numbers
from models.transactions import cells, storage
from models.transactions.density import Method
from models.transactions.lessons import Lessons
from models.transactions.training import train
from records.errors import RingtraceError
from ringtrace.folders import unused
from ringtrace.progress import Progress, silent

Table = str | Path | pl.DataFrame


def _read(table: Table) -> pl.DataFrame:
    return table if isinstance(table, pl.DataFrame) else read_numbers(Path(table), strict=False)


def _names(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def train_transactions(
    normal: Table,
    out: str | Path,
    *,
    labelled: Table | None = None,
    method: str = "gmm",
    budget: float | None = None,
    keep: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    seed: int = 0,
    on_notice: Callable[[str], object] | None = None,
) -> pl.DataFrame:
    """Trains a scorer into the new folder `out`, and returns one row of figures.

    `on_notice` hears of the rows and columns that were left out. The folder's JSON file lists them too.
    """
    if method not in list(Method):
        raise RingtraceError(f"There is no method {method}. Choose from {', '.join(Method)}.")
    if budget is not None and not 0 < budget <= 0.5:
        raise RingtraceError("The budget is a share of normal rows, above 0 and up to 0.5: 0.01 is 1%.")
    out = unused(out)
    tables = _read(normal), None if labelled is None else _read(labelled)
    training = train(Lessons.of(*tables, seed, _names(keep), _names(ignore)), Method(method), budget, seed)
    storage.save(training.scorer, training.figures | {"seed": seed, "notices": training.notices}, out)
    if on_notice:
        for notice in training.notices:
            on_notice(notice)
    return pl.DataFrame([training.figures])


def score_transactions(table: Table, model: str | Path) -> pl.DataFrame:
    """`score`, `flagged`, `status` and `reason` for each row, in the table's order."""
    scorer = storage.load(Path(model))
    return scorer.answer(_read(table), "The table" if isinstance(table, pl.DataFrame) else str(table))


def evaluate_transactions(
    table: Table,
    out: str | Path,
    *,
    seeds: int = 5,
    time: str | None = None,
    keep: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    progress: Progress = silent,
) -> dict[str, pl.DataFrame]:
    """Runs the experiments on a labelled table, into the folder `out`, and returns their tables."""
    from models.transactions.evaluation import report
    from models.transactions.evaluation.experiments import Experiments

    if seeds < 1:
        raise RingtraceError("The experiments need at least one seed.")
    rows = _read(table)
    if (label := cells.labels(rows, "The table")) is None:
        raise RingtraceError("The table has no label column: name it label or Class.")
    known = label.is_not_null()
    experiments = Experiments(rows.filter(known), label.drop_nulls().to_numpy(), _names(keep), _names(ignore))
    if label.null_count():
        experiments.notes.append(f"Rows left out for a blank label: {label.null_count():,}.")
    Path(out).mkdir(parents=True, exist_ok=True)
    experiments.run(seeds, time, progress)
    return report.write(experiments, known.arg_true().to_numpy(), Path(out))
