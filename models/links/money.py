"""Grounds from where the money went: two named accounts pay into one, or one pays the other."""

from collections.abc import Collection
from datetime import timedelta

import polars as pl

from records.grounds import Ground, Note
from records.links import Kind, Role
from records.money import Ledger

LEAST, LARGE = 300_000, 1_000_000  # won
SHARE = 0.2  # of all that left the account, or of a busy account's payers
BUSY = 30  # payers
BEFORE, AFTER = timedelta(days=1), timedelta(days=14)
# Of a step that carries a large share or is flagged, of any other step, and what a second step leaves of it.
FIRM, LOOSE, FURTHER = 0.85, 0.5, 0.85


def grounds(
    named: pl.DataFrame, ledger: Ledger, rejected: Collection[tuple[str, str, str, str]]
) -> list[Ground]:
    """`named` has a row for each account that victims were told to pay, in the order of arrival: account,
    member (the first to name it), quote, and the first and last times that it was named, or nulls.

    `rejected` has the ends of each rejected link and an account that each names. Between those accounts,
    other members get only a suggestion.
    """
    transfers = ledger.transfers.select("at", "amount", "inferred", "from_account", "to_account")
    transfers = transfers.with_columns(ledger.scores["flagged"]).drop_nulls("from_account")
    victims = ledger.accounts.filter("victim")["account"].implode()
    start = named.with_row_index("order").select(
        *("order", "member", "quote", "account"),
        source="account",
        since=pl.col("first") - BEFORE,
        until=pl.col("last") + AFTER,
        strength=pl.lit(1.0),
        inferred=False,
    )
    first = _step(start, transfers, victims, 1)
    onward = first.filter(pl.col("strength") >= FIRM).with_columns(until=pl.col("since") + AFTER)
    reached = pl.concat([start, first, _step(onward, transfers, victims, FURTHER)])
    reached = reached.sort("strength", descending=True, maintain_order=True)
    reached = reached.unique(["source", "account"], keep="first").filter(pl.len().over("account") > 1)
    found, decided = [], {link[:2] for link in rejected}
    apart = {account for link in rejected for account in link[2:]}
    for (account,), ends in reached.sort("account", -pl.col("strength"), "order").group_by("account"):
        anchor, *others = ends.to_dicts()
        for other in others:
            a, b = sorted((anchor, other), key=lambda end: end["member"])
            if a["member"] != b["member"]:
                note = Note.INFERRED.name if a["inferred"] or b["inferred"] else None
                strength, pair = round(other["strength"], 2), (a["member"], b["member"])
                if pair not in decided and {a["source"], b["source"]} <= apart:
                    strength, note = min(strength, LOOSE), Note.DISOWNED.name
                shown = (account, Role.PAY_TO.value, Role.PAY_TO.value, a["quote"], b["quote"], note)
                found.append(Ground(*pair, Kind.MONEY.value, account, strength, *shown))
    return list({ground[:4]: ground for ground in reversed(found)}.values())


def _step(ends: pl.DataFrame, transfers: pl.DataFrame, victims: pl.Series, decay: float) -> pl.DataFrame:
    """The accounts that these paid while the fraud was going on, in the same columns."""
    paid = ends.join(transfers, left_on="account", right_on="from_account").filter(
        (pl.col("at") >= pl.col("since")).fill_null(True), (pl.col("at") <= pl.col("until")).fill_null(True)
    )
    steps = (
        paid.with_columns(outflow=pl.col("amount").sum().over("source", "account"))
        .filter(~pl.col("to_account").is_in(victims), pl.col("to_account") != pl.col("source"))
        .group_by("source", "account", "to_account")
        .agg(
            pl.col("order", "member", "quote", "until", "strength", "outflow").first(),
            pl.col("amount").sum(),
            pl.col("flagged").any(),
            inferred=(pl.col("inferred") | pl.col("inferred_right")).any(),
            since=pl.col("at").min(),
        )
        .filter(pl.col("amount") >= LEAST)
    )
    payers = transfers.join(steps, on="to_account", how="semi").group_by("to_account")
    steps = steps.join(payers.agg(payers=pl.col("from_account").n_unique()), on="to_account")
    # A utility or a shop is paid by mules as it is by everyone.
    ours = pl.col("account").n_unique().over("to_account")
    steps = steps.filter((pl.col("payers") <= BUSY) | (ours >= SHARE * pl.col("payers")))
    firm = (pl.col("amount") >= LARGE) & (pl.col("flagged") | (pl.col("amount") >= SHARE * pl.col("outflow")))
    won = pl.col("amount").map_elements("{:,}".format, pl.String)
    when = pl.col("since").dt.to_string("%Y-%m-%d %H:%M")
    steps = steps.sort("order", "account", "to_account").with_columns(
        quote=pl.format("{} | {} → {}, {}원, {}", "quote", "account", "to_account", won, when),
        strength=pl.min_horizontal("strength", pl.when(firm).then(FIRM).otherwise(LOOSE)) * decay,
        account="to_account",
    )
    return steps.select(ends.columns)
