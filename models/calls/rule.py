"""The flag rule: from a calibrated logit to a status. The product and its experiments share it."""

import polars as pl

from models.calls.scorable import why_not_scored
from records.frames import Reason, Status

FLAG_FROM = 0.5
UNCERTAIN_FROM = 0.2


def decide(texts: pl.Series, outputs: pl.DataFrame) -> pl.DataFrame:
    """From `logit`, `scam_type`, `syllables` and `objection` (why it cannot be flagged), to each answer."""
    reason = why_not_scored(pl.col("text"), pl.col("syllables"))
    calls = outputs.lazy().with_columns(text=texts).with_columns(reason=reason)
    probability = 1 / (1 + (-pl.col("logit").cast(pl.Float64)).exp())
    score = pl.when(pl.col("reason").is_null()).then(probability.round(6))
    high, raised = score >= FLAG_FROM, score >= UNCERTAIN_FROM
    flagged = (high & pl.col("objection").is_null()).fill_null(False)
    status = (
        pl.when(score.is_null())
        .then(pl.lit(Status.NOT_SCORED.value))
        .when(flagged)
        .then(pl.lit(Status.FLAGGED.value))
        .when(raised)
        .then(pl.lit(Status.UNCERTAIN.value))
        .otherwise(pl.lit(Status.NOT_FLAGGED.value))
    )
    doubt = pl.when(high).then("objection").otherwise(pl.lit(Reason.WEAK_EVIDENCE.value))
    return calls.select(
        score=score,
        flagged=flagged,
        scam_type=pl.when(raised).then("scam_type"),
        status=status,
        reason=pl.when(raised & ~flagged).then(doubt).otherwise("reason"),
    ).collect()
