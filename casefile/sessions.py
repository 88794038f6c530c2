"""A browser's sessions and a program's tokens. Only a digest of each secret is stored."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from sqlite3 import Connection
from time import time

import polars as pl

from casefile import audit, people
from casefile.people import Person, Role
from records.errors import RingtraceError

IDLE_SECONDS = 2 * 3600
LONGEST_SECONDS = 12 * 3600
TOKEN_DAYS, MOST_TOKEN_DAYS = 90, 3650
LONGEST_LABEL = 100
NO_TOKEN = "No token has this id."


@dataclass(frozen=True)
class Session:
    person: Person | None  # None if it came by a link
    link: str | None
    idle: float  # seconds


def digest(secret: str) -> str:
    """A secret of 256 random bits needs no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def begin(db: Connection, name: str | None = None, link: str | None = None) -> str:
    """For a user, or for whoever holds a link. Returns the cookie's value."""
    secret, user = secrets.token_urlsafe(32), people.id_of(db, name) if name else None
    db.execute("DELETE FROM sessions WHERE began < ?", (time() - LONGEST_SECONDS,))
    row = (digest(secret), user, link and digest(link), time(), time())
    db.execute("INSERT INTO sessions VALUES (?, ?, ?, ?, ?)", row)
    db.execute("UPDATE users SET last_login = ? WHERE id = ?", (audit.now(), user))
    return secret


def find(db: Connection, secret: str) -> Session | None:
    sql = """
        SELECT name, role, link, used FROM sessions s LEFT JOIN users u ON u.id = s.user
        WHERE secret = ? AND began > ? AND used > ?
    """
    found = db.execute(sql, (digest(secret), time() - LONGEST_SECONDS, time() - IDLE_SECONDS)).fetchone()
    if not found:
        return None
    name, role, link, used = found
    return Session(Person(name, Role(role)) if name else None, link, time() - used)


def touch(db: Connection, secret: str) -> None:
    db.execute("UPDATE sessions SET used = ? WHERE secret = ?", (time(), digest(secret)))


def end(db: Connection, secret: str) -> None:
    db.execute("DELETE FROM sessions WHERE secret = ?", (digest(secret),))


def add_token(db: Connection, name: str, label: str = "", days: int = TOKEN_DAYS) -> str:
    """It acts as this user, in whatever role they have when it is used."""
    if not 1 <= days <= MOST_TOKEN_DAYS or len(label) > LONGEST_LABEL:
        raise RingtraceError(
            f"A token lasts 1 to {MOST_TOKEN_DAYS:,} days. Its label has up to {LONGEST_LABEL} characters."
        )
    secret = f"rt_{secrets.token_urlsafe(32)}"
    expires = (datetime.now(UTC) + timedelta(days)).isoformat(timespec="seconds")
    row = (digest(secret), people.id_of(db, name), label.strip(), audit.now(), expires)
    added = db.execute("INSERT INTO tokens VALUES (NULL, ?, ?, ?, ?, ?)", row)
    audit.log(db, "token", {"added": added.lastrowid, "user": name, "expires": expires})
    return secret


def holder(db: Connection, token: str) -> Person | None:
    sql = "SELECT name, role FROM tokens t JOIN users u ON u.id = t.user WHERE secret = ? AND expires > ?"
    found = db.execute(sql, (digest(token), audit.now())).fetchone()
    return Person(found[0], Role(found[1])) if found else None


def tokens(db: Connection, name: str | None = None) -> pl.DataFrame:
    sql = """
        SELECT t.id, name, label, t.at, expires FROM tokens t JOIN users u ON u.id = t.user
        WHERE ?1 IS NULL OR u.id = ?1 ORDER BY t.id
    """
    rows = db.execute(sql, (people.id_of(db, name) if name else None,)).fetchall()
    schema = {"id": pl.Int64} | dict.fromkeys(("user", "label", "added", "expires"), pl.String)
    return pl.DataFrame(rows, schema, orient="row")


def revoke(db: Connection, token: int, name: str | None = None) -> None:
    """With a name, only if the token is theirs."""
    if token not in tokens(db, name)["id"].to_list():
        raise RingtraceError(NO_TOKEN)
    db.execute("DELETE FROM tokens WHERE id = ?", (token,))
    audit.log(db, "token", {"revoked": token})
