"""From per-seed predictions to the tables of the report."""

import warnings

import numpy as np
import polars as pl
from scipy import stats

from models.calls.design import SCAM_TYPES
from models.evaluation.trials import MOST_ATTENDED, RANDOM_THREE, WHOLE
from models.metrics import CALIBRATION_BINS, measure

KEYS = ("split", "row", "condition")


def by_seed(predictions: pl.DataFrame) -> pl.DataFrame:
    keys = (*KEYS, "seed")
    rows = [
        dict(zip(keys, key, strict=True)) | measure(calls)
        for key, calls in predictions.group_by(keys, maintain_order=True)
    ]
    return pl.DataFrame(rows, infer_schema_length=None)


def summary(predictions: pl.DataFrame, *measures: str) -> pl.DataFrame:
    """Each measure's mean over the seeds, and its standard deviation."""
    if predictions.is_empty():
        return pl.DataFrame()
    columns = [
        column
        for name in measures
        for column in (
            pl.col(name).cast(pl.Float64).mean(),
            pl.col(name).cast(pl.Float64).std().alias(f"{name} sd"),
        )
    ]
    return by_seed(predictions).group_by(KEYS, maintain_order=True).agg(pl.col("calls").mean(), *columns)


def significance(predictions: pl.DataFrame, against: str) -> pl.DataFrame:
    """Paired tests of F1 over the seeds, between one row and each other row of the same split.

    With five seeds, Wilcoxon's p cannot fall below 0.0625.
    """
    f1 = by_seed(predictions).select("split", "row", "seed", "f1").drop_nulls()
    paired = f1.filter(pl.col("row") != against).join(
        f1.filter(row=against), on=["split", "seed"], maintain_order="left"
    )
    rows = []
    for (split, row), seeds in paired.group_by("split", "row", maintain_order=True):
        # Rounded, or equal gains would differ in their last bit and look infinitely significant.
        gains = (seeds["f1_right"] - seeds["f1"]).round(12).to_numpy()
        varies, differs = np.ptp(gains) > 0, len(gains) > 1 and gains.any()
        with warnings.catch_warnings(action="ignore"):  # of ties, which a saturated benchmark is full of
            rows.append(
                {
                    "split": split,
                    "comparison": f"{against} - {row}",
                    "f1_gain": gains.mean(),
                    "t_test_p": stats.ttest_1samp(gains, 0).pvalue if varies else None,
                    "wilcoxon_p": stats.wilcoxon(gains).pvalue if differs else None,
                    "d_z": gains.mean() / gains.std(ddof=1) if varies else None,
                }
            )
    return pl.DataFrame(rows, infer_schema_length=None)


def reliability(predictions: pl.DataFrame) -> pl.DataFrame:
    """In each tenth of the score's range, the mean score beside the share of calls that are phishing."""
    tenth = (pl.col("score") * CALIBRATION_BINS).floor().clip(0, CALIBRATION_BINS - 1)
    return (
        predictions.drop_nulls("score")
        .group_by("split", "row", tenth.alias("bin"))
        .agg(pl.col("score").mean(), phishing=pl.col("label").mean(), calls=pl.len())
        .sort("split", "row", "bin")
    )


def scam_types(predictions: pl.DataFrame) -> pl.DataFrame:
    """Of the flagged calls whose type is known, the share given the right one."""
    typed = predictions.filter("flagged", pl.col("true_type").is_in(SCAM_TYPES)).drop_nulls("scam_type")
    right = (pl.col("true_type") == pl.col("scam_type")).mean()
    return (
        typed.group_by("split", "row", "true_type")
        .agg(calls=pl.len(), right=right)
        .sort("split", "true_type")
    )


def faithfulness(predictions: pl.DataFrame) -> pl.DataFrame:
    """How far phishing calls' scores fall when three facts are removed."""

    def score(condition: str) -> pl.Expr:
        return pl.col("score").filter(condition=condition).mean()

    falls = {name: score(WHOLE) - score(name) for name in (MOST_ATTENDED, RANDOM_THREE)}
    ratio = pl.when(pl.col(RANDOM_THREE) > 0).then(pl.col(MOST_ATTENDED) / pl.col(RANDOM_THREE))
    return (
        predictions.filter(label=1)
        .group_by("split", maintain_order=True)
        .agg(**falls)
        .with_columns(ratio=ratio)
    )
