"""The rows and reports that were read from each file. They never change.

Where the same bytes are later read differently, as under a corrected layout, the new reading supersedes
the old one, whose rows stay but no longer count.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from sqlite3 import Connection

import polars as pl

from casefile import audit
from casefile.pages import Pages
from casefile.tables import fetch
from records.frames import conform
from records.money import LEDGER_ROWS, REPORTS

_NUMBERED = {"entry": pl.Int64(), "reading": pl.Int64()}
ROWS = Pages("rows", pl.Schema({**_NUMBERED, **LEDGER_ROWS}), "entry")
TOLD = Pages("reports", pl.Schema({**_NUMBERED, **REPORTS}), "entry")
PLACES = pl.Schema({"file": pl.String(), "sheet": pl.String(), "row": pl.Int32()})


@dataclass(frozen=True)
class Reading:
    sha256: str
    rows: pl.DataFrame  # LEDGER_ROWS
    reports: pl.DataFrame  # REPORTS
    notices: Sequence[tuple[str | None, int | None, str]]  # sheet, row, message


def add(db: Connection, readings: Iterable[Reading]) -> tuple[pl.Series, list[str]]:
    """Store those that are new. Gives the entries of all, and the hashes of files now read differently."""
    stored = cache(lambda: (ROWS.read(db), TOLD.read(db)))  # needed only for a file that comes again
    following, entries, superseded = next_entry(db), [pl.Series(dtype=pl.Int64)], []
    added: tuple[list[pl.DataFrame], ...] = ([ROWS.schema.to_frame()], [TOLD.schema.to_frame()])
    for reading in {reading.sha256: reading for reading in readings}.values():
        parts = conform(reading.rows, LEDGER_ROWS), conform(reading.reports, REPORTS)
        count = sum(part.height for part in parts)
        sql = "SELECT id, first, count FROM readings WHERE sha256 = ? AND NOT superseded"
        if known := db.execute(sql, (reading.sha256,)).fetchone():
            number, first, length = known
            ends = pl.Series([first, first + length])
            before = (frame[slice(*frame["entry"].search_sorted(ends, "left"))] for frame in stored())
            if all(old.drop(*_NUMBERED).equals(new) for old, new in zip(before, parts, strict=True)):
                entries.append(pl.int_range(first, first + length, eager=True))
                continue
            db.execute("UPDATE readings SET superseded = 1 WHERE id = ?", (number,))
            audit.log(db, "reread", {"sha256": reading.sha256})
            superseded.append(reading.sha256)
        number = db.execute(
            "INSERT INTO readings VALUES (NULL, ?, ?, ?, 0)", (reading.sha256, following, count)
        ).lastrowid
        db.executemany("INSERT INTO notices VALUES (?, ?, ?, ?)", [(number, *one) for one in reading.notices])
        entries.append(pl.int_range(following, following + count, eager=True))
        for part, frames in zip(parts, added, strict=True):
            numbered = pl.int_range(pl.len()) + following
            frames.append(
                part.select(numbered.alias("entry"), pl.lit(number, pl.Int64).alias("reading"), pl.all())
            )
            following += part.height
    for pages, frames in zip((ROWS, TOLD), added, strict=True):
        pages.append(db, pl.concat(frames))
    return pl.concat(entries), superseded


def next_entry(db: Connection) -> int:
    sql = "SELECT first + count FROM readings ORDER BY id DESC LIMIT 1"
    return int((db.execute(sql).fetchone() or (0,))[0])


def standing(db: Connection, pages: Pages) -> pl.DataFrame:
    """The rows or reports that count. `file` ranks files by their hash, which their arrival cannot change."""
    sql = "SELECT id, rank() OVER (ORDER BY sha256) FROM readings WHERE NOT superseded"
    files = fetch(db, sql, (), {"reading": pl.Int64, "file": pl.Int32})
    frame = pages.read(db, columns=[name for name in pages.schema if name != "memo"])
    ranks = pl.col("reading").replace_strict(
        files["reading"], files["file"], default=None, return_dtype=pl.Int32
    )
    return frame.with_columns(file=ranks).drop_nulls("file")


def places(db: Connection, entries: pl.Series) -> pl.DataFrame:
    """entry, PLACES, kind (statement, table or report) and side. A file with two names gives two rows."""
    columns = ["entry", "reading", "sheet", "row"]
    kind = pl.when(pl.col("side").is_null()).then(pl.lit("table")).otherwise(pl.lit("statement"))
    rows = ROWS.read(db, entries, [*columns, "side"]).with_columns(kind=kind)
    reports = TOLD.read(db, entries, columns).with_columns(kind=pl.lit("report"))
    sql = "SELECT r.id, i.path FROM readings r JOIN imports i USING (sha256) ORDER BY i.id"
    paths = fetch(db, sql, (), {"reading": pl.Int64, "file": pl.String})
    found = pl.concat([rows, reports], how="diagonal").join(paths, on="reading", maintain_order="left_right")
    return found.select("entry", *PLACES, "kind", "side")


def notices(db: Connection) -> pl.DataFrame:
    """PLACES and message: what readers said of single files."""
    sql = """
        SELECT (SELECT path FROM imports WHERE sha256 = r.sha256 ORDER BY id), n.sheet, n."row", n.message
        FROM notices n JOIN readings r ON r.id = n.reading WHERE NOT r.superseded ORDER BY n.rowid
    """
    return fetch(db, sql, (), {**PLACES, "message": pl.String})
