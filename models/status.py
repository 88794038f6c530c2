"""The status of a row that is flagged or not by its score alone."""

import polars as pl

from records.frames import Status

STATUS = (
    pl.when(pl.col("score").is_null())
    .then(pl.lit(Status.NOT_SCORED.value))
    .when("flagged")
    .then(pl.lit(Status.FLAGGED.value))
    .otherwise(pl.lit(Status.NOT_FLAGGED.value))
)
