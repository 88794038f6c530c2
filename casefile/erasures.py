"""What an erasure changes in the casefile beyond an undo, and what it has left to do."""

from collections.abc import Sequence
from sqlite3 import Connection

import polars as pl

from casefile import ledger, shelf
from casefile.erased import ERASED
from casefile.imports import Original
from casefile.tables import AMONG, NUMBERS, fetch, listed

_SOURCES = pl.Schema(
    {"call": pl.String, "name": pl.String, "import": pl.Int64, "path": pl.String, "sha256": pl.String}
    | {"row": pl.Int32}
)


def sources(db: Connection, calls: Sequence[str]) -> pl.DataFrame:
    sql = f"""
        SELECT c.id, c.name, i.id, i.path, i.sha256, s."row"
        FROM sources s JOIN calls c ON c.number = s.call JOIN imports i ON i.id = s.import
        WHERE s.call IN {NUMBERS} ORDER BY i.id, s."row"
    """
    return fetch(db, sql, listed(calls), _SOURCES)


def twins(db: Connection, calls: Sequence[str]) -> set[str]:
    """The calls that the same row of the same bytes gave under another file name."""
    sql = f"""
        SELECT c.id FROM sources s JOIN imports i ON i.id = s.import
        JOIN imports j ON j.sha256 = i.sha256 AND j.id != i.id
        JOIN sources t ON t.import = j.id AND t."row" IS s."row" JOIN calls c ON c.number = t.call
        WHERE s.call IN {NUMBERS}
            AND (SELECT text FROM texts WHERE call = s.call) = (SELECT text FROM texts WHERE call = t.call)
    """
    return {call for (call,) in db.execute(sql, listed(calls))}


def duplicates(db: Connection, calls: Sequence[str]) -> list[str]:
    """The names of other calls that are transcripts of the same recordings, or have the same words."""
    sql = """
        WITH gone AS (SELECT number, id FROM calls WHERE id IN (SELECT value FROM json_each(?)))
        SELECT name FROM calls JOIN texts ON call = number WHERE id NOT IN (SELECT id FROM gone) AND (
            text != '' AND text IN (SELECT text FROM gone JOIN texts ON call = number) OR id IN (
                SELECT b FROM gone JOIN links ON a = gone.id AND kind = 'duplicate'
                UNION SELECT a FROM gone JOIN links ON b = gone.id AND kind = 'duplicate'))
        ORDER BY number
    """
    return [name for (name,) in db.execute(sql, listed(calls))]


def holds_more(db: Connection, sha256: str, calls: Sequence[str]) -> bool:
    """Whether a file has any row of data besides these calls."""
    sql = f"""
        SELECT EXISTS (SELECT 1 FROM readings WHERE sha256 = ?1)
            OR EXISTS (SELECT 1 FROM receipts WHERE sha256 = ?1 AND status = 'read' AND refused)
            OR EXISTS (
                SELECT 1 FROM imports i JOIN sources s ON s.import = i.id
                WHERE i.sha256 = ?1 AND s.call NOT IN {NUMBERS})
    """
    return bool(db.execute(sql, (sha256, *listed(calls))).fetchone()[0])


def files_of(db: Connection, imports: Sequence[int]) -> dict[int, tuple[str, str]]:
    """The path and hash of each of these imports that there is or was."""
    sql = f"SELECT import, path, sha256 FROM receipts WHERE import IN {AMONG} AND sha256 IS NOT NULL"
    sql += f" UNION ALL SELECT id, path, sha256 FROM imports WHERE id IN {AMONG}"
    return {number: (path, sha256) for number, path, sha256 in db.execute(sql, [str(list(imports))] * 2)}


def imports_of(db: Connection, hashes: Sequence[str]) -> list[int]:
    """Every import of these bytes, undone or not."""
    sql = f"SELECT id FROM imports WHERE sha256 IN {AMONG}"
    sql += f" UNION SELECT import FROM receipts WHERE sha256 IN {AMONG} ORDER BY 1"
    return [number for (number,) in db.execute(sql, listed(hashes) * 2)]


def deliveries_of(db: Connection, imports: Sequence[int]) -> dict[int, str | None]:
    """Each with its job."""
    sql = (
        f"SELECT id, job FROM deliveries WHERE id IN (SELECT delivery FROM receipts WHERE import IN {AMONG})"
    )
    return dict(db.execute(sql, (str(list(imports)),)))


def held_with(db: Connection, imports: Sequence[int]) -> dict[int, str]:
    """By receipt, the refused uploads that are held and are one of these files, or a zip around one."""
    sql = f"""
        SELECT h.receipt, h.name FROM holds h, receipts r
        WHERE r.import IN {AMONG} AND (h.sha256 = r.sha256 OR instr(r.path, h.name || '/') = 1)
    """
    return dict(db.execute(sql, (str(list(imports)),)))


def replace_original(db: Connection, old: str, new: Original) -> None:
    for table in ("imports", "receipts"):
        db.execute(f"UPDATE {table} SET sha256 = ?, size = ? WHERE sha256 = ?", (new.sha256, new.size, old))
    for table in ("readings", "shelved_readings"):
        db.execute(f"UPDATE {table} SET sha256 = ? WHERE sha256 = ?", (new.sha256, old))


def release(db: Connection, receipts: Sequence[int]) -> None:
    db.execute(f"DELETE FROM holds WHERE receipt IN {AMONG}", (str(list(receipts)),))


def forget_files(db: Connection, imports: Sequence[int], hashes: Sequence[str]) -> None:
    """Their receipts keep their counts, and lose the name. So does an earlier refusal of the same file."""
    same = f"""
        SELECT id FROM receipts WHERE import IN {AMONG}
            OR import IS NULL AND path IN (SELECT path FROM receipts WHERE import IN {AMONG})
    """
    receipts = (str([number for (number,) in db.execute(same, [str(list(imports))] * 2)]),)
    for table in ("holds", "receipt_lines"):
        db.execute(f"DELETE FROM {table} WHERE receipt IN {AMONG}", receipts)
    sql = f"UPDATE receipts SET path = ?1, cause = iif(cause IS NULL, NULL, ?1) WHERE id IN {AMONG}"
    db.execute(sql, (ERASED, *receipts))
    shelf.discard(db, hashes)


def forget_work_on_calls(db: Connection, calls: Sequence[str]) -> None:
    db.execute(f"DELETE FROM verdicts WHERE call IN {NUMBERS}", listed(calls))
    db.execute(f"DELETE FROM assignments WHERE kind = 'call' AND item IN {AMONG}", listed(calls))


def subjects(db: Connection) -> set[str]:
    """The calls, reports and accounts that there are, of those on which people have decided anything."""
    sql = """
        SELECT id FROM members WHERE id IN (SELECT a FROM decisions UNION SELECT b FROM decisions)
        UNION SELECT thing FROM mentions WHERE kind = 'account' AND thing IN (SELECT account FROM freezes)
    """
    frozen = [account for (account,) in db.execute("SELECT account FROM freezes")]
    found = {subject for (subject,) in db.execute(sql)}
    return found | set(frozen).intersection(ledger.accounts(db)["account"]) if frozen else found


def forget_work_on(db: Connection, gone: set[str]) -> None:
    """`gone` were among the `subjects`."""
    db.execute(f"DELETE FROM decisions WHERE a IN {AMONG} OR b IN {AMONG}", listed(gone) * 2)
    db.execute(f"DELETE FROM freezes WHERE account IN {AMONG}", listed(gone))


def begin(db: Connection) -> None:
    """Every graph will be filled from empty, so none needs the list of the accounts that are gone."""
    db.execute("INSERT INTO erasures VALUES (NULL, 0)")
    db.execute("DELETE FROM purged_graphs")
    ledger.forget_removed(db)


def unfinished(db: Connection) -> bool:
    return bool(db.execute("SELECT EXISTS (SELECT 1 FROM erasures WHERE NOT finished)").fetchone()[0])


def finish(db: Connection) -> None:
    db.execute("UPDATE erasures SET finished = 1")


def may_hold_erased(db: Connection, graph: str) -> bool:
    sql = "SELECT EXISTS (SELECT 1 FROM erasures) AND ? NOT IN (SELECT id FROM purged_graphs)"
    return bool(db.execute(sql, (graph,)).fetchone()[0])


def note_purged(db: Connection, graph: str) -> None:
    db.execute("REPLACE INTO purged_graphs VALUES (?)", (graph,))
