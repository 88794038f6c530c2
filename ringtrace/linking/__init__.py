"""Keeps links and rings up to date. Each step works off what the one before left stale.

The cost depends on what changed and on the rings that it touches, not on the size of the workspace.
"""

from collections.abc import Callable, Sequence
from sqlite3 import Connection

import polars as pl

from casefile import decisions, grounds, keys, links, members, namings, rings
from casefile.folder import Casefile
from casefile.wording import sizes
from models.links import sharing, strength
from models.links.rings import Groups, draw, inherit
from records.grounds import Ground, Level
from records.links import KIND_OF, Kind
from ringtrace import wording
from ringtrace.batches import batched, grouped
from ringtrace.crew import Crew
from ringtrace.linking import money
from ringtrace.progress import Progress

ROUND = 30  # batches of calls whose sketches and matches are held in memory
AT_ONCE = 30_000  # things or pairs, which take about a second


def link(db: Connection, calls: Sequence[str] = ()) -> None:
    """Take in these calls' scores and verdicts, and every other change but other calls' scores.

    All of it is in the caller's transaction, so a verdict or a decision needs no lock.
    """
    if calls:
        sketched = wording.sketch(_to_match(db, sizes(db, calls)), here := wording.within(db))
        wording.index(db, sketched)
        _take_in(db, calls, wording.matches(sketched, members.doubted, here))
    for step in _STEPS:
        while step(db):
            pass


def catch_up(casefile: Casefile, progress: Progress) -> None:
    """Link all that waits, in short transactions, after any of which a crash heals. Needs the lock.

    Wording is matched outside them. A verdict that comes meanwhile is linked by its own transaction.
    """
    with casefile.read() as db:
        stale = sizes(db, members.stale(db))
    done = 0
    progress("Linking", done, stale.height)
    with Crew() as crew:
        each = wording.among(crew, casefile)
        for calls in map(pl.concat, grouped(batched([stale]), ROUND)):
            with casefile.read() as db:
                changed = _to_match(db, calls)
            sketched = wording.sketch(changed, each)
            with casefile.write() as db:
                wording.index(db, sketched)
            progress("Linking", done + calls.height // 5, stale.height)
            matches = wording.matches(sketched, members.doubted, each)
            with casefile.write() as db:
                _take_in(db, calls["call"].to_list(), matches)
            progress("Linking", done + calls.height * 4 // 5, stale.height)
            done += calls.height
    for step in _STEPS:
        more: bool | None = True
        while more:
            with casefile.write() as db:
                more = step(db)
    progress("Linking", done, stale.height)


def _to_match(db: Connection, calls: pl.DataFrame) -> pl.DataFrame:
    changed = [] if keys.is_minimal(db) else members.misgraded(db, calls["call"])  # which has no wording
    return calls.filter(pl.col("call").is_in(changed))


def _take_in(db: Connection, calls: Sequence[str], matches: pl.DataFrame) -> None:
    members.regrade(db, calls)
    links.raise_for_review(db, calls)
    # A verdict may have cleared an end since the match was found.
    levels = members.levels(db, {*calls, *matches["a"], *matches["b"]})
    doubted = {call for call, level in levels.items() if level > Level.CLEAR}
    grounds.drop_scripts(db, set(calls) - doubted)
    found = (
        Ground(a, b, kind, "", round(weight, 2), None, None, None, quote_a, quote_b, None)
        for a, b, kind, weight, quote_a, quote_b in matches.iter_rows()
        if (a in doubted and b in doubted) or kind == Kind.DUPLICATE
    )
    grounds.add(db, found)


def _share_things(db: Connection) -> bool:
    things, rejected = namings.take_stale(db, AT_ONCE), decisions.rejections(db)
    found = (
        ground
        for (kind, thing), holders in namings.holders(db, things, sharing.MOST_HOLDERS).items()
        for ground in sharing.grounds(kind, thing, holders, rejected[KIND_OF[kind]])
    )
    grounds.replace(db, things, found)
    return len(things) == AT_ONCE


def _weigh_pairs(db: Connection) -> bool:
    if not (pairs := grounds.of_stale_pairs(db, AT_ONCE)):
        return False
    levels, decided = members.levels(db, {end for pair in pairs for end in pair}), decisions.standing(db)
    found = (
        link
        for (a, b), shared in pairs.items()
        if shared
        for link in strength.links(shared, (levels[a], levels[b]), decided)
    )
    changed = links.save(db, max(pairs), found, decided)
    # Where one end is gone, its links went with it.
    changed.update(end for a, b in pairs if a not in levels or b not in levels for end in (a, b))
    members.touch(db, changed)
    links.raise_for_review(db, changed)
    rings.make_stale(db, changed)
    return len(pairs) == AT_ONCE


def _draw_rings(db: Connection) -> None:
    homes, joining = rings.take_stale(db)
    drawn = draw(joining)
    found = sorted(drawn.rings, key=lambda ring: (-len(ring), ring))
    claims = inherit(found, {member: home for member, home in homes.items() if home})
    rings.mark_hubs(db, joining, drawn.hubs)
    for ring in rings.save(db, homes, found, claims):
        victims = Groups()
        for call, same in rings.same_victims(db, ring):
            victims.join(call, same)
        rings.total(db, ring, len(victims.all()))


# Each says whether it has more to do.
_STEPS: list[Callable[[Connection], bool | None]] = [
    money.follow_ledger,
    _share_things,
    _weigh_pairs,
    _draw_rings,
]
