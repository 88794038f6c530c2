"""What would go if some imports were undone. Nothing here changes anything."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from sqlite3 import Connection

import polars as pl

from casefile import ledger, readings, shelf
from casefile.tables import AMONG
from records.errors import RingtraceError
from records.money import SOURCES

HAS_WORK = "People have worked on what this would remove. Look at what would go, and agree to set it aside."


@dataclass(frozen=True)
class Loss:
    imports: list[int]
    paths: list[str]
    originals: list[str]  # the hashes of files that no other import has
    calls: list[str] = field(repr=False)
    calls_kept: int  # that another import supplied too
    readings: list[int]
    revived: list[int]  # readings that a reading which goes had superseded
    entries: pl.Series = field(repr=False)  # the rows and reports that go
    transfers: pl.Series = field(repr=False)  # that nothing else tells of
    heirs: pl.DataFrame = field(repr=False)  # entry, heir: an entry that goes, and one that stays for it
    refit: bool  # whether the workspace's mixture may have learnt from these rows

    @property
    def orphans(self) -> pl.Series:
        """The entries that have no heir."""
        return self.entries.filter(~self.entries.is_in(self.heirs["entry"].implode()))


@dataclass(frozen=True)
class Removal:
    """What an undo takes away, and what stays because another import supplied it too."""

    imports: list[int]
    paths: list[str]
    originals: int  # files deleted from the evidence folder
    calls: int
    calls_kept: int
    rows: int  # of statements, tables of transfers and reports
    transfers: int
    transfers_kept: int
    refit: bool  # whether the mixture is fitted again, which may change any transfer's flag
    work: dict[str, int]  # people's, by kind. It is set aside, and comes back with the same call or file.


def of(db: Connection, imports: Iterable[int]) -> Loss:
    numbers = sorted(set(imports))
    among = (str(numbers),)
    paths = dict(db.execute(f"SELECT id, path FROM imports WHERE id IN {AMONG} ORDER BY id", among))
    for missing in (number for number in numbers if number not in paths):
        raise RingtraceError(f"There is no import {missing}. `ringtrace export imports` lists them.")
    if not numbers:
        raise RingtraceError("There is nothing to undo.")
    mine = "(SELECT value FROM json_each(?1))"
    sql = f"""
        SELECT c.id, EXISTS (SELECT 1 FROM sources WHERE call = c.number AND +import NOT IN {mine})
        FROM calls c WHERE c.number IN (SELECT call FROM sources WHERE import IN {mine}) ORDER BY c.number
    """
    supplied = db.execute(sql, among).fetchall()
    calls = [call for call, shared in supplied if not shared]
    sql = f"""
        SELECT sha256, min(id IN {mine}) FROM imports
        WHERE sha256 IN (SELECT sha256 FROM imports WHERE id IN {mine}) GROUP BY sha256
    """
    alone = dict(db.execute(sql, among))
    gone, revived = _readings(db, alone, numbers)
    entries = readings.entries_of(db, gone)
    transfers, heirs = _transfers(db, entries)
    fitted, given = db.execute("SELECT iif(mixture IS NULL, 0, fitted), given FROM ledger").fetchone()
    return Loss(
        numbers,
        list(paths.values()),
        [sha256 for sha256, only in alone.items() if only],
        calls,
        len(supplied) - len(calls),
        gone,
        revived,
        entries,
        transfers,
        heirs,
        refit=not given and bool((entries < fitted).any()),
    )


def told(db: Connection, loss: Loss) -> Removal:
    return Removal(
        loss.imports,
        loss.paths,
        len(loss.originals),
        len(loss.calls),
        loss.calls_kept,
        loss.entries.len(),
        loss.transfers.len(),
        loss.heirs["heir"].n_unique(),
        loss.refit,
        shelf.count(db, loss.calls, loss.orphans),
    )


def _readings(db: Connection, alone: dict[str, int], numbers: list[int]) -> tuple[list[int], list[int]]:
    """The same bytes read differently under another name, so the other name's reading may stand again."""
    gone, revived = [], []
    for sha256, only in alone.items():
        sql = "SELECT id FROM readings WHERE sha256 = ? ORDER BY superseded DESC, id"
        if not (every := [number for (number,) in db.execute(sql, (sha256,))]):
            continue
        sql = f"""
            SELECT ifnull((SELECT reading FROM receipts WHERE import = i.id ORDER BY id DESC LIMIT 1), ?)
            FROM imports i WHERE i.sha256 = ? AND i.id NOT IN {AMONG}
        """
        wanted = {number for (number,) in db.execute(sql, (every[-1], sha256, str(numbers)))} & set(every)
        if only:
            gone += every
        elif wanted and every[-1] not in wanted:
            gone.append(every[-1])
            revived.append(max(wanted))
    return gone, revived


def _transfers(db: Connection, entries: pl.Series) -> tuple[pl.Series, pl.DataFrame]:
    sources = ledger.sources(db) if entries.len() else SOURCES.to_frame()
    goes = pl.col("entry").is_in(entries.implode())
    going = sources.filter(goes)
    staying = sources.filter(~goes).join(going, on="transfer", how="semi")
    heirs = going.join(staying.group_by("transfer").agg(heir=pl.min("entry")), on="transfer")
    return going.join(staying, on="transfer", how="anti")["transfer"].unique(), heirs.select("entry", "heir")
