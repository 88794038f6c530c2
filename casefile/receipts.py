"""Recording what became of each file of a delivery. The caller holds the workspace's lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from sqlite3 import Connection

from casefile import audit, imports, readings
from casefile.tables import AMONG


class Way(StrEnum):
    COMMAND = "command"
    UPLOAD = "upload"
    TRANSCRIPT = "transcript"
    REPORT = "report"


class Outcome(StrEnum):
    READ = "read"
    REFUSED = "refused"
    SKIPPED = "skipped"
    UNDONE = "undone"


@dataclass(frozen=True)
class Delivery:
    id: int
    finished: bool
    last_call: int
    next_entry: int


@dataclass(frozen=True)
class Hold:
    sha256: str
    name: str
    needs: str
    locked: bool
    preview: str | None


@dataclass
class Counts:
    read: int = 0
    stored: int = 0
    duplicates: int = 0
    refused: int = 0
    passed_over: int = 0
    calls: int = 0
    transfers: int = 0
    flagged_transfers: int = 0


@dataclass
class Receipt:
    path: str
    status: Outcome
    cause: str | None = None
    original: imports.Original | None = None
    form: str | None = None
    holds: str | None = None
    counts: Counts | None = None
    # kind, sheet, row, rows, cause
    lines: list[tuple[str, str | None, int | None, int, str]] = field(default_factory=list)
    hold: Hold | None = None


_COUNTS = [one.name for one in fields(Counts)]


def begin(db: Connection, way: Way, job: str | None = None, again: int | None = None) -> Delivery:
    """A job that has begun before goes on with the same delivery. `again` opens an earlier one."""
    columns = "id, finished, last_call, next_entry"
    found = db.execute(f"SELECT {columns} FROM deliveries WHERE job = ?", (job,)).fetchone()
    if found is None:
        (last_call,) = db.execute("SELECT ifnull(max(number), 0) FROM calls").fetchone()
        sql = f"""
            INSERT INTO deliveries VALUES (?, ?, ?, ?, ?, 0, ?, ?) ON CONFLICT (id) DO UPDATE SET
                job = excluded.job, finished = 0,
                last_call = excluded.last_call, next_entry = excluded.next_entry
            RETURNING {columns}
        """
        row = (again, str(way), audit.current_user(), audit.now(), job, last_call, readings.next_entry(db))
        found = db.execute(sql, row).fetchone()
    return Delivery(found[0], bool(found[1]), *found[2:])


def stored_so_far(db: Connection, delivery: Delivery) -> set[str]:
    """The calls that this run had added before it was cut short."""
    sql = """
        SELECT c.id FROM calls c WHERE c.number > ? AND EXISTS (
            SELECT 1 FROM sources s JOIN receipts r USING (import) WHERE s.call = c.number AND r.delivery = ?)
    """
    return {call for (call,) in db.execute(sql, (delivery.last_call, delivery.id))}


def finish(
    db: Connection, delivery: Delivery, found: Sequence[Receipt], replaced: Sequence[int] = ()
) -> None:
    """`replaced` are the receipts of the files that this run tried again."""
    numbers = [one.original and imports.record(db, one.original) for one in found]
    sql = f"DELETE FROM receipts WHERE delivery = ? AND read IS NULL AND import IN {AMONG} RETURNING import"
    begun = {
        number for (number,) in db.execute(sql, (delivery.id, str([n for n in numbers if n]))).fetchall()
    }
    db.execute(f"DELETE FROM receipts WHERE id IN {AMONG}", (str(list(replaced)),))
    standing = dict(db.execute("SELECT sha256, id FROM readings WHERE NOT superseded"))
    for one, number in zip(found, numbers, strict=True):
        sha256, size = (one.original.sha256, one.original.size) if one.original else (None, None)
        row = {
            "delivery": delivery.id,
            "path": one.path,
            "status": str(one.status),
            "cause": one.cause,
            "import": number,
            "first": number in begun,
            "reading": standing.get(sha256),
            "sha256": sha256,
            "size": size,
            "form": one.form,
            "holds": one.holds,
        } | {name: getattr(one.counts, name, None) for name in _COUNTS}
        begun.discard(number)
        sql = f"INSERT INTO receipts ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        receipt = db.execute(sql, list(row.values())).lastrowid
        db.executemany(
            "INSERT INTO receipt_lines VALUES (?, ?, ?, ?, ?, ?)", [(receipt, *x) for x in one.lines]
        )
        if one.hold:
            db.execute("INSERT INTO holds VALUES (?, ?, ?, ?, ?, ?)", (receipt, *vars(one.hold).values()))
    db.execute("UPDATE deliveries SET finished = 1 WHERE id = ?", (delivery.id,))


def give_up(db: Connection, receipt: int) -> None:
    """The file stays refused, and its bytes are no longer held. This alone needs no lock."""
    if db.execute("DELETE FROM holds WHERE receipt = ?", (receipt,)).rowcount:
        audit.log(db, "discard", {"receipt": receipt})
