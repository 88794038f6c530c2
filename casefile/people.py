"""Who may use the web app, and as what. `db` is always a transaction of casefile.access."""

import re
from dataclasses import dataclass
from enum import StrEnum
from sqlite3 import Connection
from unicodedata import normalize

import polars as pl

from casefile import audit
from records.errors import RingtraceError

LONGEST_NAME = 64


class Role(StrEnum):
    """Each may do all that those before it may."""

    VIEWER = "viewer"
    INVESTIGATOR = "investigator"
    ADMIN = "admin"


class Refusal(StrEnum):
    BAD_NAME = "A name is 1 to 64 letters, digits, or the marks . _ - @, and begins with a letter or digit."
    NAME_TAKEN = "A user already has this name."
    NO_USER = "No user has this name."
    BAD_ROLE = "A role is viewer, investigator or admin."


@dataclass(frozen=True)
class Person:
    name: str
    role: Role
    by_link: bool = False  # came by the server's link, and so is no user

    def can(self, role: str) -> bool:
        ranks = list(Role)
        return ranks.index(self.role) >= ranks.index(Role(role))


def written(name: str) -> str:
    """macOS may send Hangul as separate letters."""
    return normalize("NFKC", name).strip()


def add(db: Connection, name: str, role: str, hashed: str) -> None:
    """`hashed` is from casefile.passwords, which is too slow to run inside a transaction."""
    name = written(name)
    if len(name) > LONGEST_NAME or not re.fullmatch(r"[^\W_][\w.@-]*", name):
        raise RingtraceError(Refusal.BAD_NAME)
    if find(db, name):
        raise RingtraceError(Refusal.NAME_TAKEN)
    db.execute("INSERT INTO users VALUES (NULL, ?, ?, ?, ?, NULL)", (name, _role(role), hashed, audit.now()))
    audit.log(db, "user", {"added": name, "role": role})


def remove(db: Connection, name: str) -> None:
    """Their sessions and tokens go too. What they did stays in the logs."""
    db.execute("DELETE FROM users WHERE id = ?", (id_of(db, name),))
    audit.log(db, "user", {"removed": name})


def set_role(db: Connection, name: str, role: str) -> None:
    db.execute("UPDATE users SET role = ? WHERE id = ?", (_role(role), id_of(db, name)))
    audit.log(db, "user", {"changed": name, "role": role})


def set_password(db: Connection, name: str, hashed: str) -> None:
    """Ends their sessions and tokens, which whoever knew the old password may hold."""
    user = id_of(db, name)
    db.execute("UPDATE users SET password = ? WHERE id = ?", (hashed, user))
    db.execute("DELETE FROM sessions WHERE user = ?", (user,))
    db.execute("DELETE FROM tokens WHERE user = ?", (user,))
    audit.log(db, "user", {"new_password_for": name})


def find(db: Connection, name: str) -> tuple[Person, str] | None:
    """With the hash of their password."""
    found = db.execute("SELECT name, role, password FROM users WHERE name = ?", (written(name),)).fetchone()
    return (Person(found[0], Role(found[1])), found[2]) if found else None


def id_of(db: Connection, name: str) -> int:
    found = db.execute("SELECT id FROM users WHERE name = ?", (written(name),)).fetchone()
    if not found:
        raise RingtraceError(Refusal.NO_USER)
    return found[0]


def listed(db: Connection) -> pl.DataFrame:
    rows = db.execute("SELECT name, role, at, last_login FROM users ORDER BY name").fetchall()
    return pl.DataFrame(rows, dict.fromkeys(("name", "role", "added", "last_login"), pl.String), orient="row")


def exist(db: Connection) -> bool:
    return db.execute("SELECT 1 FROM users LIMIT 1").fetchone() is not None


def ever_added(db: Connection) -> int:
    return (db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'users'").fetchone() or (0,))[0]


def _role(role: str) -> str:
    if role not in tuple(Role):
        raise RingtraceError(Refusal.BAD_ROLE)
    return str(role)
