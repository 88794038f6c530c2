"""One transfer as its payer, its payee and a table each tell of it."""

from functools import partial

import polars as pl

from ingest.ledger.candidates import CLOCKS, DAY, candidates, compatible
from ingest.ledger.claims import Claims, right
from ingest.ledger.names import agreement, is_personal
from ingest.ledger.pairings import match, only
from records.money import Channel

UNNAMED_CLOCKS = 60  # seconds, where no name supports a pairing
AT_ONCE = 300_000  # claims; only equal amounts pair, so a share of the amounts at a time bounds the memory

_PAYER, _PAYEE = "from_account", "to_account"
_PAID, _RECEIVED, _TABLED = pl.col("paid"), pl.col("received"), pl.col("tabled")
_TABLE_ALONE = _TABLED & ~_PAID & ~_RECEIVED

# Claims that name the same account, and cannot both be rows of its statement or both be rows of tables.
_NAMED = (
    (_PAYER, _PAID & ~_TABLED, _TABLED & ~_PAID),
    (_PAYEE, ~_RECEIVED, _RECEIVED & ~_PAID),
    (_PAYER, _PAID & ~_RECEIVED, _RECEIVED & ~_PAID),
    (_PAYER, ~_TABLED, _TABLE_ALONE),
    (_PAYEE, ~_TABLED, _TABLE_ALONE),
)


def join_named(claims: Claims, periods: pl.DataFrame) -> None:
    """Where one claim names the account of the other. periods: account, opens, closes of its statements."""
    for end, first, second in _NAMED:
        judge = partial(_unless_contradicted, end=end, periods=periods)
        for ends in ([_PAYER, _PAYEE], [end]):
            named = pl.all_horizontal(pl.col(ends).is_not_null())
            if (others := claims.standing(second, named)).height:
                claims.merge(match(claims.standing(first, named), others, [*ends, "amount"], CLOCKS, judge))


def join_inferred(claims: Claims) -> None:
    """Where neither does, and exactly one pairing fits."""
    needed = "n", "t", "turn", "precision", "amount", _PAYER, _PAYEE, "from_name", "to_name"
    one_ended = pl.col(_PAYER).is_null() != pl.col(_PAYEE).is_null()
    halves = claims.standing(one_ended, pl.col("channel") == Channel.TRANSFER, columns=needed)
    shares = halves.height // AT_ONCE + 1
    pairs = [_inferred(halves.filter(pl.col("amount").hash() % shares == share)) for share in range(shares)]
    del halves
    claims.merge(pl.concat(pairs), inferred=True)


def _inferred(halves: pl.DataFrame) -> pl.DataFrame:
    payments, deposits = halves.drop_nulls(_PAYER), halves.drop_nulls(_PAYEE)
    near = candidates(payments, deposits, ["amount"], CLOCKS, in_crowd=1)
    pairs = _unrivalled(near)
    # In a crowd of equal amounts, rows pair only where both spell both names alike.
    crowd = payments.join(near.filter("crowded"), on="n", how="semi").drop_nulls(["from_name", "to_name"])
    if crowd.is_empty():
        return pairs
    deposits = deposits.join(pairs, left_on="n", right_on="n_right", how="anti")
    alike = candidates(crowd, deposits, ["amount", "from_name", "to_name"], CLOCKS, in_crowd=1)
    return pl.concat([pairs, _unrivalled(alike)])


def _unrivalled(near: pl.DataFrame) -> pl.DataFrame:
    near = _with_strength(near.filter(~pl.col("crowded"), pl.col(_PAYER) != right(_PAYEE)))
    named = pl.col("strength") > 0
    # One pays 김철수 and 김철수 pays the other: that is two transfers, through an account not yet seen.
    go_between = (pl.col("to_name") == right("from_name")).fill_null(False) & is_personal(pl.col("to_name"))
    near = near.filter(named | ((pl.col("strength") == 0) & (pl.col("gap") <= UNNAMED_CLOCKS) & ~go_between))
    timed = pl.max_horizontal("precision", "precision_right") < DAY
    return only(near).filter(named | timed).select("n", "n_right")


def _with_strength(near: pl.DataFrame) -> pl.DataFrame:
    """A name that agrees outweighs one that does not, since a payer may sign as anyone."""
    ends = [agreement(near[name], near[f"{name}_right"]) for name in ("from_name", "to_name")]
    return near.with_columns(strength=sum(end + (end > 0) for end in ends))


def _unless_contradicted(near: pl.DataFrame, end: str, periods: pl.DataFrame) -> pl.DataFrame:
    """A statement lists all that passed in its period, so there a row fits whatever name it shows."""
    other_name = "to_name" if end == _PAYER else "from_name"
    near = near.filter(compatible(_PAYER), compatible(_PAYEE), ~(_TABLED & right("tabled")))
    other = _PAYEE if end == _PAYER else _PAYER
    both_name_it = pl.col(other).is_not_null() & right(other).is_not_null()
    names = agreement(near[other_name], near[f"{other_name}_right"])
    same_channel = pl.col("channel") == right("channel")
    near = near.with_columns(
        strength=pl.when(both_name_it).then(2).otherwise(names) - 2 * (~same_channel).cast(pl.Int32)
    )
    near = near.join(periods, left_on=end, right_on="account", how="left")
    within = pl.all_horizontal(t.is_between("opens", "closes") for t in (pl.col("t"), right("t")))
    return near.filter(
        same_channel | _TABLED | right("tabled") | both_name_it,
        (pl.col("strength") >= 0) | (pl.col("gap") == 0) | within,
    )
