"""Invented workspaces, reconciled as real ones are, with the truth about each transfer beside them."""

from dataclasses import dataclass

import polars as pl

from benchmarks.invented.honest import add_honest
from benchmarks.invented.mules import add_mules
from benchmarks.invented.town import Town
from ingest.ledger import reconcile


@dataclass(frozen=True)
class Invented:
    transfers: pl.DataFrame  # TRANSFERS
    accounts: pl.DataFrame  # ACCOUNTS
    suspects: list[str]  # the accounts that reports name
    roles: pl.DataFrame  # transfer, role
    kinds: pl.DataFrame  # account, kind, mule: of those with a statement


def invent(seed: int, honest: int, first_mules: int, reported: float = 0) -> Invented:
    """`reported` is the share of victims' payments that have a report."""
    town = Town(seed)
    add_honest(town, honest)
    add_mules(town, first_mules)
    rows, reports = town.statements(), town.reports(reported)
    found = reconcile(rows, reports)
    roles = pl.Series([move.role for move in town.moves])[pl.concat([rows["row"], reports["row"]])]
    kinds = pl.DataFrame([{"account": one.account, "kind": one.kind} for one in town.people if one.days])
    return Invented(
        found.transfers,
        found.accounts,
        reports["to_account"].unique().to_list(),
        found.sources.select("transfer", role=roles[found.sources["entry"]]).unique("transfer", keep="first"),
        kinds.with_columns(mule=pl.col("kind").str.starts_with("mule")),
    )
