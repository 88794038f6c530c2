"""Calls and reports as members of rings: how far each is suspected, and which graph holds its ties."""

import json
from collections.abc import Iterable, Sequence
from sqlite3 import Connection

import polars as pl

from casefile.tables import AMONG, NUMBERS, fetch, insert, listed
from casefile.verdicts import Verdict
from records.frames import Status
from records.grounds import Level
from records.links import MEMBERS

RING = "'R' || m.ring"
_LEVEL = f"""
    CASE coalesce(
        nullif((SELECT verdict FROM verdicts WHERE call = s.call ORDER BY id DESC LIMIT 1),
            '{Verdict.INCONCLUSIVE}'), s.status)
    WHEN '{Verdict.CONFIRMED}' THEN {Level.SUSPECT} WHEN '{Status.FLAGGED}' THEN {Level.SUSPECT}
    WHEN '{Status.UNCERTAIN}' THEN {Level.UNCERTAIN} ELSE {Level.CLEAR} END
"""
_SCORED = f"FROM members m CROSS JOIN scores s USING (call) WHERE m.id IN {AMONG} AND s.model IS NOT NULL"


def enrol(db: Connection, calls: Sequence[str]) -> None:
    """These calls are new, or their mentions are, so they are linked afresh once they are scored."""
    sql = f"""
        INSERT INTO members (id, call, name, at) SELECT id, number, name, at FROM calls
        WHERE id IN {AMONG} ORDER BY number ON CONFLICT DO UPDATE SET level = NULL
    """
    db.execute(sql, listed(calls))
    touch(db, calls)


def stale(db: Connection) -> list[str]:
    """Calls with a score or verdict that has not been linked."""
    sql = "SELECT id FROM stale_calls JOIN calls ON number = call ORDER BY call"
    return [call for (call,) in db.execute(sql)]


def misgraded(db: Connection, calls: Iterable[str]) -> list[str]:
    """Those whose level `regrade` would change."""
    sql = f"SELECT m.id {_SCORED} AND m.level IS NOT {_LEVEL}"
    return [call for (call,) in db.execute(sql, listed(calls))]


def doubted(db: Connection, calls: list[int]) -> list[int]:
    """By number, those under some suspicion by their score and verdict, even if these are not yet linked."""
    sql = f"SELECT call FROM scores s WHERE call IN {AMONG} AND {_LEVEL} > {Level.CLEAR}"
    return [call for (call,) in db.execute(sql, (json.dumps(calls),))]


def regrade(db: Connection, calls: Iterable[str]) -> None:
    """Bring these calls' levels up to date."""
    among = listed(calls)
    sql = f"""
        UPDATE members SET level = due FROM (SELECT m.number AS member, {_LEVEL} AS due {_SCORED})
        WHERE number = member AND level IS NOT due
    """
    db.execute(sql, among)
    db.execute(f"DELETE FROM stale_calls WHERE call IN {NUMBERS}", among)


def levels(db: Connection, members: Iterable[str]) -> dict[str, int]:
    sql = f"SELECT id, ifnull(level, {Level.CLEAR}) FROM members WHERE id IN {AMONG}"
    return dict(db.execute(sql, listed(members)))


def reports(db: Connection) -> pl.DataFrame:
    """MEMBERS, without the ring."""
    schema = {name: dtype for name, dtype in MEMBERS.items() if name != "ring"}
    return fetch(db, "SELECT id, name, at, amount FROM members WHERE call IS NULL", (), schema)


def save_reports(db: Connection, changed: pl.DataFrame, gone: Iterable[str]) -> None:
    db.execute(f"DELETE FROM members WHERE id IN {AMONG}", listed(gone))
    updates = "ON CONFLICT DO UPDATE SET at = excluded.at, amount = excluded.amount"
    insert(db, "members", changed.rename({"member": "id"}).with_columns(level=Level.SUSPECT.value), updates)
    touch(db, changed["member"])
    sql = f"REPLACE INTO stale_rings SELECT ring FROM members WHERE id IN {AMONG} AND ring IS NOT NULL"
    db.execute(sql, listed(changed["member"]))


def load(db: Connection, members: Iterable[str]) -> pl.DataFrame:
    sql = f"SELECT id, name, {RING}, at, amount FROM members m WHERE id IN {AMONG} ORDER BY number"
    return fetch(db, sql, listed(members), MEMBERS)


def touch(db: Connection, members: Iterable[str]) -> None:
    """No graph holds these members' ties as they now stand."""
    db.execute(f"UPDATE members SET graph = NULL, changes = changes + 1 WHERE id IN {AMONG}", listed(members))


def missing_from(db: Connection, graph: str, most: int) -> dict[str, int]:
    """Each with its count of changes, for `mark`. A call that the graph lacks has to wait for it."""
    sql = """
        SELECT m.id, m.changes FROM members m LEFT JOIN calls c ON c.number = m.call
        WHERE (m.graph IS NULL OR m.graph < ?1 OR m.graph > ?1) AND (m.call IS NULL OR c.graph = ?1) LIMIT ?2
    """
    return dict(db.execute(sql, (graph, most)))


def mark(db: Connection, written: dict[str, int], graph: str) -> None:
    """A decision needs no lock, so a member may have changed again since it was read."""
    rows = ((graph, member, changes) for member, changes in written.items())
    db.executemany("UPDATE members SET graph = ? WHERE id = ? AND changes = ?", rows)


def gone(db: Connection) -> list[str]:
    return [member for (member,) in db.execute("SELECT id FROM stale_members")]


def forget(db: Connection, members: Iterable[str]) -> None:
    db.execute(f"DELETE FROM stale_members WHERE id IN {AMONG}", listed(members))


def unlinked(db: Connection) -> bool:
    """Whether anything is left to be worked out again."""
    queues = " OR ".join(
        f"EXISTS (SELECT 1 FROM stale_{name})" for name in ("calls", "things", "pairs", "rings")
    )
    sql = f"SELECT {queues} OR (SELECT revision FROM linking) != (SELECT revision FROM ledger)"
    return bool(db.execute(sql).fetchone()[0])
