"""Rings: who is in each, and what each amounts to. A ring's id is `R` and its number."""

import re
from collections.abc import Collection, Iterable, Sequence
from sqlite3 import Connection

import polars as pl

from casefile import links, members
from casefile.tables import AMONG, fetch, listed
from records.grounds import Link
from records.links import CREWS, Kind, Mention, Role, Standing

RINGS = pl.Schema(
    {
        "ring": pl.String(),
        **dict.fromkeys(("calls", "reports", "victims", "accounts", "phones", "loss"), pl.Int64()),
        **dict.fromkeys(("first", "last"), pl.Datetime("us")),
    }
)
_JOINING = f"l.standing IN ('{Standing.STRONG}', '{Standing.ACCEPTED}')"
_CREWS = ", ".join(f"'{role}'" for role in CREWS)


def make_stale(db: Connection, changed: Iterable[str]) -> None:
    """These members' links have changed. Each waits for its ring as a stale pair with itself."""
    db.execute(f"REPLACE INTO stale_pairs SELECT value, value FROM {AMONG} ORDER BY 1", listed(changed))


def take_stale(db: Connection) -> tuple[dict[str, int | None], list[Link]]:
    """All whose ring may change, each with its home, and the links that may join them."""
    frontier = {member for (member,) in db.execute("DELETE FROM stale_pairs WHERE a = b RETURNING a")}
    sql = "SELECT id FROM members WHERE ring IN (SELECT ring FROM stale_rings)"
    frontier.update(member for (member,) in db.execute(sql))
    homes: dict[str, int | None] = {}
    found: dict[str, Link] = {}
    while frontier:
        among = listed(frontier)
        homes.update(db.execute(f"SELECT id, home FROM members WHERE id IN {AMONG}", among))
        sql = f"SELECT {links.COLUMNS} FROM links l WHERE {links.TOUCHING} AND {_JOINING}"
        fresh = [Link(*row) for row in db.execute(sql, among)]
        found.update((link.id, link) for link in fresh)
        frontier = {end for link in fresh for end in (link.a, link.b)}
        for column in ("ring", "home"):
            sql = (
                f"SELECT id FROM members WHERE {column} IN (SELECT {column} FROM members WHERE id IN {AMONG})"
            )
            frontier.update(member for (member,) in db.execute(sql, among))
        frontier -= homes.keys()
    return homes, sorted(found.values())


def save(
    db: Connection, homes: dict[str, int | None], rings: Sequence[Sequence[str]], claims: Sequence[list[int]]
) -> list[int]:
    """Put the members of `homes` in these rings or in none. Returns the rings that they were or are in."""
    before = dict(db.execute(f"SELECT id, ring FROM members WHERE id IN {AMONG}", listed(homes)))
    after: dict[str, tuple[int | None, int | None]] = {member: (None, home) for member, home in homes.items()}
    for ring, claimed in zip(rings, claims, strict=True):
        number = claimed[0] if claimed else db.execute("INSERT INTO rings DEFAULT VALUES").lastrowid
        after.update(
            {member: (number, homes[member] if homes[member] in claimed else number) for member in ring}
        )
    moved = [member for member in homes if after[member] != (before[member], homes[member])]
    db.executemany("UPDATE members SET ring = ?, home = ? WHERE id = ?", ((*after[m], m) for m in moved))
    members.touch(db, moved)
    stale = [ring for (ring,) in db.execute("DELETE FROM stale_rings RETURNING ring").fetchall()]
    return sorted(
        {ring for ring in (*stale, *before.values(), *(ring for ring, _ in after.values())) if ring}
    )


def mark_hubs(db: Connection, joining: Sequence[Link], hubs: Collection[str]) -> None:
    sql = f"SELECT id FROM links WHERE id IN {AMONG} AND hub"
    flipped = {link for (link,) in db.execute(sql, listed(link.id for link in joining))} ^ set(hubs)
    db.execute(f"UPDATE links SET hub = NOT hub WHERE id IN {AMONG}", listed(flipped))
    members.touch(db, (end for link in joining if link.id in flipped for end in (link.a, link.b)))


def same_victims(db: Connection, ring: int) -> list[tuple[str, str]]:
    """Each call of the ring, beside itself, its duplicates and the victim's phone."""
    sql = f"""
        WITH called AS (SELECT id FROM members WHERE ring = ?1 AND call IS NOT NULL)
        SELECT id, id FROM called
        UNION ALL SELECT a, b FROM links WHERE a IN called AND +b IN called AND kind = 'duplicate'
            AND standing != '{Standing.REJECTED}'
        UNION ALL SELECT member, thing FROM mentions WHERE member IN called AND role = '{Role.CALLEE}'
            AND NOT common
    """
    return db.execute(sql, (ring,)).fetchall()


def total(db: Connection, ring: int, called: int) -> None:
    """`called` is the number of victims in its calls. Those who reported may be the same people."""
    named = f"""
        SELECT DISTINCT thing FROM members m CROSS JOIN mentions n ON n.member = m.id
        WHERE m.ring = ?1 AND NOT common AND role IN ({_CREWS}) AND +kind =
    """
    collecting = f"""
        SELECT l.thing FROM members m CROSS JOIN links l ON l.a = m.id
        WHERE m.ring = ?1 AND l.kind = '{Kind.MONEY}' AND NOT l.hub AND +{_JOINING}
    """
    sql = f"""
        UPDATE rings SET
            (calls, reports, victims, loss, first, last) = (
                SELECT count(call), count(*) - count(call), max(?2, count(*) - count(call)),
                    ifnull(sum(amount), 0), min(at), max(at)
                FROM members WHERE ring = ?1),
            accounts = (SELECT count(*) FROM ({named} '{Mention.ACCOUNT}' UNION {collecting})),
            phones = (SELECT count(*) FROM ({named} '{Mention.PHONE}'))
        WHERE number = ?1
    """
    db.execute(sql, (ring, called))


def listing(db: Connection, number: int | None = None) -> pl.DataFrame:
    """RINGS, those with the most victims first."""
    sql = f"""
        SELECT 'R' || number, {", ".join(list(RINGS)[1:])} FROM rings
        WHERE calls + reports AND number = ifnull(?, number) ORDER BY victims DESC, number
    """
    return fetch(db, sql, (number,), RINGS)


def number_of(db: Connection, ring: str) -> int | None:
    """Of this ring, or of the one that it has merged into. None if it has no members."""
    if not (written := re.fullmatch(r"[Rr]?([0-9]{1,15})", ring)):
        return None
    sql = "SELECT ring FROM members WHERE home = ? AND ring IS NOT NULL LIMIT 1"
    return (db.execute(sql, (int(written[1]),)).fetchone() or (None,))[0]


def members_of(db: Connection, number: int) -> list[str]:
    sql = "SELECT id FROM members WHERE ring = ? ORDER BY at, number"
    return [member for (member,) in db.execute(sql, (number,))]
