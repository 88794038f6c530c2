"""Keeps links and rings up to date. Each step works off what the one before left stale.

A step reads and writes in the caller's one transaction, so a verdict or a decision needs no lock. Its cost
depends on what changed and on the rings that it touches, not on the size of the workspace.
"""

from collections.abc import Sequence
from sqlite3 import Connection

from casefile import decisions, grounds, keys, links, members, namings, rings
from casefile.folder import Casefile
from models.links import sharing, strength
from models.links.rings import Groups, draw, inherit
from records.grounds import Ground, Level
from records.links import KIND_OF
from ringtrace import similarity
from ringtrace.linking import money
from ringtrace.progress import Progress

AT_ONCE = 2_000  # calls


def catch_up(casefile: Casefile, progress: Progress) -> None:
    """Link all that waits. The caller holds the lock."""
    with casefile.read() as db:
        stale = members.stale(db)
    for done in range(0, len(stale) or 1, AT_ONCE):
        progress("Linking", done, len(stale))
        with casefile.write() as db:
            link(db, stale[done : done + AT_ONCE])
    progress("Linking", len(stale), len(stale))


def link(db: Connection, calls: Sequence[str] = ()) -> None:
    """Take in these calls' scores and verdicts, and every other change but other calls' scores."""
    _match_wording(db, members.regrade(db, calls))
    money.follow_ledger(db)
    _share_things(db)
    changed = _weigh_pairs(db)
    links.raise_for_review(db, {*changed, *calls})
    _draw_rings(db, changed)


def _match_wording(db: Connection, changed: dict[str, bool]) -> None:
    if not changed or keys.is_minimal(db):  # which has no wording
        return

    def doubted(calls: Sequence[str]) -> set[str]:
        return {call for call, level in members.levels(db, calls).items() if level > Level.CLEAR}

    similarity.index(db, [call for call, new in changed.items() if new])
    grounds.drop_scripts(db, changed.keys() - doubted(list(changed)))
    found = []
    for a, b, kind, weight, *quotes in similarity.matches(db, list(changed), doubted).iter_rows():
        (a, quote_a), (b, quote_b) = sorted(zip((a, b), quotes, strict=True))
        found.append(Ground(a, b, kind, "", round(weight, 2), None, None, None, quote_a, quote_b, None))
    grounds.add(db, found)


def _share_things(db: Connection) -> None:
    things, rejected = namings.take_stale(db), decisions.rejections(db)
    holders = namings.holders(db, things, sharing.MOST_HOLDERS)
    for kind, thing in things:
        found = sharing.grounds(kind, thing, holders[kind, thing], rejected[KIND_OF[kind]])
        grounds.replace(db, kind, thing, found)


def _weigh_pairs(db: Connection) -> set[str]:
    """Returns the members whose links changed."""
    pairs, decided = grounds.of_stale_pairs(db), decisions.standing(db)
    levels = members.levels(db, {end for pair in pairs for end in pair})
    found = (
        link
        for (a, b), shared in pairs.items()
        if shared
        for link in strength.links(shared, (levels[a], levels[b]), decided)
    )
    changed = links.save(db, found, decided)
    # Where one end is gone, its links went with it.
    changed.update(end for pair in pairs if not all(end in levels for end in pair) for end in pair)
    members.touch(db, changed)
    return changed


def _draw_rings(db: Connection, changed: set[str]) -> None:
    homes, joining = rings.around(db, changed)
    drawn = draw(joining)
    found = sorted(drawn.rings, key=lambda ring: (-len(ring), ring))
    claims = inherit(found, {member: home for member, home in homes.items() if home})
    rings.mark_hubs(db, joining, drawn.hubs)
    for ring in rings.save(db, homes, found, claims):
        victims = Groups()
        for call, same in rings.same_victims(db, ring):
            victims.join(call, same)
        rings.total(db, ring, len(victims.all()))
