"""A ledger as rows of the graph."""

from dataclasses import dataclass

import polars as pl

from graph.rows import SECOND
from graph.schema import RELATIONSHIPS
from records.money import Ledger

ACCOUNT_PARTS = {
    "bank": pl.col("id").str.extract(r"^(\d+):"),
    "number": pl.col("id").str.extract(r"^(?:\d+:)?(\S+)"),
}


@dataclass(frozen=True)
class LedgerRows:
    nodes: dict[str, pl.DataFrame]  # by label
    transfers: dict[tuple[str, str], pl.DataFrame]  # by the labels at their ends
    stale: pl.Series  # the ids of transfers to delete first: those removed, and those about to be written
    gone: pl.Series  # the ids of accounts to delete


def ledger_rows(ledger: Ledger, removed: pl.DataFrame | None) -> LedgerRows:
    def listed(column: str, dtype: pl.DataType) -> pl.Series:
        if removed is None or column not in removed:
            return pl.Series(dtype=dtype)
        return removed[column].cast(dtype).drop_nulls().unique()

    accounts = _once(ledger.accounts, "account").rename({"account": "id"})
    transfers = (
        _once(ledger.transfers, "transfer")
        .join(_once(ledger.scores, "transfer"), "transfer", "left", maintain_order="left")
        .with_columns(id="transfer", second=SECOND)
    )
    known = accounts["id"].implode()
    if not all(transfers.select(pl.col("from_account", "to_account").is_in(known).all()).row(0)):
        raise ValueError("the ledger lacks an account at the end of one of its transfers")

    edges, parties = {}, []
    for labels in RELATIONSHIPS["TRANSFER"].ends:
        ends = dict(zip(("from", "to"), labels, strict=True))
        part = transfers.filter(
            pl.col(f"{end}_account").is_null() == (label == "Party") for end, label in ends.items()
        )
        source, target = (_party(end) if ends[end] == "Party" else pl.col(f"{end}_account") for end in ends)
        edges[labels] = part.select(*RELATIONSHIPS["TRANSFER"].properties, source=source, target=target)
        parties += [
            part.select("channel", name=f"{end}_name").with_columns(id=edges[labels][column])
            for end, column in (("from", "source"), ("to", "target"))
            if ends[end] == "Party"
        ]
    gone = listed("account", pl.String())
    return LedgerRows(
        {
            "Account": accounts.with_columns(**ACCOUNT_PARTS, in_ledger=True),
            "Party": pl.concat(parties).unique("id", maintain_order=True),
        },
        edges,
        pl.concat([transfers["id"], listed("transfer", pl.Int64())]).unique(),
        gone.filter(~gone.is_in(known)),
    )


def _party(end: str) -> pl.Expr:
    """A party's id begins with the account at the other end, so no namesake elsewhere shares it."""
    other = pl.col("to_account" if end == "from" else "from_account")
    home = other.fill_null(pl.concat_str("transfer", pl.lit(f" {end}")))
    return pl.concat_str(home, "channel", f"{end}_name", separator="/", ignore_nulls=True)


def _once(frame: pl.DataFrame, key: str) -> pl.DataFrame:
    return frame if frame[key].n_unique() == len(frame) else frame.unique(key, keep="last")
