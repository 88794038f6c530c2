"""The links between two members, from all the grounds that they have."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import prod

from records.grounds import Ground, Level, Link, Note, link_id
from records.links import CREWS, KIND_OF, Decision, Kind, Mention, Standing

STRONG = 0.8
_IDENTIFYING = (Kind.ACCOUNT, Kind.PHONE, Kind.WEBSITE)


def links(grounds: Sequence[Ground], levels: tuple[int, int], decisions: Mapping[str, str]) -> list[Link]:
    """`decisions` are by link id. Links that are weak alone can be strong together, but never by a script."""
    by_kind = defaultdict(list)
    for ground in sorted(grounds, key=lambda ground: (-ground.strength, ground.basis, ground.thing)):
        by_kind[KIND_OF[ground.basis]].append(ground)
    ids = {kind: link_id(grounds[0].a, grounds[0].b, kind) for kind in by_kind}
    strengths = {kind: _strength(kind, found) for kind, found in by_kind.items()}
    counted = {
        kind: strength
        for kind, strength in strengths.items()
        if kind not in (Kind.SCRIPT, Kind.DUPLICATE) and decisions.get(ids[kind]) != Decision.REJECTED
    }
    # Two transcripts of one recording share every detail, which says nothing more.
    copies = Kind.DUPLICATE in ids and decisions.get(ids[Kind.DUPLICATE]) != Decision.REJECTED
    adding = {kind: counted[kind] for kind in counted if by_kind[kind][0].note != Note.DISOWNED.name}
    together = not copies and max(adding.values(), default=0) < STRONG <= _either(adding.values())
    found = []
    for kind, (best, *_) in by_kind.items():
        strong = kind == Kind.DUPLICATE or counted.get(kind, 0) >= STRONG or (together and kind in adding)
        joins = strong and min(levels) == Level.SUSPECT
        standing = decisions.get(ids[kind], (Standing.STRONG if joins else Standing.SUGGESTED).value)
        raises = _raised(by_kind[kind], levels) if kind in _IDENTIFYING and kind in counted else None
        shown = best._replace(strength=strengths[kind])
        found.append(Link(ids[kind], best.a, best.b, kind, *shown[2:], standing, raises))
    return found


def _strength(kind: str, grounds: Sequence[Ground]) -> float:
    """Details add up. One name's spellings do not, nor do a story's places, nor a kind's identifiers."""
    if kind not in (Kind.PERSONA, Kind.STORY):
        return grounds[0].strength
    distinct = {
        (ground.basis, ground.basis == Mention.PLACE or ground.value): ground.strength
        for ground in reversed(grounds)
    }
    return round(_either(distinct.values()), 2)


def _either(strengths: Iterable[float]) -> float:
    return 1 - prod(1 - strength for strength in strengths)


def _raised(grounds: Sequence[Ground], levels: tuple[int, int]) -> str | None:
    """The end that is not under suspicion, if what it names is the crew's at the other end."""
    if not min(levels) < Level.SUSPECT == max(levels):
        return None
    grounds = [ground for ground in grounds if ground.note != Note.DISOWNED.name]
    if levels[0] == Level.SUSPECT:
        return next((ground.b for ground in grounds if ground.role_a in CREWS), None)
    return next((ground.a for ground in grounds if ground.role_b in CREWS), None)
