"""What each row of an account's history means for the traced money in it, worked out for all at once."""

import polars as pl

from records.tracing import Rule

_UNLIMITED = 2**63 - 1


def with_balances(seen: pl.DataFrame, rule: Rule) -> pl.DataFrame:
    """In order, with the rest of Move's fields, and `safe`: a row leaves this much traced money untouched."""
    stated, change, balance, opens = map(pl.col, ("stated", "change", "balance", "opens"))
    known = stated.is_not_null()
    pays = pl.col("account").ne_missing(pl.col("to_account"))
    # A run begins with an account's first row or a stated balance, and goes on through rows with none.
    run = (opens | known).cum_sum()
    floor = pl.when(opens | known).then(stated.fill_null(0).clip(upper_bound=0)).forward_fill()
    lowest = pl.col("running") - floor
    if seen["stated"].has_nulls():
        lowest = lowest.cum_min().over(run)
    last_stated = pl.when(opens).then(-1).otherwise(pl.when(known).then("transfer").shift()).forward_fill()
    kept = balance.clip(0) if rule is Rule.OWN_FIRST else pl.lit(0, pl.Int64)
    resumes = stated & ~stated.shift(fill_value=True)
    return (
        seen.sort(pl.col("account").cast(pl.Categorical).to_physical(), "at", "sequence")
        .with_columns(
            change=pl.when(pays).then(-pl.col("amount")).otherwise("amount"),
            opens=pl.col("account").ne_missing(pl.col("account").shift()),
        )
        .with_columns(running=_sum_from(opens | known, stated.fill_null(change)))
        .with_columns(balance=pl.col("running") - lowest.clip(upper_bound=0))
        .with_columns(
            ceiling=pl.when(~opens, stated - change < balance.shift()).then((stated - change).clip(0)),
            last_stated=last_stated.replace(-1, None),
            stated=known,
            kept=kept,
            paid_out=_sum_from(opens, (-change).clip(0)),
        )
        .with_columns(
            safe=pl.when(resumes)
            .then(0)
            .otherwise(pl.min_horizontal("ceiling", pl.when(change < 0).then("kept"), _UNLIMITED))
        )
        .drop("change", "opens", "running")
    )


def _sum_from(restarts: pl.Expr, values: pl.Expr) -> pl.Expr:
    """A running sum that starts again at each restart. Many times quicker than a sum over groups."""
    return values.cum_sum() - pl.when(restarts).then(values.cum_sum() - values).forward_fill()
