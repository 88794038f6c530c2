"""Gives each row of a statement its own account and holder."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from ingest.readers.source import composed
from ingest.readers.table import Table
from ingest.statements.layouts import Layout
from ingest.statements.title import Title, read_name, read_title
from records.account import bank_codes, bank_name, parse_accounts
from records.errors import RingtraceError


def with_owners(
    path: Path, table: Table, rows: pl.DataFrame, above: Sequence[Sequence[str]], layout: Layout
) -> tuple[pl.DataFrame, list[str]]:
    """The rows of data with `own_account` and `holder`, and notices about the whole statement."""
    names = {"the file's name": read_name(composed(path.stem))}
    if table.sheet:
        names = {"the sheet's name": read_name(table.sheet)} | names
    if "own_account" in table.places:
        return _from_columns(rows.filter("is_data"), layout), []
    notices: list[str] = []
    try:
        title, lost = read_title(above), None
    except RingtraceError as error:
        title, lost = Title(), error
    account = _account(title, names, layout, notices)
    if account is None:
        raise lost or RingtraceError(
            "the statement does not say whose account it is; put the number in the file's name, as in "
            f"'{composed(path.stem)} 계좌 123-456-789012{path.suffix}', "
            "or add a row '계좌번호: 123-456-789012' above the header"
        )
    if rows["is_data"].all():
        return rows.with_columns(own_account=pl.lit(account), holder=pl.lit(title.holder, pl.String)), notices
    # Statements may stand one below another, each under its own title.
    owners = [(0, account, title.holder)]
    between = rows.with_columns(run=pl.col("is_data").cum_sum())
    between = between.filter(~pl.col("is_data"), pl.col("run") < pl.col("run").max())
    for start, cells in (
        between.group_by("run", maintain_order=True).agg(pl.first("row"), "cells").drop("run").rows()
    ):
        if (later := read_title(cells)).account:
            said: list[str] = []
            account = _account(later, names, layout, said)
            same = account == owners[-1][1]
            owners.append((start, account or "", later.holder or (owners[-1][2] if same else None)))
            notices += [] if same else said
    starts = pl.DataFrame(
        owners, {"row": pl.Int32, "own_account": pl.String, "holder": pl.String}, orient="row"
    )
    return rows.filter("is_data").drop("own_account", "holder").join_asof(starts, on="row"), notices


def _account(title: Title, names: dict[str, Title], layout: Layout, notices: list[str]) -> str | None:
    digits, bank = title.account, title.bank or layout.bank
    if title.bank and layout.bank and title.bank != layout.bank:
        notices.append(
            f"the columns are those of {bank_name(layout.bank)}, "
            f"but the title says {bank_name(title.bank)}, which is used"
        )
    if digits and not title.labelled:
        notices.append(
            f"the number {digits} in the title has no label, and is taken as the statement's account"
        )
    for source, named in names.items():
        fills_in = named.account and (
            not digits or ("*" in digits and re.fullmatch(digits.replace("*", r"\d"), named.account))
        )
        if fills_in:
            digits = named.account
            notices.append(f"the account {digits} is taken from {source}")
        if named.bank and not bank:
            bank = named.bank
            notices.append(f"the bank {bank_name(bank)} is taken from {source}")
    if digits and not re.search(r"\d", digits):
        return None
    if digits and not bank:
        notices.append("nothing says which bank this is; name it in the title or in the file's name")
    return f"{bank}:{digits}" if bank and digits else digits


def _from_columns(rows: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    banks = bank_codes(rows["own_bank"])
    own = parse_accounts(rows["own_account"], banks.fill_null(layout.bank) if layout.bank else banks)
    empty = pl.when(pl.col("own_account").is_null()).then(pl.lit("the row does not say whose account it is"))
    return rows.with_columns(own_account=own["account"], fault=pl.coalesce("fault", own["fault"], empty))
