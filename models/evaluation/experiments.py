"""The experiments: which trials each needs, and the tables that it makes of their predictions."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from models.calls.design import Design, recipe_for
from models.evaluation import tables
from models.evaluation.rows import (
    AS_PUBLISHED,
    BASELINE_ROWS,
    FULL,
    GRAPH,
    KEY_ROWS,
    PAPER_ROWS,
    PEER,
    SWEEP_ROWS,
    UNALIGNED,
    UNINVENTED,
    Row,
)
from models.evaluation.splits import SCENARIO_FOLDS, Split
from models.evaluation.trials import DROPOUTS, PREFIXES, WHOLE

# The sources closest to the paper's corpus. A table without them is used whole.
PAPER_SOURCES = ("everyday", "korccvi")
F1 = ("accuracy", "precision", "recall", "f1", "uncertain", "not_scored")
ALARMS = ("false_alarm_rate", "recall", "uncertain", "not_scored")
RANKING = ("roc_auc", "pr_auc", "recall_at_1%", "recall_at_0.1%", "brier", "calibration_error")

Tables = dict[str, pl.DataFrame]


@dataclass(frozen=True)
class Experiment:
    cells: list[tuple[Split, Row]]
    tabulate: Callable[[pl.DataFrame], Tables]
    tuned: bool = False


def _under(predictions: pl.DataFrame, *conditions: str) -> pl.DataFrame:
    return predictions.filter(pl.col("condition").is_in([WHOLE, *conditions]))


def _compared(predictions: pl.DataFrame) -> Tables:
    whole = _under(predictions)
    return {
        "f1": tables.summary(whole, *F1),
        "ranking": tables.summary(whole, *RANKING),
        "significance": tables.significance(whole, FULL.name),
    }


def _standard(predictions: pl.DataFrame) -> Tables:
    full = _under(predictions).filter(row=FULL.name)
    return _compared(predictions) | {
        "calibration": tables.reliability(full),
        "scam types": tables.scam_types(full),
    }


def _shifted(predictions: pl.DataFrame) -> Tables:
    """These folds hold calls that the cues were written on, so the set-aside ones are also shown alone."""
    return _compared(predictions) | {"set aside only": tables.summary(predictions.filter("set_aside"), *F1)}


def _left_out(predictions: pl.DataFrame) -> Tables:
    """The source that was left out, beside the test calls of the other label."""
    unseen = pl.col("split").str.ends_with(pl.format("without {}", "source"))
    label = pl.col("label").filter(unseen).max().over("split")
    return {"alarms": tables.summary(predictions.filter(unseen | (pl.col("label") != label)), *ALARMS)}


def _removed(predictions: pl.DataFrame) -> Tables:
    """From a call with three facts or fewer, both removals take the same facts."""
    return {
        "more than three facts": tables.faithfulness(predictions.filter(pl.col("facts") > 3)),
        "all phishing": tables.faithfulness(predictions),
    }


def experiments(calls: pl.DataFrame, encoder: Design | None) -> dict[str, Experiment]:
    """`encoder` is a design with a transformer, to be measured beside the n-grams."""
    sources = calls.group_by("source").agg(pl.col("label").max()).sort("label", "source")
    sources = sources.filter(pl.len().over("label") > 1)  # or a label would vanish from training
    paper = PAPER_SOURCES if set(PAPER_SOURCES) <= set(calls["source"]) else ()
    standard = Split()
    random = list(dict.fromkeys([standard, Split(sources=paper)]))
    scenarios = calls.group_by("label").agg(pl.col("scenario").n_unique())["scenario"]
    blocked = [Split("scenario")] if (scenarios >= SCENARIO_FOLDS).all() else []
    honest, phishing = ([Split(without=s) for s in sources.filter(label=label)["source"]] for label in (0, 1))

    def cells(splits: list[Split], *rows: Row) -> list[tuple[Split, Row]]:
        return [(split, row) for split in splits for row in rows]

    found = {
        "views": Experiment(cells([standard], *PAPER_ROWS), _standard, tuned=True),
        "baselines": Experiment(cells([standard], FULL, GRAPH, *BASELINE_ROWS), _compared, tuned=True),
        "paper": Experiment(cells(random, *KEY_ROWS), _compared),
        "length": Experiment(cells([Split("length", paper)], *KEY_ROWS), _shifted),
        "scenario": Experiment(cells(blocked, FULL, GRAPH, AS_PUBLISHED, PEER), _shifted),
        "sources": Experiment(cells(honest, *KEY_ROWS, UNINVENTED) + cells(phishing, FULL, PEER), _left_out),
        "prefixes": Experiment(
            cells(random, *KEY_ROWS), lambda p: {"f1": tables.summary(_under(p, *PREFIXES), *F1)}
        ),
        "dropout": Experiment(
            cells([standard], FULL, GRAPH), lambda p: {"f1": tables.summary(_under(p, *DROPOUTS), *F1)}
        ),
        "attention": Experiment(cells([standard], GRAPH), _removed),
        "sweep": Experiment(cells([standard], FULL, UNALIGNED, *SWEEP_ROWS), _compared),
    }
    if encoder:
        row = Row(
            f"full, {encoder.encoder}" + ", fine-tuned" * encoder.fine_tune, encoder, recipe_for(encoder)
        )
        found["encoders"] = Experiment(
            cells([standard, *honest], FULL, row),
            lambda p: {"alarms": tables.summary(_under(p), "f1", *ALARMS)},
        )
    return {name: experiment for name, experiment in found.items() if experiment.cells}
