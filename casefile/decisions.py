"""An investigator's decision on a link. A later one supersedes it, and both are kept."""

from collections import defaultdict
from collections.abc import Sequence
from sqlite3 import Connection

import polars as pl

from casefile import audit
from casefile.tables import AMONG, fetch, listed
from casefile.verdicts import signed
from records.errors import RingtraceError
from records.links import Decision, Kind, Mention

_STANDING = "SELECT * FROM decisions WHERE id IN (SELECT max(id) FROM decisions GROUP BY link)"
_HISTORY = ("link", "decision", "note", "author", "at")


def record(db: Connection, links: Sequence[str], decision: str | None, note: str, author: str) -> None:
    """None undoes a decision, and leaves the link to its strength."""
    if decision not in (*Decision, None):
        raise RingtraceError(f"A link is {' or '.join(Decision)}, not {decision!r}.")
    note, author = signed(note, author)
    sql = """
        INSERT INTO decisions SELECT NULL, id, a, b, kind, ?, ?, ?, ?, (SELECT max(number) FROM members)
        FROM links WHERE id = ?
    """
    decided = standing(db)
    for link in dict.fromkeys(links):
        if decision is None and link not in decided:
            raise RingtraceError(f"No decision stands on a link with the id {link!r}, so none is undone.")
        added = db.execute(sql, (decision and str(decision), note, author, audit.now(), link))
        if not added.rowcount:
            raise RingtraceError(f"No link has the id {link!r}. `ringtrace export links` lists the ids.")
        audit.log(db, "decision", {"id": added.lastrowid, "link": link, "decision": decision})


def standing(db: Connection) -> dict[str, str]:
    """By link."""
    return dict(db.execute(f"SELECT link, decision FROM ({_STANDING}) WHERE decision IS NOT NULL"))


def rejections(db: Connection) -> dict[str, dict[tuple[str, str], int]]:
    """By kind and pair, the last member that had arrived."""
    found: dict[str, dict[tuple[str, str], int]] = defaultdict(dict)
    sql = f"SELECT kind, a, b, members FROM ({_STANDING}) WHERE decision = ?"
    for kind, a, b, members in db.execute(sql, (Decision.REJECTED.value,)):
        found[kind][a, b] = members
    return found


def rejected_money(db: Connection) -> list[tuple[str, str, str, str]]:
    """The ends of each rejected money link, and an account that each of them names."""
    sql = f"""
        SELECT DISTINCT d.a, d.b, one.thing, other.thing FROM ({_STANDING}) d
        JOIN mentions one ON one.member = d.a AND +one.kind = ?1
        JOIN mentions other ON other.member = d.b AND +other.kind = ?1
        WHERE d.kind = ?2 AND d.decision = ?3 ORDER BY 1, 2, 3, 4
    """
    return db.execute(sql, (Mention.ACCOUNT.value, Kind.MONEY.value, Decision.REJECTED.value)).fetchall()


def history(db: Connection, links: Sequence[str]) -> pl.DataFrame:
    """Newest first. An undoing has a null decision."""
    sql = f"SELECT {', '.join(_HISTORY)} FROM decisions WHERE link IN {AMONG} ORDER BY id DESC"
    return fetch(db, sql, listed(links), dict.fromkeys(_HISTORY, pl.String))
