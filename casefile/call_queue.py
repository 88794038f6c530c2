"""Which calls the queue shows, and in what order.

Each filter and order is one pass over an index, and they are joined in memory. So the last page costs what
the first does, and no mixture of filters is much dearer than another.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from sqlite3 import Connection

import numpy as np

from casefile import rings
from casefile.phrases import Numbers
from records.frames import Status

NONE = "-"  # no verdict, nobody, or no ring
RAISED, ALL = "raised", "all"

# From the highest value, and then those with none.
_ORDERS = {
    "score": ("SELECT call FROM scores WHERE score IS NOT NULL ORDER BY score DESC, call", True),
    "at": ("SELECT number AS call FROM calls WHERE at IS NOT NULL ORDER BY at DESC, number DESC", True),
    "name": ("SELECT number AS call FROM calls ORDER BY name, number", False),
}
_JUDGED = "SELECT call FROM verdicts WHERE id IN (SELECT max(id) FROM verdicts GROUP BY call)"
_ASSIGNED = """
    SELECT number AS call FROM assignments a CROSS JOIN calls c ON c.id = item
    WHERE a.id IN (SELECT max(id) FROM assignments WHERE kind = 'call' GROUP BY item)
"""


@dataclass(frozen=True)
class Wanted:
    status: str = ALL  # a Status, RAISED or ALL
    verdict: str | None = None
    assignee: str = ""
    scam_type: str | None = None
    ring: str = ""
    since: date | None = None
    until: date | None = None  # that day included
    sort: str = "score"
    descending: bool = True


def select(db: Connection, wanted: Wanted) -> tuple[Numbers, dict[str, int]]:
    """The calls' numbers in order, and how many of each status pass the other filters."""
    size = db.execute("SELECT ifnull(max(number), 0) + 1 FROM calls").fetchone()[0]

    def marked(numbers: Numbers) -> np.ndarray:
        marks = np.zeros(size, bool)
        marks[numbers] = True
        return marks

    passing = np.ones(size, bool)
    for numbers, inside in _filters(db, wanted):
        passing &= marked(numbers) == inside
    sql = "SELECT call FROM scores WHERE status = ?"
    tabs = {status.value: passing & marked(numbers_of(db, sql, status.value)) for status in Status}
    tabs[ALL] = np.any(list(tabs.values()), axis=0)
    tabs[RAISED] = tabs[ALL] & marked(numbers_of(db, "SELECT call FROM members WHERE raised IS NOT NULL"))
    sql, descending = _ORDERS[wanted.sort]
    order = numbers_of(db, sql)[:: 1 if descending == wanted.descending else -1]
    shown = tabs[wanted.status]
    without_a_value = np.flatnonzero(shown & ~marked(order))
    counts = {tab: int(marks.sum()) for tab, marks in tabs.items()}
    return np.concatenate([order[shown[order]], without_a_value]), counts


def numbers_of(db: Connection, sql: str, *parameters: object) -> Numbers:
    """A query's `call` column without its nulls. As one text it comes several times as fast as in rows."""
    return parsed(*db.execute(f"SELECT group_concat(call) FROM ({sql})", parameters).fetchone())


def parsed(concatenated: str | None) -> Numbers:
    return np.fromstring(concatenated or "", np.int64, sep=",")


def _filters(db: Connection, wanted: Wanted) -> Iterator[tuple[Numbers, bool]]:
    """Sets of calls, and whether those inside each pass or those outside."""
    if wanted.verdict == NONE:
        yield numbers_of(db, "SELECT call FROM verdicts"), False
    elif wanted.verdict:
        yield numbers_of(db, f"{_JUDGED} AND verdict = ?", wanted.verdict), True
    if wanted.assignee == NONE:
        yield numbers_of(db, f"{_ASSIGNED} AND assignee != ''"), False
    elif wanted.assignee:
        yield numbers_of(db, f"{_ASSIGNED} AND assignee = ?", wanted.assignee), True
    if wanted.scam_type:
        yield numbers_of(db, "SELECT call FROM scores WHERE scam_type = ?", wanted.scam_type), True
    if wanted.ring == NONE:
        yield numbers_of(db, "SELECT call FROM members WHERE ring IS NOT NULL"), False
    elif wanted.ring:
        yield (
            numbers_of(db, "SELECT call FROM members WHERE ring = ?", rings.number_of(db, wanted.ring)),
            True,
        )
    if wanted.since or wanted.until:
        days = str(wanted.since or date.min), f"{wanted.until or date.max}T24"
        yield numbers_of(db, "SELECT number AS call FROM calls WHERE at >= ? AND at < ?", *days), True
