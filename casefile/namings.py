"""What calls and reports name: identifiers, personas and the details of a story."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from sqlite3 import Connection

import polars as pl

from casefile.members import RING
from casefile.tables import AMONG, fetch, insert, listed
from records.grounds import Holder, Level
from records.links import MENTIONS, NAMINGS, Mention, Role

Thing = tuple[str, str]  # kind, thing

_LISTED = {
    "name": pl.String,
    **{name: MENTIONS[name] for name in ("kind", "value", "role", "bank", "holder", "quote", "start", "end")},
    "thing": pl.String,
    "common": pl.Boolean,
    "member": pl.String,
    "ring": pl.String,
    "status": pl.String,
    "at": pl.Datetime("us"),
}
_LISTING = f"""
    SELECT m.name, n.kind, n.value, n.role, n.bank, n.holder, n.quote, n.start, n."end", n.thing, n.common,
        m.id, {RING}, s.status, m.at
    FROM mentions n JOIN members m ON m.id = n.member LEFT JOIN scores s ON s.call = m.call
"""


def save(db: Connection, members: Iterable[str], mentions: pl.DataFrame) -> None:
    """Replace what these members name with MENTIONS."""
    db.execute(f"DELETE FROM mentions WHERE member IN {AMONG}", listed(members))
    thing = pl.when(pl.col("kind") != Mention.ACCOUNT).then(pl.coalesce("key", "value"))
    rows = mentions.with_columns(thing=thing, common=pl.col("key").is_null())
    insert(db, "mentions", rows.drop("key").rename({"call": "member"}))


def listing(db: Connection, members: Iterable[str] | None = None) -> pl.DataFrame:
    """In the order of arrival, then as spoken. `status` is null for a report."""
    where, parameters = ("", ()) if members is None else (f"WHERE m.id IN {AMONG}", listed(members))
    return fetch(db, f"{_LISTING} {where} ORDER BY m.number, n.start, n.rowid", parameters, _LISTED)


def of_thing(db: Connection, kind: str, thing: str, limit: int = -1, offset: int = 0) -> pl.DataFrame:
    """The `listing` of those that name one thing."""
    sql = f"{_LISTING} WHERE n.kind = ? AND n.thing = ? ORDER BY n.rowid LIMIT ? OFFSET ?"
    return fetch(db, sql, (kind, thing, limit, offset), _LISTED)


def is_named(db: Connection, value: str) -> bool:
    return bool(db.execute("SELECT 1 FROM mentions WHERE value = ? LIMIT 1", (value,)).fetchone())


def load(db: Connection, members: Iterable[str]) -> pl.DataFrame:
    columns = ", ".join(f'"{name}"' for name in NAMINGS)
    sql = f"SELECT {columns} FROM mentions WHERE member IN {AMONG} AND thing IS NOT NULL ORDER BY rowid"
    return fetch(db, sql, listed(members), NAMINGS)


def take_stale(db: Connection, most: int) -> list[Thing]:
    things = db.execute("SELECT kind, thing FROM stale_things ORDER BY 1, 2 LIMIT ?", (most,)).fetchall()
    if things:
        db.execute("DELETE FROM stale_things WHERE (kind, thing) <= (?, ?)", things[-1])
    return things


def holders(db: Connection, things: Sequence[Thing], most: int) -> dict[Thing, list[Holder]]:
    """Of the things that more than one member names, and at most `most`."""
    sql = f"""
        WITH shared AS MATERIALIZED (
            SELECT value ->> 0 AS kind, value ->> 1 AS thing FROM json_each(?1) j WHERE (
                SELECT count(*) FROM (
                    SELECT 1 FROM mentions WHERE kind = j.value ->> 0 AND thing = j.value ->> 1 LIMIT ?2 + 1)
            ) BETWEEN 2 AND ?2)
        SELECT n.kind, n.thing, m.id, m.number, m.level, n.value, n.weight, n.role, n.office, n.quote,
            (SELECT count(DISTINCT thing) FROM mentions INDEXED BY mentions_by_member
             WHERE member = m.id AND kind = n.kind AND NOT common AND m.call IS NOT NULL
                AND role NOT IN ('{Role.CALLER}', '{Role.CALLEE}', '{Role.OWN}')),
            EXISTS (
                SELECT 1 FROM grounds g JOIN members o ON o.id = iif(g.a = m.id, g.b, g.a)
                WHERE (g.a = m.id OR g.b = m.id) AND +g.basis = 'duplicate' AND o.number < m.number)
        FROM shared CROSS JOIN mentions n USING (kind, thing) JOIN members m ON m.id = n.member
        WHERE m.level IS NOT NULL AND NOT n.common
    """
    found = defaultdict(list)
    for kind, thing, *holder in db.execute(sql, (json.dumps(things), most)):
        found[kind, thing].append(Holder(*holder))
    return found


def accounts_changed(db: Connection) -> bool:
    sql = """
        SELECT EXISTS (SELECT 1 FROM mentions WHERE kind = ?1 AND thing IS NULL)
            OR EXISTS (SELECT 1 FROM stale_things WHERE kind = ?1)
    """
    return bool(db.execute(sql, (Mention.ACCOUNT.value,)).fetchone()[0])


def spellings(db: Connection) -> pl.DataFrame:
    """bank, value, holder, thing: each way that an account has been named."""
    sql = "SELECT DISTINCT bank, value, holder, thing FROM mentions WHERE kind = ?"
    schema = dict.fromkeys(("bank", "value", "holder", "thing"), pl.String)
    return fetch(db, sql, (Mention.ACCOUNT.value,), schema)


def respell(db: Connection, changed: pl.DataFrame) -> None:
    """`changed` is as `spellings` gives, with the new things."""
    sql = f"""
        UPDATE mentions INDEXED BY mentions_by_value SET thing = ?4
        WHERE value = ?2 AND kind = '{Mention.ACCOUNT}' AND bank IS ?1 AND holder IS ?3 AND thing IS NOT ?4
    """
    db.executemany(sql, changed.select("bank", "value", "holder", "thing").iter_rows())


def paid_into(db: Connection) -> pl.DataFrame:
    """The accounts that suspects' victims were to pay, as models.links.money takes them."""
    sql = f"""
        WITH named AS MATERIALIZED (
            SELECT n.thing, m.id, n.quote, m.at, m.number FROM mentions n JOIN members m ON m.id = n.member
            WHERE n.kind = '{Mention.ACCOUNT}' AND n.role IN ('{Role.PAY_TO}', '{Role.UNCLEAR}')
                AND NOT n.common AND m.level = {Level.SUSPECT})
        SELECT thing, id, ifnull(quote, thing), first, last
        FROM (SELECT *, min(number) FROM named GROUP BY thing) firsts
        JOIN (SELECT thing, min(at) AS first, max(at) AS last FROM named GROUP BY thing) USING (thing)
        ORDER BY (
            SELECT min(m.number) FROM mentions n JOIN members m ON m.id = n.member
            WHERE n.kind = '{Mention.ACCOUNT}' AND n.thing = firsts.thing), thing
    """
    schema = dict.fromkeys(("account", "member", "quote"), pl.String())
    return fetch(db, sql, (), {**schema, "first": pl.Datetime("us"), "last": pl.Datetime("us")})


def followed(db: Connection) -> tuple[int, str | None]:
    """The revision of the ledger that linking has taken in, and the digest of what money links rest on."""
    return db.execute("SELECT revision, money FROM linking").fetchone()


def note_followed(db: Connection, revision: int, digest: str) -> None:
    db.execute("UPDATE linking SET revision = ?, money = ?", (revision, digest))


def make_stale(db: Connection, members: Iterable[str]) -> None:
    sql = f"""
        REPLACE INTO stale_things SELECT kind, thing FROM mentions
        WHERE member IN {AMONG} AND NOT common AND thing IS NOT NULL
    """
    db.execute(sql, listed(members))
