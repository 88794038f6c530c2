"""What a case holds. Adding and removing are steps in a history, so they never conflict and can be undone."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from sqlite3 import Connection

from casefile import audit, case_texts
from casefile.tables import AMONG


class ItemKind(StrEnum):
    CALL = "call"
    REPORT = "report"  # all the payments that one victim reported under one case number
    ACCOUNT = "account"
    TRANSFER = "transfer"
    RING = "ring"
    NOTE = "note"
    VIEW = "view"


Item = tuple[ItemKind, str]


@dataclass(frozen=True)
class Step:
    kind: ItemKind
    item: str
    held: bool
    ring: str | None  # that brought it or took it away
    author: str
    at: datetime


@dataclass(frozen=True)
class CaseNote:
    id: int
    text: str
    happened: datetime | None  # Korean time
    author: str
    at: datetime
    edited_by: str | None
    edited_at: datetime | None


@dataclass(frozen=True)
class SavedView:
    id: int
    title: str
    url: str
    author: str
    at: datetime
    pictured: bool


def history(db: Connection, case: int) -> list[Step]:
    """Oldest first."""
    sql = 'SELECT kind, item, held, ring, author, at FROM case_steps WHERE "case" = ? ORDER BY id'
    return [
        Step(ItemKind(kind), item, bool(held), ring, author, datetime.fromisoformat(at))
        for kind, item, held, ring, author, at in db.execute(sql, (case,))
    ]


def standing(db: Connection, case: int) -> dict[Item, Step]:
    """The latest step of all that it ever held, in the order of their first."""
    return {(step.kind, step.item): step for step in history(db, case)}


def put(db: Connection, case: int, items: Iterable[Item], held: bool, ring: str | None = None) -> int:
    """Add or remove these. Gives how many were not so already."""
    holds = {item for item, step in standing(db, case).items() if step.held}
    moved = [item for item in dict.fromkeys(items) if (item in holds) != held]
    signed = held, ring, audit.current_user(), audit.now()
    rows = [(case, str(kind), item, *signed) for kind, item in moved]
    db.executemany("INSERT INTO case_steps VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows)
    if moved:
        case_texts.changed(db, case, {"added" if held else "removed": len(moved)})
    return len(moved)


def counts(db: Connection, cases: list[int]) -> dict[tuple[int, str], int]:
    """By case and kind."""
    latest = f'SELECT max(id) FROM case_steps WHERE "case" IN {AMONG} GROUP BY "case", kind, item'
    sql = f'SELECT "case", kind, count(*) FROM case_steps WHERE held AND id IN ({latest}) GROUP BY 1, 2'
    return {(case, kind): count for case, kind, count in db.execute(sql, (str(cases),))}


def add_note(db: Connection, case: int, text: str, happened: datetime | None) -> int:
    note = _add(db, case, ItemKind.NOTE, happened=happened and happened.isoformat())
    case_texts.write(db, case, "note", note, text)
    return note


def add_view(db: Connection, case: int, title: str, url: str, image: bytes | None) -> int:
    return _add(db, case, ItemKind.VIEW, title=title, url=url, image=image)


def notes(db: Connection, case: int) -> dict[int, CaseNote]:
    """With those that were removed."""
    versions: dict[int, list[case_texts.Text]] = {}
    for text in case_texts.history(db, case):
        if text.field == "note":
            versions.setdefault(text.subject, []).append(text)
    found = {}
    for note, happened in db.execute('SELECT id, happened FROM case_notes WHERE "case" = ?', (case,)):
        first, last = versions[note][0], versions[note][-1]
        edited = (None, None) if first is last else (last.author, last.at)
        when = happened and datetime.fromisoformat(happened)
        found[note] = CaseNote(note, last.text, when, first.author, first.at, *edited)
    return found


def views(db: Connection, case: int) -> dict[int, SavedView]:
    """With those that were removed."""
    sql = 'SELECT id, title, url, author, at, length(image) FROM case_views WHERE "case" = ?'
    return {
        view: SavedView(view, title, url, author, datetime.fromisoformat(at), bool(size))
        for view, title, url, author, at, size in db.execute(sql, (case,))
    }


def image(db: Connection, case: int, view: int) -> bytes | None:
    sql = 'SELECT image FROM case_views WHERE "case" = ? AND id = ?'
    return (db.execute(sql, (case, view)).fetchone() or (None,))[0]


def _add(db: Connection, case: int, kind: ItemKind, **values: object) -> int:
    columns, marks = ", ".join(values), "?, " * len(values)
    sql = f'INSERT INTO case_{kind}s ({columns}, "case", author, at) VALUES ({marks}?, ?, ?) RETURNING id'
    ((number,),) = db.execute(sql, (*values.values(), case, audit.current_user(), audit.now())).fetchall()
    put(db, case, [(kind, str(number))], True)
    return int(number)
