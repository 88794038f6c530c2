"""A victim's report joins the transfer that it describes, and is a transfer of its own until there is one."""

from dataclasses import dataclass

import polars as pl

from ingest.ledger.candidates import DAY, candidates, compatible
from ingest.ledger.claims import right
from ingest.ledger.names import agreement, plain
from ingest.ledger.notices import notices, when
from ingest.ledger.pairings import PAIRS, fullest, match
from records.money import Channel

# Seconds by which a victim's time may be wrong, where the row's payer is the victim by name, is not
# named, or is named as somebody else. A date alone may be wrong by an hour at either end.
NAMED, UNNAMED, MISNAMED, DATED = 12 * 3600, 3 * 3600, 600, 3600
RIVAL = 1800  # a row that is this little further from the victim's time fits as well

_DATED = pl.col("precision") == DAY
_TO_AN_ACCOUNT = pl.col("channel").is_in([Channel.TRANSFER.value, Channel.CASH.value])


@dataclass(frozen=True)
class Joined:
    pairs: pl.DataFrame  # n (the report), n_right (the transfer), inferred
    corrections: pl.DataFrame  # PAIRS of a joined report and another telling of it
    doubted: pl.Series  # accounts that may be a victim's, though the report joined another's row
    notices: pl.DataFrame


def join_reports(reports: pl.DataFrame, transfers: pl.DataFrame, periods: pl.DataFrame) -> Joined:
    transfers = transfers.filter(_TO_AN_ACCOUNT)
    by_payee = reports.drop_nulls("to_account"), transfers, ["to_account", "amount"], NAMED
    pairs = match(*by_payee, _as_paid_in)
    rivals = _rivals(_as_paid_in(candidates(*by_payee)), pairs)
    left = reports.join(pairs, on="n", how="anti")
    unclaimed = transfers.join(pairs, left_on="n", right_on="n_right", how="anti")
    by_payer = _as_paid_out(left, unclaimed)
    left = left.join(by_payer, on="n", how="anti")
    by_names = _by_names(left, unclaimed.join(by_payer, left_on="n", right_on="n_right", how="anti"))
    joined = pl.concat([pairs.with_columns(inferred=False), by_payer, by_names])
    missing = left.join(periods, left_on="to_account", right_on="account").filter(
        pl.col("t") + pl.col("precision") > pl.col("opens"), pl.col("t") <= pl.col("closes")
    )
    # The statement has one such deposit, so two files that differ in its time tell of the same payment.
    retold = _retold(reports.join(joined, on="n", how="semi"), missing)
    corrections = retold.sort("gap", "n").unique("n_right", keep="first", maintain_order=True).select(*PAIRS)
    missing = missing.join(corrections, left_on="n", right_on="n_right", how="anti")
    unsettled = left.join(by_names, on="n", how="anti").join(
        corrections, left_on="n", right_on="n_right", how="anti"
    )
    twice = _retold(unsettled, unsettled).filter(pl.col("i") > pl.col("j")).unique("n")
    return Joined(
        joined,
        corrections,
        rivals["from_account_right"].drop_nulls(),
        pl.concat(
            [
                notices(rivals.group_by("entry").len(), _ambiguous),
                notices(missing, _missing),
                notices(twice, _twice),
            ]
        ),
    )


def _as_paid_in(near: pl.DataFrame) -> pl.DataFrame:
    near = near.filter(compatible("from_account"))
    same_payer = (pl.col("from_account") == right("from_account")).fill_null(False)
    names = agreement(near["from_name"], near["from_name_right"])
    near = near.with_columns(named=pl.when(same_payer).then(1).otherwise(names))
    limit = pl.col("named").replace_strict({1: NAMED, 0: UNNAMED, -1: MISNAMED})
    timed = ~_DATED & (right("precision") < DAY)
    near = near.filter(
        pl.col("gap") <= limit, ~_DATED | (pl.col("gap") <= DATED), timed | (pl.col("named") >= 0)
    )
    return near.with_columns(strength=2 * pl.col("named") + (pl.col("channel") == right("channel")))


def _rivals(near: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """Rows that no report joined, and that fit one as well as the row that it did."""
    chosen = near.join(pairs, on=["n", "n_right"]).select("n", best="strength", nearest="gap")
    spare = near.join(pairs, on="n_right", how="anti").join(chosen, on="n")
    return spare.filter(pl.col("strength") >= pl.col("best"), pl.col("gap") <= pl.col("nearest") + RIVAL)


def _as_paid_out(reports: pl.DataFrame, transfers: pl.DataFrame) -> pl.DataFrame:
    """In the victim's own statement. A name finds it only while no namesake's account has such a row."""
    reports = reports.filter((pl.col("channel") == Channel.TRANSFER) | pl.col("to_account").is_not_null())
    transfers = transfers.filter(pl.col("channel") == Channel.TRANSFER, pl.col("from_account").is_not_null())
    numbered = candidates(reports.drop_nulls("from_account"), transfers, ["from_account", "amount"], NAMED)
    reports, transfers = (
        side.with_columns(payer=plain(pl.col("from_name"))).drop_nulls("payer")
        for side in (reports.filter(pl.col("from_account").is_null()), transfers)
    )
    near = pl.concat([numbered, candidates(reports, transfers, ["payer", "amount"], NAMED)], how="diagonal")
    near = near.filter(compatible("to_account"), ~_DATED | (pl.col("gap") <= DATED))
    near = near.with_columns(strength=agreement(near["to_name"], near["to_name_right"]), i="n", j="n_right")
    near = near.filter(pl.col("strength") >= 0, (pl.col("strength") > 0) | (pl.col("gap") <= UNNAMED))
    near = near.filter(right("from_account").n_unique().over("n") == 1)
    guessed = pl.col("from_account").is_null() & pl.col("to_account").is_not_null()
    return fullest(near).join(near.select("n", "n_right", inferred=guessed), on=["n", "n_right"])


def _by_names(reports: pl.DataFrame, transfers: pl.DataFrame) -> pl.DataFrame:
    """A report that has lost its account, in the payee's statement: where only one account has such a row."""
    reports, transfers = (side.filter(pl.col("channel") == Channel.TRANSFER) for side in (reports, transfers))
    near = candidates(
        reports.filter(pl.col("to_account").is_null()), transfers.drop_nulls("to_account"), ["amount"], NAMED
    )
    payer, payee = (agreement(near[name], near[f"{name}_right"]) for name in ("from_name", "to_name"))
    near = near.with_columns(strength=payer + payee).filter(compatible("from_account"))
    prompt = ~_DATED & (right("precision") < DAY) & (pl.col("gap") <= MISNAMED)
    near = near.filter(pl.col("strength") >= pl.when(prompt).then(1).otherwise(2))
    near = near.filter(~_DATED | (pl.col("gap") <= DATED))
    near = near.filter(pl.col("strength") == pl.col("strength").max().over("n"))
    return fullest(near.filter(right("to_account").n_unique().over("n") == 1)).with_columns(inferred=True)


def _retold(reports: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """Reports from different files that differ in nothing but some hours."""
    keys = ["report", "victim", "amount", "channel", "to_account"]
    reports, others = (side.with_columns(victim=plain(pl.col("from_name"))) for side in (reports, others))
    near = candidates(reports.drop_nulls(["victim", "to_account"]), others, keys, NAMED)
    return near.filter(pl.col("download") != right("download"))


def _twice(report: dict) -> str:
    return (
        f"another file reports the same case, victim, account and amount at {when(report['at_right'])}; "
        "both are counted until the account's statement shows whether there were two payments"
    )


def _ambiguous(report: dict) -> str:
    return f"the report fits {report['len'] + 1:,} rows equally, and is counted with the nearest in time"


def _missing(report: dict) -> str:
    return (
        f"the statement of {report['to_account']} covers {when(report['at'])} but has no deposit of "
        f"{report['amount']:,} won that fits the report, so it is counted as a transfer of its own; check it"
    )
