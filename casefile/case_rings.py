"""A ring in a case. Every import draws the ring again, but only a person changes the case."""

from dataclasses import dataclass
from sqlite3 import Connection

from casefile import case_items, case_texts, ring_views, rings
from casefile.case_items import Item, ItemKind
from records.links import REPORT, Mention


@dataclass(frozen=True)
class Drift:
    """How a ring differs from what the case last took in. What a person has settled is left out."""

    ring: str
    now: str | None  # its id after any merge, or None if it has fallen apart
    gained: list[Item]
    lost: list[Item]


def take(db: Connection, case: int, ring: str) -> int:
    """Add the ring, or what it has gained, but nothing that a person removed. Gives how many items came."""
    steps, items = case_items.standing(db, case), _items(db, _number(db, case, ring))
    came = case_items.put(db, case, [(ItemKind.RING, ring)], True)
    came += case_items.put(
        db, case, [one for one in items if one not in steps or steps[one].ring], True, ring
    )
    rows = [(case, ring, str(kind), item) for kind, item in items]
    db.executemany("INSERT INTO case_rings VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", rows)
    return came


def settle(db: Connection, case: int, ring: str, keep: bool) -> None:
    """What has left the ring stays in the case as its own, or is removed."""
    lost = [one for drift in drifts(db, case) if drift.ring == ring for one in drift.lost]
    if not keep:
        case_items.put(db, case, lost, False, ring)
    sql = 'DELETE FROM case_rings WHERE ("case", ring, kind, item) = (?, ?, ?, ?)'
    db.executemany(sql, [(case, ring, str(kind), item) for kind, item in lost])
    case_texts.changed(db, case, {"ring": ring, "kept" if keep else "dropped": len(lost)})


def remove(db: Connection, case: int, ring: str) -> int:
    """With all that is there only because of it."""
    steps, taken = case_items.standing(db, case), _taken(db, case)
    held = [other for other in taken if other != ring and steps[ItemKind.RING, other].held]
    others = {one for other in held for one in taken[other]}
    brought = [one for one in taken.get(ring, ()) if steps[one].ring and one not in others]
    gone = case_items.put(db, case, brought, False, ring)
    return gone + case_items.put(db, case, [(ItemKind.RING, ring)], False)


def drifts(db: Connection, case: int) -> list[Drift]:
    """One for each ring that the case holds."""
    steps, taken = case_items.standing(db, case), _taken(db, case)
    held = [ring for (kind, ring), step in steps.items() if kind == ItemKind.RING and step.held]
    numbers = {ring: _number(db, case, ring) for ring in held}
    now = {ring: _items(db, number) for ring, number in numbers.items()}
    in_any = {one for items in now.values() for one in items}
    return [
        Drift(
            ring,
            f"R{number}" if number else None,
            [one for one in now[ring] if one not in steps or (steps[one].ring and not steps[one].held)],
            [one for one in taken.get(ring, ()) if one not in in_any and steps[one].held],
        )
        for ring, number in numbers.items()
    ]


def _number(db: Connection, case: int, ring: str) -> int | None:
    """A ring that was undone and imported again has a new id, so it is found where most of it now is."""
    sql = """
        SELECT m.ring FROM case_rings r JOIN members m ON m.id = r.item
        WHERE r."case" = ? AND r.ring = ? AND m.ring IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1
    """
    return rings.number_of(db, ring) or (db.execute(sql, (case, ring)).fetchone() or (None,))[0]


def _items(db: Connection, ring: int | None) -> list[Item]:
    if ring is None:
        return []
    accounts = ring_views.uses(db, ring).filter(kind=Mention.ACCOUNT.value)["thing"]
    return [
        *(
            (ItemKind.REPORT if one.startswith(REPORT) else ItemKind.CALL, one)
            for one in rings.members_of(db, ring)
        ),
        *((ItemKind.ACCOUNT, account) for account in accounts.unique(maintain_order=True)),
    ]


def _taken(db: Connection, case: int) -> dict[str, list[Item]]:
    found: dict[str, list[Item]] = {}
    for ring, kind, item in db.execute('SELECT ring, kind, item FROM case_rings WHERE "case" = ?', (case,)):
        found.setdefault(ring, []).append((ItemKind(kind), item))
    return found
