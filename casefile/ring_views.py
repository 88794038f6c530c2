"""What a ring is made of, as people read it."""

from sqlite3 import Connection

import polars as pl

from casefile.tables import fetch
from casefile.verdicts import STANDING
from records.links import CREWS, Kind, Mention, Role, Standing

_MEMBERS = pl.Schema(
    {
        **dict.fromkeys(("member", "name", "status", "scam_type", "verdict", "raised"), pl.String()),
        "score": pl.Float64(),
        "at": pl.Datetime("us"),
        "amount": pl.Int64(),
    }
)
_MEMBER = f"""
    SELECT m.id, m.name, s.status, s.scam_type, {STANDING}, m.raised, s.score, m.at, m.amount
    FROM members m LEFT JOIN calls c ON c.number = m.call LEFT JOIN scores s ON s.call = m.call
"""
_NAMED = dict.fromkeys(("member", "kind", "thing", "value", "role", "holder", "quote"), pl.String)


def members(db: Connection, ring: int) -> pl.DataFrame:
    """In order of time. `status` is null for a report, and `amount` for a call."""
    return fetch(db, f"{_MEMBER} WHERE m.ring = ? ORDER BY m.at IS NULL, m.at, m.number", (ring,), _MEMBERS)


def raised(db: Connection, ring: int) -> pl.DataFrame:
    """The calls outside the ring that name what is its crew's, in the columns of `members`."""
    sql = f"""
        {_MEMBER} WHERE m.ring IS NOT ?1 AND m.raised IS NOT NULL AND m.id IN (
            SELECT l.raises FROM members r JOIN links l ON l.a = r.id OR l.b = r.id WHERE r.ring = ?1)
        ORDER BY m.at, m.number
    """
    return fetch(db, sql, (ring,), _MEMBERS)


def namings(db: Connection, ring: int) -> pl.DataFrame:
    """What its members name of the crew's own: no amount, nothing public and nothing of a victim's."""
    sql = f"""
        SELECT {", ".join(f"n.{name}" for name in _NAMED)}
        FROM members m CROSS JOIN mentions n ON n.member = m.id
        WHERE m.ring = ? AND NOT n.common AND n.thing IS NOT NULL AND +n.kind != '{Mention.AMOUNT}'
            AND n.role IN ({", ".join("?" * len(CREWS))})
        ORDER BY m.number, n.rowid
    """
    return fetch(db, sql, (ring, *map(str, CREWS)), _NAMED)


def uses(db: Connection, ring: int) -> pl.DataFrame:
    """`namings`, and in the same columns the accounts where its members' money meets."""
    sql = f"""
        SELECT m.id, '{Mention.ACCOUNT}', l.thing, l.thing, '{Role.PAY_TO}', NULL, NULL
        FROM members m JOIN links l ON l.a = m.id OR l.b = m.id
        WHERE m.ring = ? AND l.kind = '{Kind.MONEY}' AND NOT l.hub
            AND +l.standing IN ('{Standing.STRONG}', '{Standing.ACCEPTED}')
    """
    return pl.concat([namings(db, ring), fetch(db, sql, (ring,), _NAMED)])


def holding(db: Connection, member: str) -> list[str]:
    """The links that hold a member in its ring."""
    sql = f"""
        SELECT id FROM links WHERE (a = ?1 OR b = ?1) AND standing != '{Standing.REJECTED}'
            AND (SELECT ring FROM members WHERE id = a) = (SELECT ring FROM members WHERE id = b)
    """
    return [link for (link,) in db.execute(sql, (member,))]


def waiting(db: Connection) -> int:
    """How many calls are raised for review."""
    return int(db.execute("SELECT count(call) FROM members WHERE raised IS NOT NULL").fetchone()[0])
