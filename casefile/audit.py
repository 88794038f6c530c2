"""Who did what and when. Each entry's digest covers all before it, so an edit in the middle shows.

The casefile's log of changes and the log of access are two tables of this one shape.
"""

import getpass
import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from sqlite3 import Connection

from casefile.amendments import amending

STRIKE = "strike"

_author: ContextVar[str | None] = ContextVar("author", default=None)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def acting_as(name: str) -> Iterator[None]:
    """Makes this person the author of all that is recorded inside. A new thread starts without it."""
    token = _author.set(name)
    try:
        yield
    finally:
        _author.reset(token)


def current_user() -> str:
    try:
        return _author.get() or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def log(db: Connection, action: str, detail: Mapping[str, object]) -> None:
    (previous,) = db.execute("SELECT digest FROM audit ORDER BY id DESC LIMIT 1").fetchone() or ("",)
    entry = (now(), current_user(), action, json.dumps(detail, sort_keys=True))
    db.execute("INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?)", (*entry, _digest(previous, *entry)))


def strike(db: Connection, details: Mapping[int, Mapping[str, object]]) -> None:
    """Give these entries new details, for an erasure. They keep their digests, so every seal stays good.

    A new entry vouches for each as it now stands, so it can be changed no more quietly than before.
    """
    sql, vouched = "UPDATE audit SET detail = ? WHERE id = ? RETURNING digest, at, author, action, detail", {}
    with amending(db, "audit"):
        for number, detail in details.items():
            entry = db.execute(sql, (json.dumps(detail, sort_keys=True), number)).fetchone()
            vouched[number] = _digest(*entry)
    log(db, STRIKE, {"entries": vouched})


class Fault(StrEnum):
    ALTERED = "An entry was altered."
    REMOVED = "Entries were removed."
    CUT = "The newest entries were removed."
    SEAL_ABSENT = "The seal is not in this log: the log was cut or rewritten, or the seal is another log's."


@dataclass(frozen=True)
class Chain:
    entries: int  # that are sound, from the first
    seal: str  # the digest of the last of those
    fault: Fault | None = None

    def __str__(self) -> str:
        sound = f"{self.entries:,} entries are sound, with the seal {self.seal or 'none'}."
        return f"{self.fault} The first {sound}" if self.fault else f"All {sound}"


def verify(db: Connection, seal: str = "") -> Chain:
    """Whoever can write the file can forge a whole new chain. Only a `seal` kept elsewhere shows that."""
    previous, count, sealed = "", 0, not seal
    vouched = _vouched(db)
    for number, *entry, digest in db.execute(
        "SELECT id, at, author, action, detail, digest FROM audit ORDER BY id"
    ):
        if number != count + 1:
            return Chain(count, previous, Fault.REMOVED)
        said = list(map(str, entry))
        if digest != _digest(previous, *said) and vouched.get(str(number)) != _digest(digest, *said):
            return Chain(count, previous, Fault.ALTERED)
        previous, count, sealed = digest, number, sealed or digest == seal
    # SQLite keeps the highest id that it ever gave.
    (given,) = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'audit'").fetchone() or (0,)
    return Chain(count, previous, Fault.CUT if given > count else None if sealed else Fault.SEAL_ABSENT)


def _vouched(db: Connection) -> dict[str, str]:
    """By id, from later entries only, and never for an entry that vouches for others."""
    sql = """
        SELECT e.key, e.value
        FROM audit a, json_each(iif(json_valid(a.detail), a.detail, '{}'), '$.entries') e
        JOIN audit struck ON struck.id = e.key AND struck.id < a.id AND struck.action != a.action
        WHERE a.action = ? ORDER BY a.id
    """
    return dict(db.execute(sql, (STRIKE,)))


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()
