"""What people type into a case. A text is superseded and never changed, so a stale edit can be merged."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection

from casefile import audit
from casefile.merging import merged
from casefile.verdicts import LONGEST_NOTE
from records.errors import RingtraceError

_BY_LINE = ("summary", "note")
TOO_LONG = "With the other person's changes the text is too long. Shorten yours and save again."


@dataclass(frozen=True)
class Text:
    revision: int
    field: str
    subject: int
    text: str
    author: str
    at: datetime


@dataclass(frozen=True)
class Conflict:
    """Someone changed what was being edited, in a way that cannot be merged. Theirs still stands."""

    field: str
    theirs: str
    yours: str
    author: str
    at: datetime


def history(db: Connection, case: int) -> list[Text]:
    """Oldest first."""
    sql = 'SELECT id, field, subject, text, author, at FROM case_texts WHERE "case" = ? ORDER BY id'
    return [_text(*row) for row in db.execute(sql, (case,))]


def standing(db: Connection, case: int) -> dict[tuple[str, int], Text]:
    """By field and subject."""
    return {(text.field, text.subject): text for text in history(db, case)}


def write(db: Connection, case: int, field: str, subject: int, text: str) -> None:
    row = (case, field, subject, text, audit.current_user(), audit.now())
    added = db.execute("INSERT INTO case_texts VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)
    changed(db, case, {"field": field, "revision": added.lastrowid})


def edit(db: Connection, case: int, subject: int, revision: int, typed: Mapping[str, str]) -> list[Conflict]:
    """`typed` began from the case as it was at `revision`. Every field but those returned is saved."""
    conflicts = []
    for field, mine in typed.items():
        base, latest = (_at(db, case, field, subject, most) for most in (revision, None))
        theirs = latest.text if latest else ""
        text = merged(base.text if base else "", theirs, mine, by_line=field in _BY_LINE)
        if text is None:
            assert latest  # with no text so far there is nothing to differ from
            conflicts.append(Conflict(field, theirs, mine, latest.author, latest.at))
        elif len(text) > LONGEST_NOTE:
            raise RingtraceError(TOO_LONG)
        elif text != theirs:
            write(db, case, field, subject, text)
    return conflicts


def changed(db: Connection, case: int, detail: Mapping[str, object]) -> None:
    db.execute("UPDATE cases SET changed_at = ? WHERE id = ?", (audit.now(), case))
    audit.log(db, "case", {"case": case, **detail})


def _at(db: Connection, case: int, field: str, subject: int, revision: int | None) -> Text | None:
    sql = """
        SELECT id, field, subject, text, author, at FROM case_texts
        WHERE "case" = ? AND field = ? AND subject = ? AND id <= ifnull(?, id) ORDER BY id DESC LIMIT 1
    """
    row = db.execute(sql, (case, field, subject, revision)).fetchone()
    return _text(*row) if row else None


def _text(revision: int, field: str, subject: int, text: str, author: str, at: str) -> Text:
    return Text(revision, field, subject, text, author, datetime.fromisoformat(at))
