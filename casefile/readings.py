"""The rows and reports that were read from each file. They never change, and go only with their import.

Where the same bytes are later read differently, as under a corrected layout, the new reading supersedes
the old one, whose rows stay but no longer count.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from sqlite3 import Connection

import polars as pl

from casefile import audit
from casefile.changes import Change, together
from casefile.pages import Pages
from casefile.tables import AMONG, fetch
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


@dataclass(frozen=True)
class Addition:
    """Readings as they are about to be stored."""

    entries: pl.Series  # of them all, new or not
    reread: list[str]  # the hashes of files that now read differently
    numbers: dict[str, int]  # of the new readings, by hash
    frames: dict[str, pl.DataFrame]  # their ROWS and TOLD, by name
    change: Change


def adding(db: Connection, readings: Iterable[Reading]) -> Addition:
    stored = cache(lambda: (ROWS.read(db), TOLD.read(db)))  # needed only for a file that comes again
    following, entries, reread = next_entry(db), [pl.Series(dtype=pl.Int64)], []
    (latest,) = db.execute(
        "SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = 'readings'"
    ).fetchone()
    numbers: dict[str, int] = {}
    changes: list[Change] = []
    added: tuple[list[pl.DataFrame], ...] = ([ROWS.schema.to_frame()], [TOLD.schema.to_frame()])
    for reading in {reading.sha256: reading for reading in readings}.values():
        parts = conform(reading.rows, LEDGER_ROWS), conform(reading.reports, REPORTS)
        count = sum(part.height for part in parts)
        sql = "SELECT first, count FROM readings WHERE sha256 = ? AND NOT superseded"
        if known := db.execute(sql, (reading.sha256,)).fetchone():
            first, length = known
            ends = pl.Series([first, first + length])
            before = (frame[slice(*frame["entry"].search_sorted(ends, "left"))] for frame in stored())
            if all(old.drop(*_NUMBERED).equals(new) for old, new in zip(before, parts, strict=True)):
                entries.append(pl.int_range(first, first + length, eager=True))
                continue
            reread.append(reading.sha256)
        number = numbers[reading.sha256] = latest + len(numbers) + 1
        changes.append(partial(_record, number, reading.sha256, following, count, reading.notices))
        entries.append(pl.int_range(following, following + count, eager=True))
        for part, frames in zip(parts, added, strict=True):
            numbered = pl.int_range(pl.len()) + following
            frames.append(
                part.select(numbered.alias("entry"), pl.lit(number, pl.Int64).alias("reading"), pl.all())
            )
            following += part.height
    new = {pages.name: pl.concat(frames) for pages, frames in zip((ROWS, TOLD), added, strict=True)}
    changes += [pages.appending(db, new[pages.name]) for pages in (ROWS, TOLD)]
    return Addition(pl.concat(entries), reread, numbers, new, together(*changes))


def _record(number: int, sha256: str, first: int, count: int, said: Sequence[tuple], db: Connection) -> None:
    if db.execute(
        "UPDATE readings SET superseded = 1 WHERE sha256 = ? AND NOT superseded", (sha256,)
    ).rowcount:
        audit.log(db, "reread", {"sha256": sha256})
    db.execute("INSERT INTO readings VALUES (?, ?, ?, ?, 0)", (number, sha256, first, count))
    db.executemany("INSERT INTO notices VALUES (?, ?, ?, ?)", [(number, *one) for one in said])
    db.execute("UPDATE ledger SET entries = ?", (first + count,))


def next_entry(db: Connection) -> int:
    return int(db.execute("SELECT entries FROM ledger").fetchone()[0])


def standing(db: Connection, pages: Pages, addition: Addition | None = None) -> pl.DataFrame:
    """The rows or reports that count. `file` ranks files by their hash, which their arrival cannot change.

    An addition's frame is taken out of it, so that its rows can leave memory with the result.
    """
    numbers = dict(db.execute("SELECT sha256, id FROM readings WHERE NOT superseded"))
    frame = _stored(db, pages)
    if addition:
        numbers |= addition.numbers
        frame = pl.concat([frame, addition.frames.pop(pages.name).select(frame.columns)])
    return _ranked(frame, numbers)


def standing_without(db: Connection, gone: list[int], revived: list[int], pages: Pages) -> pl.DataFrame:
    """As `standing` will be once `removing` is done."""
    sql = f"SELECT sha256, id FROM readings WHERE (NOT superseded OR id IN {AMONG}) AND id NOT IN {AMONG}"
    return _ranked(_stored(db, pages), dict(db.execute(sql, (str(revived), str(gone)))))


def removing(db: Connection, gone: list[int], revived: list[int]) -> Change:
    """Delete these readings with their rows, and let those that they superseded count again."""
    entries, writes = entries_of(db, gone), []
    for pages in (ROWS, TOLD):
        frame = pages.read(db)
        if (goes := frame["entry"].is_in(entries.implode())).any():
            writes.append(pages.writing(frame.filter(~goes), frame["entry"].filter(goes)))

    def delete(db: Connection) -> None:
        among = f"FROM readings WHERE id IN {AMONG}"
        db.execute(f"INSERT INTO shelved_readings SELECT sha256, first, count {among}", (str(gone),))
        db.execute(f"DELETE {among}", (str(gone),))
        db.execute(f"UPDATE readings SET superseded = 0 WHERE id IN {AMONG}", (str(revived),))

    return together(*writes, delete)


def entries_of(db: Connection, numbers: list[int]) -> pl.Series:
    spans = db.execute(f"SELECT first, first + count FROM readings WHERE id IN {AMONG}", (str(numbers),))
    ranges = (pl.int_range(*span, eager=True) for span in spans)
    return pl.concat([pl.Series(dtype=pl.Int64), *ranges]).alias("entry")


def spans(db: Connection) -> pl.DataFrame:
    """sha256, first: where each reading's entries begin, in their order."""
    sql = "SELECT sha256, first FROM readings ORDER BY first"
    return fetch(db, sql, (), {"sha256": pl.String, "first": pl.Int64})


def _stored(db: Connection, pages: Pages) -> pl.DataFrame:
    return pages.read(db, columns=[name for name in pages.schema if name != "memo"])


def _ranked(frame: pl.DataFrame, numbers: dict[str, int]) -> pl.DataFrame:
    ranks = {numbers[sha256]: rank for rank, sha256 in enumerate(sorted(numbers), 1)}
    file = pl.col("reading").replace_strict(ranks, default=None, return_dtype=pl.Int32)
    return frame.with_columns(file=file).drop_nulls("file")


def positions(db: Connection, entries: pl.Series | None = None, more: Sequence[str] = ()) -> pl.DataFrame:
    """entry, reading, sheet, row, kind (statement, table or report), side, and `more` columns of ROWS."""
    columns = ["entry", "reading", "sheet", "row"]
    kind = pl.when(pl.col("side").is_null()).then(pl.lit("table")).otherwise(pl.lit("statement"))
    rows = ROWS.read(db, entries, [*columns, "side", *more]).with_columns(kind=kind)
    reports = TOLD.read(db, entries, columns).with_columns(kind=pl.lit("report"))
    return pl.concat([rows, reports], how="diagonal")


def with_files(db: Connection, found: pl.DataFrame) -> pl.DataFrame:
    """`reading` becomes `file`. A file with two names gives two rows."""
    sql = f"""
        SELECT r.id, i.path FROM readings r JOIN imports i USING (sha256) WHERE r.id IN {AMONG} ORDER BY i.id
    """
    wanted = str(found["reading"].unique().to_list())
    paths = fetch(db, sql, [wanted], {"reading": pl.Int64, "file": pl.String})
    return found.join(paths, on="reading", maintain_order="left_right").drop("reading")


def places(db: Connection, entries: pl.Series) -> pl.DataFrame:
    """entry, PLACES, kind and side."""
    return with_files(db, positions(db, entries)).select("entry", *PLACES, "kind", "side")


def notices(db: Connection) -> pl.DataFrame:
    """PLACES and message: what readers said of single files."""
    sql = """
        SELECT (SELECT path FROM imports WHERE sha256 = r.sha256 ORDER BY id), n.sheet, n."row", n.message
        FROM notices n JOIN readings r ON r.id = n.reading WHERE NOT r.superseded ORDER BY n.rowid
    """
    return fetch(db, sql, (), {**PLACES, "message": pl.String})
