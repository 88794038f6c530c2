"""An investigator's decision on a call. A later one supersedes it, and both are kept."""

from enum import StrEnum
from sqlite3 import Connection

import polars as pl

from casefile import audit
from casefile.tables import NUMBERS, fetch, listed
from records.errors import RingtraceError

LONGEST_NOTE = 10_000
LONGEST_AUTHOR = 100

# The verdict that stands on the call `c`, and its note.
STANDING = "(SELECT verdict FROM verdicts WHERE call = c.number ORDER BY id DESC LIMIT 1)"
NOTE = "(SELECT nullif(note, '') FROM verdicts WHERE call = c.number ORDER BY id DESC LIMIT 1)"


class Verdict(StrEnum):
    CONFIRMED = "confirmed"  # it is voice phishing, whatever its score
    REFUTED = "refuted"
    INCONCLUSIVE = "inconclusive"

    @classmethod
    def checked(cls, verdict: str) -> str:
        if verdict not in tuple(cls):
            raise RingtraceError(f"A verdict is one of {', '.join(cls)}, not {verdict!r}.")
        return str(verdict)


def signed(note: str, author: str) -> tuple[str, str]:
    """A person's note and name, as they are stored."""
    note, author = note.replace("\r\n", "\n").strip(), author.strip() or audit.current_user()
    if len(note) > LONGEST_NOTE or len(author) > LONGEST_AUTHOR:
        raise RingtraceError(
            f"A note has at most {LONGEST_NOTE:,} characters, and an author's name {LONGEST_AUTHOR}."
        )
    return note, author


def unknown(call: str) -> RingtraceError:
    return RingtraceError(f"No call has the id {call!r}. `ringtrace export calls` lists the ids.")


def record(db: Connection, call: str, verdict: str, note: str = "", author: str = "") -> None:
    added = db.execute(
        "INSERT INTO verdicts SELECT NULL, number, ?, ?, ?, ? FROM calls WHERE id = ?",
        (Verdict.checked(verdict), *signed(note, author), audit.now(), call),
    )
    if not added.rowcount:
        raise unknown(call)
    audit.log(db, "verdict", {"id": added.lastrowid, "call": call, "verdict": verdict})


def history(db: Connection, call: str) -> pl.DataFrame:
    """Newest first."""
    sql = f"SELECT verdict, note, author, at FROM verdicts WHERE call IN {NUMBERS} ORDER BY id DESC"
    return fetch(db, sql, listed([call]), dict.fromkeys(("verdict", "note", "author", "at"), pl.String))


def labelled(db: Connection) -> pl.DataFrame:
    """The calls that stand confirmed (label 1) or refuted (label 0)."""
    sql = f"""
        SELECT c.name, t.text, {STANDING} = ?1 FROM calls c JOIN texts t ON t.call = c.number
        WHERE c.number IN (SELECT call FROM verdicts) AND {STANDING} IN (?1, ?2) ORDER BY c.number
    """
    schema = {"name": pl.String, "text": pl.String, "label": pl.Int8}
    return fetch(db, sql, (Verdict.CONFIRMED.value, Verdict.REFUTED.value), schema)
