"""People's work on what an undo removes: counted first, kept aside, and brought back with its subject.

Whatever names a call by its id needs no moving, since the same call gets the same id. Verdicts name it by
number, so they are shelved, and a trigger returns them. Work on a transfer names an entry, which a new
reading of the same bytes gives another number.
"""

from collections.abc import Mapping, Sequence
from sqlite3 import Connection

import polars as pl

from casefile import ledger, readings
from casefile.tables import AMONG, NUMBERS, listed

# Each table of work on transfers: its column that holds the entry, and which of its rows those are.
_ON_TRANSFERS = {
    "transfer_verdicts": ("transfer", "true"),
    "assignments": ("item", "kind = 'transfer'"),
    "case_steps": ("item", "kind = 'transfer'"),
    "case_texts": ("subject", "field IN ('place', 'deceit')"),
}
_PICTURES = f"""
    case_views v WHERE length(image) AND (EXISTS (SELECT 1 FROM json_each(?) WHERE instr(v.url, value))
        OR "case" IN (SELECT "case" FROM case_steps WHERE kind = 'call' AND item IN {AMONG}))
"""


def count(db: Connection, calls: Sequence[str], entries: pl.Series) -> dict[str, int]:
    """The pieces of work on these calls and entries, by kind, where there are any."""
    ids, ends = listed(calls), listed([*calls, *_reports(db, entries)])

    def rows(sql: str, *parameters: str) -> int:
        return int(db.execute(f"SELECT count(*) FROM {sql}", parameters).fetchone()[0])

    def on_transfers(table: str) -> int:
        return int(_entries(db, table).is_in(entries.implode()).sum())

    found = {
        "verdicts": rows(f"verdicts WHERE call IN {NUMBERS}", *ids) + on_transfers("transfer_verdicts"),
        "assignments": rows(f"assignments WHERE kind = 'call' AND item IN {AMONG}", *ids)
        + on_transfers("assignments"),
        "decisions": rows(f"decisions WHERE a IN {AMONG} OR b IN {AMONG}", *ends, *ends),
        "freezes": _freezes(db, entries),
        "cases": rows(f"case_steps WHERE held AND kind != 'transfer' AND item IN {AMONG}", *ends)
        + on_transfers("case_steps")
        + on_transfers("case_texts"),
        # A trigger deletes these, since they may show a call's words.
        "pictures": rows(_PICTURES, *ids, *ids),
    }
    return {kind: number for kind, number in found.items() if number}


def put_verdicts(db: Connection, calls: Sequence[str]) -> None:
    sql = f"""
        INSERT INTO shelved_verdicts SELECT v.id, c.id, v.verdict, v.note, v.author, v.at
        FROM verdicts v JOIN calls c ON c.number = v.call WHERE c.id IN {AMONG}
    """
    db.execute(sql, listed(calls))
    db.execute(f"DELETE FROM verdicts WHERE call IN {NUMBERS}", listed(calls))


def hand_on(db: Connection, heirs: pl.DataFrame) -> None:
    """Work on a transfer that stays moves from an entry that goes to its `heir`."""
    for table in _ON_TRANSFERS:
        _move(db, table, dict(heirs.filter(pl.col("entry").is_in(_entries(db, table).implode())).iter_rows()))


def bring_back(db: Connection) -> None:
    """Wherever the bytes of an undone reading have been read again, into as many entries."""
    sql = """
        SELECT s.first, r.first, count FROM shelved_readings s JOIN readings r USING (sha256, count)
        WHERE NOT r.superseded
    """
    for old, first, count in db.execute(sql).fetchall():
        db.execute("DELETE FROM shelved_readings WHERE first = ?", (old,))
        for table in _ON_TRANSFERS:
            _move(db, table, {e: e - old + first for e in _entries(db, table) if old <= e < old + count})


def discard(db: Connection, hashes: Sequence[str]) -> None:
    """The work on the transfers of these files' undone readings goes for good."""
    sql = f"DELETE FROM shelved_readings WHERE sha256 IN {AMONG} RETURNING first, first + count - 1"
    spans = db.execute(sql, listed(hashes)).fetchall()
    for table, (column, which) in _ON_TRANSFERS.items():
        sql = f"DELETE FROM {table} WHERE {which} AND CAST({column} AS INTEGER) BETWEEN ? AND ?"
        db.executemany(sql, spans)


def _entries(db: Connection, table: str) -> pl.Series:
    column, which = _ON_TRANSFERS[table]
    rows = db.execute(f"SELECT CAST({column} AS INTEGER) FROM {table} WHERE {which}")
    return pl.Series([entry for (entry,) in rows], dtype=pl.Int64)


def _move(db: Connection, table: str, moves: Mapping[int, int]) -> None:
    """These tables refuse an update. A row keeps its id, and so its place in the history."""
    column, which = _ON_TRANSFERS[table]
    sql = f"DELETE FROM {table} WHERE {which} AND CAST({column} AS INTEGER) IN {AMONG} RETURNING *"
    taken = db.execute(sql, (str(list(moves)),))
    names = [described[0] for described in taken.description]
    for row in [dict(zip(names, values, strict=True)) for values in taken.fetchall()]:
        row[column] = moves[int(row[column])]
        db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", list(row.values()))


def _reports(db: Connection, entries: pl.Series) -> list[str]:
    """The members that these entries may be: a report's member is named by its case or by its transfer."""
    told = readings.TOLD.read(db, entries, ["entry", "case_number"])
    names = told.select(pl.coalesce("case_number", pl.format("report {}", "entry"))).to_series()
    sql = f"SELECT id FROM members WHERE call IS NULL AND name IN {AMONG}"
    return [member for (member,) in db.execute(sql, listed(names))]


def _freezes(db: Connection, entries: pl.Series) -> int:
    """Steps on accounts that only these entries' transfers touch."""
    frozen = pl.Series([account for (account,) in db.execute("SELECT account FROM freezes")], dtype=pl.String)
    if frozen.is_empty() or entries.is_empty():
        return 0
    ends = ledger.load(db).transfers.unpivot(["from_account", "to_account"], index="transfer")
    lost = ends.group_by("value").agg(lost=pl.col("transfer").is_in(entries.implode()).all()).filter("lost")
    return int(frozen.is_in(lost["value"].implode()).sum())
