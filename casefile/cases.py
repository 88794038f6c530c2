"""Cases: opening and finding them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from sqlite3 import Connection
from unicodedata import normalize

from casefile import audit, case_texts

FIELDS = ("title", "number", "agency", "officer", "status", "summary")
_FIELD = """ifnull((SELECT text FROM case_texts WHERE "case" = c.id AND field = '{}' AND subject = 0
    ORDER BY id DESC LIMIT 1), '')"""


class CaseStatus(StrEnum):
    OPEN = "open"
    REFERRED = "referred"  # to the prosecution (송치)
    SUSPENDED = "suspended"
    CLOSED = "closed"


@dataclass(frozen=True)
class Case:
    id: int
    title: str
    number: str
    agency: str
    officer: str
    status: CaseStatus
    summary: str
    revision: int  # what an edit that starts from here must cite
    opened_by: str
    opened_at: datetime
    changed_at: datetime


def create(db: Connection, fields: Mapping[str, str]) -> int:
    sql = "INSERT INTO cases VALUES (NULL, ?1, ?2, ?2) RETURNING id"
    ((case,),) = db.execute(sql, (audit.current_user(), audit.now())).fetchall()
    given = {"status": CaseStatus.OPEN.value, **fields}
    for field in FIELDS:
        if given.get(field):
            case_texts.write(db, case, field, 0, given[field])
    return int(case)


def get(db: Connection, case: int) -> Case | None:
    return next(iter(_select(db, "c.id = ?", case)), None)


def find(db: Connection, text: str = "") -> list[Case]:
    """By title or case number, however it is spaced or hyphenated."""
    wanted = _key(text)
    if text.strip() and not wanted:
        return []
    return [one for one in _select(db, "true") if wanted in _key(one.title) or wanted in _key(one.number)]


def holding(db: Connection, kind: str, item: str) -> list[Case]:
    latest = 'SELECT max(id) FROM case_steps WHERE item = ? AND kind = ? GROUP BY "case"'
    return _select(db, f'c.id IN (SELECT "case" FROM case_steps WHERE held AND id IN ({latest}))', item, kind)


def _select(db: Connection, where: str, *parameters: object) -> list[Case]:
    """The last changed come first."""
    sql = f"""
        SELECT id, {", ".join(map(_FIELD.format, FIELDS))},
            (SELECT max(id) FROM case_texts WHERE "case" = c.id), opened_by, opened_at, changed_at
        FROM cases c WHERE {where} ORDER BY changed_at DESC, id DESC
    """
    found = []
    for row in map(list, db.execute(sql, parameters)):
        row[5], row[-2:] = CaseStatus(row[5]), map(datetime.fromisoformat, row[-2:])
        found.append(Case(*row))
    return found


def _key(text: str) -> str:
    return re.sub(r"[\s\-‐-—]", "", normalize("NFKC", text).lower())
