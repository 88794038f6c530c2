"""Finding what a case's items refer to, and the files and rows behind them."""

import hashlib
import json
from collections.abc import Collection, Iterable, Sequence
from sqlite3 import Connection

import polars as pl

from casefile import readings
from casefile.ledger_view import LedgerView
from casefile.tables import AMONG, fetch, listed
from records.links import REPORT, Mention

_FILE = {"sha256": pl.String, "path": pl.String}


def report_member(case_number: str | None, victim: str | None, transfer: int) -> str:
    """The id under which linking enrols the report that has this payment."""
    key = (case_number or None, victim, None if case_number else transfer)
    return REPORT + hashlib.sha256(json.dumps(key).encode()).hexdigest()[:20]


def with_members(reports: pl.DataFrame) -> pl.DataFrame:
    """Some of a view's `reports`, each with its `member`."""
    keys = reports.select("case_number", "victim", "transfer").iter_rows()
    return reports.with_columns(member=pl.Series([report_member(*key) for key in keys], dtype=pl.String))


def names(db: Connection, members: Iterable[str]) -> dict[str, str]:
    """Of the calls and reports that exist."""
    sql = f"""
        SELECT id, name FROM calls WHERE id IN {AMONG}
        UNION ALL SELECT id, name FROM members WHERE id IN {AMONG} AND call IS NULL
    """
    return dict(db.execute(sql, listed(members) * 2))


def payments(view: LedgerView, reports: dict[str, str], transfers: Collection[int]) -> pl.DataFrame:
    """Of these reports, given with their names, and those of these transfers that someone reported."""
    chosen = pl.col("transfer").is_in(list(transfers))
    number = pl.col("case_number").fill_null("")
    near = view.reports.filter(chosen | (bool(reports) & number.is_in(["", *reports.values()])))
    return with_members(near).filter(chosen | pl.col("member").is_in(list(reports)))


def transfers(view: LedgerView, entries: Iterable[int]) -> dict[int, int]:
    """The transfer that each entry now tells of, if it still counts."""
    wanted = pl.Series(list(entries), dtype=pl.Int64)
    if wanted.is_empty():
        return {}
    return dict(
        view.sources.select("entry", "transfer").filter(pl.col("entry").is_in(wanted.implode())).rows()
    )


def accounts(db: Connection, view: LedgerView, written: Collection[str]) -> dict[str, tuple[str, str | None]]:
    """The id and holder that each now has, if a row, report or call still names it."""
    fullest, found = view.fullest(written), {}
    sql = f"SELECT thing, max(holder) FROM mentions WHERE kind = ? AND thing IN {AMONG} GROUP BY 1"
    spoken = dict(db.execute(sql, (Mention.ACCOUNT.value, *listed([*written, *fullest.values()]))))
    for one in written:
        now = fullest.get(one, one)
        if (known := view.account(now)) or now in spoken:
            found[one] = now, (known or {}).get("holder") or spoken.get(now)
    return found


def call_sources(db: Connection, calls: Sequence[str]) -> pl.DataFrame:
    """call, row, sha256, path: each file that supplied a call, once however many names it has."""
    sql = f"""
        SELECT c.id, s."row", i.sha256, i.path FROM calls c JOIN sources s ON s.call = c.number
        JOIN imports i ON i.id = s.import WHERE c.id IN {AMONG} ORDER BY i.id
    """
    found = fetch(db, sql, listed(calls), {"call": pl.String, "row": pl.Int32, **_FILE})
    return found.unique(["call", "row", "sha256"], keep="first", maintain_order=True)


def row_sources(db: Connection, view: LedgerView, among: pl.Series) -> pl.DataFrame:
    """entry, transfer, sheet, row, kind, side, sha256, path: each row that tells of these transfers."""
    entries = view.entries_of(among)
    sql = f"""
        SELECT id, sha256, (SELECT path FROM imports WHERE sha256 = r.sha256 ORDER BY id)
        FROM readings r WHERE id IN {AMONG}
    """
    paths = fetch(db, sql, [str(entries["reading"].unique().to_list())], {"reading": pl.Int64, **_FILE})
    return entries.join(paths, on="reading", maintain_order="left").drop("reading", "memo")


def rows(db: Connection, sources: pl.DataFrame, *, reported: bool) -> pl.DataFrame:
    """The reports' or the statements' rows among `row_sources`, as read and before any matching."""
    read = (readings.TOLD if reported else readings.ROWS).read(db, sources["entry"])
    return read.join(sources.select("entry", "transfer", "sha256"), on="entry").sort("at", "entry")


def files(db: Connection, hashes: Iterable[str]) -> pl.DataFrame:
    """sha256, path, size, author, at: the first import of each, in that order."""
    sql = f"""
        SELECT sha256, path, size, author, at FROM imports
        WHERE id IN (SELECT min(id) FROM imports WHERE sha256 IN {AMONG} GROUP BY sha256) ORDER BY id
    """
    return fetch(db, sql, listed(hashes), {**_FILE, "size": pl.Int64, "author": pl.String, "at": pl.String})


def redacted(db: Connection) -> dict[str, str]:
    """By the hash of a copy from which rows were erased, the hash of the file as it was imported."""
    sql = """
        SELECT value ->> 'before', value ->> 'after' FROM audit, json_each(detail, '$.redacted')
        WHERE action = 'erase' ORDER BY audit.id
    """
    first: dict[str, str] = {}
    for before, after in db.execute(sql):
        first[after] = first.get(before, before)
    return first


def mixture(db: Connection) -> str | None:
    (version,) = db.execute("SELECT mixture FROM ledger").fetchone()
    return version and str(version)
