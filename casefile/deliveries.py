"""The history of imports: deliveries, the receipt of each file, and its refused rows."""

import json
import re
from collections.abc import Sequence
from itertools import takewhile
from sqlite3 import Connection
from typing import Any

import polars as pl

from casefile import imports
from casefile.tables import AMONG, fetch
from records.frames import Status

_SUMS = ("read", "stored", "duplicates", "refused", "calls", "transfers", "flagged_transfers")
_TEXT, _NUMBER = pl.String(), pl.Int64()
DELIVERIES = pl.Schema(
    {
        "delivery": _NUMBER,
        "way": _TEXT,
        "author": _TEXT,
        "at": _TEXT,
        "finished": pl.Boolean(),
        "title": _TEXT,
    }
    | dict.fromkeys(("files", "files_read", "files_refused", "files_skipped", "files_undone"), _NUMBER)
    | dict.fromkeys(("files_held", "undoable", *_SUMS), _NUMBER)
)
RECEIPTS = pl.Schema(
    dict.fromkeys(("import", "delivery"), _NUMBER)
    | dict.fromkeys(("path", "status", "form", "holds"), _TEXT)
    | dict.fromkeys(("read", "stored", "duplicates", "refused", "passed_over", "notices"), _NUMBER)
    | dict.fromkeys(("cause", "needs", "author", "at", "sha256"), _TEXT)
    | {"size": _NUMBER, "undone_by": _TEXT, "undone_at": _TEXT, "receipt": _NUMBER}
)
LINES = pl.Schema(
    {"path": _TEXT, "kind": _TEXT, "sheet": _TEXT, "row": _NUMBER, "rows": _NUMBER, "cause": _TEXT}
)
_OF_DELIVERY = "(SELECT import FROM receipts WHERE delivery = ?1 AND status = 'read')"


def count(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM deliveries").fetchone()[0])


def listing(db: Connection, limit: int = -1, offset: int = 0, only: int | None = None) -> pl.DataFrame:
    """DELIVERIES, newest first. The sums leave out what was undone."""
    files = ", ".join(f"total(r.status = '{one}')" for one in ("read", "refused", "skipped", "undone"))
    sums = ", ".join(f"total(r.{name} * (r.status = 'read'))" for name in _SUMS)
    sql = f"""
        SELECT d.id, d.way, d.author, d.at, d.finished,
            iif(count(r.id), json_array(min(r.path), max(r.path)), '[]'),
            count(r.id), {files}, count(h.receipt), total(r.first AND r.status = 'read'), {sums}
        FROM (SELECT * FROM deliveries WHERE ifnull(id = ?3, true) ORDER BY id DESC LIMIT ?1 OFFSET ?2) d
        LEFT JOIN receipts r ON r.delivery = d.id LEFT JOIN holds h ON h.receipt = r.id
        GROUP BY d.id ORDER BY d.id DESC
    """
    totals = dict.fromkeys(list(DELIVERIES)[6:], pl.Float64())
    found = fetch(db, sql, (limit, offset, only), DELIVERIES | totals).cast(DELIVERIES)
    return found.with_columns(
        title=pl.Series([title(json.loads(ends)) for ends in found["title"]], dtype=_TEXT)
    )


def title(paths: Sequence[str]) -> str:
    """The name of the one file, or of the folder or zip that holds them all, or else of the first."""
    parts = [re.split(r"[/\\]", path) for path in paths] or [[""]]
    shared = [same[0] for same in takewhile(lambda same: len(set(same)) == 1, zip(*parts, strict=False))]
    return "".join(shared[-1:]) or parts[0][-1]


def of_job(db: Connection, job: str) -> int | None:
    return (db.execute("SELECT id FROM deliveries WHERE job = ?", (job,)).fetchone() or (None,))[0]


def first_with(db: Connection, number: int) -> int | None:
    """The delivery that brought this import."""
    return db.execute("SELECT min(delivery) FROM receipts WHERE import = ?", (number,)).fetchone()[0]


def finished_by(db: Connection, job: str) -> bool:
    return db.execute("SELECT 1 FROM deliveries WHERE job = ? AND finished", (job,)).fetchone() is not None


def receipts(db: Connection, delivery: int | None = None, limit: int = -1, offset: int = 0) -> pl.DataFrame:
    """RECEIPTS: all in the order received, or one delivery's with those that need a look first."""
    if delivery is None:
        return _receipts(db, "true ORDER BY r.id", ())
    order = "h.needs IS NULL, r.status != 'refused', r.status != 'read', ifnull(r.refused, 0) = 0, r.id"
    return _receipts(db, f"r.delivery = ? ORDER BY {order} LIMIT ? OFFSET ?", (delivery, limit, offset))


def receipt(db: Connection, number: int) -> dict[str, Any] | None:
    return next(_receipts(db, "r.id = ?", (number,)).iter_rows(named=True), None)


def _receipts(db: Connection, rest: str, parameters: Sequence[object]) -> pl.DataFrame:
    sql = f"""
        SELECT r.import, r.delivery, r.path, r.status, r.form, r.holds, r.read, r.stored, r.duplicates,
            r.refused, r.passed_over,
            (SELECT ifnull(sum("rows"), 0) FROM receipt_lines WHERE receipt = r.id AND kind = 'notice'),
            r.cause, h.needs, iif(r.first, ifnull(i.author, d.author), d.author),
            iif(r.first, ifnull(i.at, d.at), d.at), r.sha256, r.size, r.undone_by, r.undone_at, r.id
        FROM receipts r JOIN deliveries d ON d.id = r.delivery
        LEFT JOIN holds h ON h.receipt = r.id LEFT JOIN imports i ON i.id = r.import WHERE {rest}
    """
    return imports.as_shown(db, fetch(db, sql, parameters, RECEIPTS))


def lines(db: Connection, numbers: Sequence[int]) -> pl.DataFrame:
    """LINES of these receipts: why a whole file was not read, then refused rows, then notices."""
    sql = f"""
        SELECT path, kind, sheet, "row", "rows", cause FROM (
            SELECT r.id, r.path, l.kind, l.sheet, l."row", l."rows", l.cause, l.rowid AS place
            FROM receipt_lines l JOIN receipts r ON r.id = l.receipt WHERE r.id IN {AMONG}
            UNION ALL SELECT id, path, status, NULL, NULL, NULL, cause, 0 FROM receipts
            WHERE id IN {AMONG} AND cause IS NOT NULL
        ) ORDER BY id, place
    """
    return fetch(db, sql, [str(list(numbers))] * 2, LINES)


def holds(db: Connection, delivery: int, needs: str) -> list[dict[str, Any]]:
    """receipt, path and the fields of a Hold, for each file of the delivery that waits for this."""
    found = db.execute(
        "SELECT h.*, r.path FROM holds h JOIN receipts r ON r.id = h.receipt "
        "WHERE r.delivery = ? AND h.needs = ? ORDER BY r.id",
        (delivery, needs),
    )
    names = [column[0] for column in found.description]
    return [dict(zip(names, row, strict=True)) for row in found]


def begun_in(db: Connection, delivery: int) -> list[int]:
    """The standing imports that this delivery was the first to bring."""
    sql = "SELECT import FROM receipts WHERE delivery = ? AND first AND status = 'read'"
    return [number for (number,) in db.execute(sql, (delivery,))]


def flagged_calls(db: Connection, delivery: int, most: int) -> tuple[pl.DataFrame, int]:
    """id, name, score, scam_type and ring of the highest flagged calls in its files, and the count of all."""
    flagged = f"""
        FROM scores s WHERE s.status = '{Status.FLAGGED}'
            AND EXISTS (SELECT 1 FROM sources WHERE call = s.call AND +import IN {_OF_DELIVERY})
    """
    sql = f"""
        SELECT c.id, c.name, f.score, f.scam_type, 'R' || m.ring
        FROM (SELECT s.call, s.score, s.scam_type {flagged} ORDER BY s.score DESC LIMIT ?2) f
        JOIN calls c ON c.number = f.call LEFT JOIN members m ON m.call = f.call ORDER BY f.score DESC
    """
    schema = {"id": _TEXT, "name": _TEXT, "score": pl.Float64, "scam_type": _TEXT, "ring": _TEXT}
    (count,) = db.execute(f"SELECT count(*) {flagged}", (delivery,)).fetchone()
    return fetch(db, sql, (delivery, most), schema), count


def first_call(db: Connection, delivery: int) -> str | None:
    sql = f"SELECT id FROM sources JOIN calls ON number = call WHERE import IN {_OF_DELIVERY} LIMIT 1"
    return (db.execute(sql, (delivery,)).fetchone() or (None,))[0]
