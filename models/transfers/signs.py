"""What was unusual about a flagged entry, as data and in words.

As data it is `{"account", "role", "signs": [{"sign", …its figures}]}`. `role` says whether that account
was the transfer's payer or its payee: the flag says nothing against the other end.
"""

import json
from collections.abc import Callable

import polars as pl

from models.transfers.entries import DAY, HOUR, MINUTE, NEW
from models.transfers.features import NIGHT
from models.transfers.suspicion import PASSING_ON
from models.transfers.words import WORDS, filled

Figures = dict[str, pl.Expr]

TOO_FEW, NO_STATEMENT = (
    {"reason": WORDS[sign], "signs": json.dumps({"signs": [{"sign": sign}]})}
    for sign in ("too_few", "no_statement")
)

_WAIT, _EXACT = pl.col("wait"), pl.col("exact")
_WAITS: dict[str, tuple[pl.Expr, Figures]] = {  # the first that holds
    "same_day": (~_EXACT & (_WAIT < DAY), {}),
    "next_day": (~_EXACT & (_WAIT < 2 * DAY), {}),
    "days": (~_EXACT, {"count": _WAIT // DAY}),
    "minute": (_WAIT <= MINUTE, {}),
    "minutes": (_WAIT < 2 * HOUR, {"count": ((_WAIT + MINUTE // 2) // MINUTE).clip(2)}),
    "hours": (_WAIT >= 2 * HOUR, {"count": (_WAIT + HOUR // 2) // HOUR}),
}


def _signs(wait: pl.Expr) -> dict[str, tuple[pl.Expr, Figures]]:
    """When each sign shows, and its figures."""
    passing, deposit, relayed = pl.col("passing_on"), pl.col("deposit"), pl.col("relayed")
    passed, received, cashed = (pl.col(name).cast(pl.Int64) for name in ("passed", "received", "cashed"))
    deposits, minute = pl.col("deposits"), pl.col("minute")
    moved = {"percent": 100 * passed // received, "won": received, "wait": wait}
    clock = pl.format("{}:{}", *(part.cast(pl.String).str.zfill(2) for part in (minute // 60, minute % 60)))

    def new(end: str, direct: pl.Expr) -> pl.Expr:
        return pl.when(passing).then(end).when(direct).then("novelty") >= 0.9 * NEW

    return {
        "passed_on": (passing & (deposits == 1), moved),
        "pooled": (passing & (deposits > 1), moved | {"deposits": deposits}),
        "cashed": (passing & (cashed > 0), {"won": cashed}),
        "amount": (~passing, {"won": pl.col("amount")}),
        "night": (NIGHT, {"time": clock}),
        "new_payer": (new("payer", deposit), {}),
        "new_payee": (new("payee", ~deposit), {}),
        **{fan: (pl.col(fan) >= 3, {"count": pl.col(fan)}) for fan in ("fan_in", "fan_out")},
        "repeats": (relayed & (pl.col("repeats") >= 2), {"count": pl.col("repeats")}),
        "conduit": (relayed & (pl.col("conduit") >= 0.5), {"percent": (100 * pl.col("conduit")).cast(int)}),
        "reported": (pl.col("reports") > 0, {}),
        "victim": (pl.col("victim"), {}),
    }


def reasons(flagged: pl.DataFrame, accounts: pl.DataFrame) -> pl.DataFrame:
    """row, deposit, reason and signs, for these rows of figures."""

    def shown(signs: dict[str, tuple[pl.Expr, Figures]], told: Callable[..., pl.Expr]) -> list[pl.Expr]:
        return [pl.when(when).then(told(sign, figures)) for sign, (when, figures) in signs.items()]

    said = pl.concat_str(
        shown(_signs(pl.coalesce(shown(_WAITS, filled))), filled), separator="; ", ignore_nulls=True
    )
    listed = pl.concat_str(
        shown(_signs(pl.coalesce(shown(_WAITS, _as_json))), _as_json), separator=",", ignore_nulls=True
    )
    role = pl.when("deposit").then(pl.lit("payee")).otherwise(pl.lit("payer"))
    whole = {"account": pl.col("account"), "signs": pl.col("said")}
    head = pl.struct("account", role=role).struct.json_encode().str.strip_suffix("}")
    return (
        flagged.with_columns(account=accounts["account"][flagged["owner"]], passing_on=PASSING_ON)
        .with_columns(said=said, listed=listed)
        .select(
            "row",
            "deposit",
            reason=pl.when("deposit").then(filled("payee", whole)).otherwise(filled("payer", whole)),
            signs=head + ',"signs":[' + pl.col("listed") + "]}",
        )
    )


def _as_json(sign: str, figures: Figures) -> pl.Expr:
    """The figures are numbers, a time of day or a nested sign, so none needs escaping."""
    members = [
        pl.lit(f',"{name}":') + (pl.format('"{}"', figure) if name == "time" else figure.cast(pl.String))
        for name, figure in figures.items()
    ]
    return pl.concat_str(pl.lit(f'{{"sign":"{sign}"'), *members, pl.lit("}"))
