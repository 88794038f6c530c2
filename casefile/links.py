"""Links between members, and the reasons that people read."""

from collections.abc import Collection, Iterable
from sqlite3 import Connection

import polars as pl

from casefile import members, namings
from casefile.tables import AMONG, fetch, listed
from casefile.verdicts import STANDING as VERDICT
from casefile.verdicts import Verdict
from records.frames import conform
from records.grounds import Level, Link, Note
from records.links import LINKS, Kind, Mention, Role, Standing, Ties

COLUMNS = ", ".join(f"l.{name}" for name in Link._fields)
TOUCHING = "(l.a IN (SELECT value FROM json_each(?1)) OR l.b IN (SELECT value FROM json_each(?1)))"
STANDING = f"iif(l.hub, '{Standing.SUGGESTED}', l.standing)"

_LISTED = {
    "name_a": "a.name",
    "name_b": "b.name",
    "kind": "l.kind",
    "strength": "l.strength",
    "standing": STANDING,
    "link": "l.id",
    **{name: f"l.{name}" for name in ("a", "b", "basis", "value", "role_a", "role_b", "quote_a", "quote_b")},
    "note": f"iif(l.hub, '{Note.HUB.name}', l.note)",
    "ring_a": "'R' || a.ring",
    "ring_b": "'R' || b.ring",
    "decided_by": "d.author",
    "decided_at": "d.at",
    "decided_note": "d.note",
}
# What both ends share, by basis.
SHARED: dict[str, str] = {
    Mention.ACCOUNT: "The same account",
    Mention.PHONE: "The same phone number",
    Mention.MESSENGER: "The same messenger id",
    Mention.WEBSITE: "The same website",
    Mention.APP: "The same app",
    Mention.PERSONA: "The same persona",
    Mention.SUSPECT: "The same suspect in the story",
    Mention.CASE: "The same case number",
    Mention.PLACE: "The same place in the story",
    Kind.MONEY: "The money meets in one account",
    Kind.SCRIPT: "The same script",
    Kind.DUPLICATE: "Two transcripts of one recording",
}
_UNSPOKEN = {Role.CALLER.value: "the displayed caller number", Role.CALLEE.value: "the number called"}


def save(db: Connection, last: tuple[str, str], found: Iterable[Link], decided: Collection[str]) -> set[str]:
    """These are now the links of the stale pairs up to `last`. Returns the members whose links changed."""
    taken = "FROM stale_pairs WHERE a != b AND (a, b) <= (?, ?)"
    sql = f"SELECT {COLUMNS} FROM (SELECT a, b {taken}) CROSS JOIN links l USING (a, b)"
    old = {row[0]: Link._make(row) for row in db.execute(sql, last)}
    new = {link.id: link for link in found}
    gone = [link for key, link in old.items() if key not in new and key not in decided]
    changed = [link for key, link in new.items() if old.get(key) != link]
    # REPLACE would take twice as long, since it may need undoing.
    outdated = (link.id for link in (*gone, *changed) if link.id in old)
    db.execute(f"DELETE FROM links WHERE id IN {AMONG}", listed(outdated))
    db.executemany(f"INSERT INTO links VALUES ({'?, ' * len(Link._fields)}0)", changed)
    # A decided link whose grounds are gone still follows its latest decision.
    kept = [link for key, link in old.items() if key not in new and key in decided]
    latest = "(SELECT decision FROM decisions WHERE link = ?1 ORDER BY id DESC LIMIT 1)"
    sql = f"UPDATE links SET standing = {latest}, raises = NULL, hub = 0 WHERE id = ?1"
    db.executemany(sql, (link[:1] for link in kept))
    db.execute(f"DELETE {taken}", last)
    return {end for link in (*gone, *changed, *kept) for end in (link.a, link.b)}


def raise_for_review(db: Connection, among: Iterable[str]) -> None:
    raising = f"""(
        SELECT id FROM links WHERE (a = members.id OR b = members.id) AND raises = members.id
            AND (SELECT {VERDICT} FROM calls c WHERE c.number = members.call) IS NOT '{Verdict.REFUTED}'
        ORDER BY strength DESC, id LIMIT 1)
    """
    sql = f"""
        UPDATE members SET raised = {raising}
        WHERE id IN {AMONG} AND raised IS NOT iif(level = {Level.SUSPECT}, NULL, {raising})
    """
    db.execute(sql, listed(among))


def listing(db: Connection, touching: Iterable[str] | None = None) -> pl.DataFrame:
    """Strongest first. `reason` is in English, and its parts are there to be put in another language."""
    where, parameters = ("true", ()) if touching is None else (TOUCHING, listed(touching))
    return _listing(db, where, parameters)


def table(db: Connection, touching: Iterable[str] | None = None) -> pl.DataFrame:
    """The `listing` as it is exported."""
    shown = ("name_a", "name_b", "kind", "strength", "reason", "standing", "link", "decided_by", "decided_at")
    return listing(db, touching).select(*shown, id_a="a", id_b="b")


def by_id(db: Connection, links: Iterable[str]) -> pl.DataFrame:
    return _listing(db, f"l.id IN {AMONG}", listed(links))


def page(
    db: Connection,
    standing: str | None,
    kind: str | None,
    touching: Iterable[str] | None,
    limit: int,
    offset: int,
) -> tuple[pl.DataFrame, int]:
    """Part of the `listing`, and the length of the whole. A suggestion within one ring needs no decision,
    so it is left out where a ring's or a call's suggestions are asked for.
    """
    conditions = ["true" if touching is None else TOUCHING]
    if standing:
        conditions.append(f"{'' if touching is None else '+'}{STANDING} = ?2")
    if kind:
        conditions.append("l.kind = ?3")
    if touching is not None and standing == Standing.SUGGESTED:
        rings = (f"(SELECT ring FROM members WHERE id = l.{end})" for end in "ab")
        conditions.append(f"({' = '.join(rings)}) IS NOT TRUE")
    chosen, given = (
        f"FROM links l WHERE {' AND '.join(conditions)}",
        (*listed(() if touching is None else touching), standing, kind),
    )
    ids = db.execute(f"SELECT id {chosen} ORDER BY strength DESC LIMIT ?4 OFFSET ?5", (*given, limit, offset))
    (total,) = db.execute(f"SELECT count(*) {chosen} LIMIT ?4", (*given, 1)).fetchone()
    return by_id(db, [link for (link,) in ids]), total


def ties(db: Connection, among: Collection[str], graph: str | None = None) -> Ties:
    """For a `graph`, a link is left to its other end if that is still to be written, so it goes in once."""
    written = (f"(l.{end} IN {AMONG.replace('?', '?1')} OR {end}.graph = ?2)" for end in "ab")
    where = f"{TOUCHING} AND (?2 IS NULL OR {' AND '.join(written)})"
    found = _listing(db, where, (*listed(among), graph))
    return Ties(members.load(db, among), namings.load(db, among), conform(found, LINKS))


def _listing(db: Connection, where: str, parameters: tuple[str | None, ...]) -> pl.DataFrame:
    sql = f"""
        SELECT {", ".join(_LISTED.values())}
        FROM links l JOIN members a ON a.id = l.a JOIN members b ON b.id = l.b
        LEFT JOIN decisions d ON d.id = (SELECT max(id) FROM decisions WHERE link = l.id)
            AND d.decision IS NOT NULL
        WHERE {where}
    """
    found = fetch(db, sql, parameters, {**dict.fromkeys(_LISTED, pl.String), "strength": pl.Float64})
    found = found.sort(-pl.col("strength"), "name_a", "name_b", "link")

    def side(end: str) -> pl.Expr:
        unspoken = pl.col(f"role_{end}").replace_strict(_UNSPOKEN, default=None, return_dtype=pl.String)
        return pl.format("{}: {}.", f"name_{end}", pl.coalesce(pl.format("“{}”", f"quote_{end}"), unspoken))

    found = found.with_columns(
        shared=pl.col("basis").replace({str(basis): text for basis, text in SHARED.items()}),
        caveat=pl.col("note").replace({note.name: note.value for note in Note}),
    )
    reason = pl.concat_str(
        pl.format("{}.", pl.concat_str("shared", "value", separator=": ", ignore_nulls=True)),
        side("a"),
        side("b"),
        "caveat",
        separator=" ",
        ignore_nulls=True,
    )
    return found.insert_column(4, reason.str.replace_all("\n", " ").alias("reason"))
