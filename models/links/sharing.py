"""The grounds between the members that name one thing. The more that name it, the less it means."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from records.grounds import Ground, Holder, Level, Note
from records.links import CREWS, IDENTIFIERS, Mention, Role
from records.pseudonyms import OFFICE_NUMBER

MOST_HOLDERS = 2_000  # past this it is everyone's
WEAKEST = 0.25
SUGGESTION = 0.6

# The most that an identifier can mean, by its role in one of the two members.
_BY_ROLE: dict[str, float] = {
    Role.PAY_TO: 0.97,
    Role.CONTACT: 0.95,
    Role.UNCLEAR: 0.9,
    Role.CALLER: 0.9,
    Role.PROP: SUGGESTION,
    Role.CALLEE: 0.5,
    Role.OWN: 0.5,
}
_NOTES: dict[str, Note] = {
    Role.CALLER: Note.FORGEABLE,
    Role.PROP: Note.PROP,
    Role.OWN: Note.VICTIMS,
    Role.CALLEE: Note.VICTIMS,
}
# A landline or a call centre's number on the display is as likely to be the institution's as the crew's.
INSTITUTIONAL = re.compile(r"0[2-6]\d{7,9}|080\d{7,8}|1\d{2,7}|" + OFFICE_NUMBER)
_LONGEST_LIST = 3  # a crew gives a victim an account or two; a call with more is someone's summary
_DISPLAYED_AT_MOST = 50  # recordings
# Of this many unflagged members, an identifier is an honest one, unless a fifth of its holders are suspect.
_HONEST_CROWD = 10
_FEW = 5  # members under no suspicion are linked only while so few share the identifier
# The number of recordings at which a detail means half as much. A crew keeps a persona longer than a story.
_HALVED_AT: dict[str, int] = {Mention.PERSONA: 30, Mention.SUSPECT: 15, Mention.CASE: 20, Mention.PLACE: 10}
_ALL_PAIRS = 10  # past so many, a newcomer is linked to the first two and to the one before it

Rejections = Mapping[tuple[str, str], int]  # pair: the last member that had arrived when it was rejected


def grounds(kind: str, thing: str, holders: Sequence[Holder], rejected: Rejections) -> list[Ground]:
    """`holders` may name the thing in several roles each. `rejected` is of this kind of link."""
    best = {one.member: one for one in sorted(holders, key=lambda one: _BY_ROLE[one.role])}
    ordered = sorted(best.values(), key=lambda one: (-one.level, one.role not in CREWS, one.number))
    recordings = sum(not one.copy for one in ordered)
    suspects = sum(one.level == Level.SUSPECT for one in ordered)
    if sum(one.level == Level.CLEAR for one in ordered) >= _HONEST_CROWD and suspects < len(ordered) / 5:
        return []
    weigh = _identifier if kind in IDENTIFIERS else _detail
    pairs = [(a, b, *weigh(kind, a, b, recordings)) for a, b in _pairs(ordered)]
    pairs = [pair for pair in pairs if pair[2] >= WEAKEST]
    disowned = _disowned([pair[:2] for pair in pairs], rejected)
    found = []
    for a, b, strength, note in pairs:
        if any(disowned.get(end.member, other.number) < other.number for end, other in ((a, b), (b, a))):
            strength, note = min(strength, SUGGESTION), Note.DISOWNED
        value = thing if kind == Mention.ACCOUNT else a.value
        shown = (value, a.role, b.role, a.quote, b.quote, note and note.name)
        found.append(Ground(a.member, b.member, kind, thing, round(strength, 2), *shown))
    return found


def _pairs(ordered: Sequence[Holder]) -> Iterator[tuple[Holder, Holder]]:
    for place, later in enumerate(ordered):
        for earlier in ordered[:place] if place < _ALL_PAIRS else (*ordered[:2], ordered[place - 1]):
            yield (earlier, later) if earlier.member < later.member else (later, earlier)


def _identifier(kind: str, a: Holder, b: Holder, recordings: int) -> tuple[float, Note | None]:
    roles = sorted((a.role, b.role), key=_BY_ROLE.__getitem__)
    if max(a.level, b.level) == Level.CLEAR and (recordings > _FEW or roles[0] not in CREWS):
        return 0, None
    # The victim's mother rings the same phone as the crew did.
    lower, higher = sorted((a, b), key=lambda one: (one.level, one.role in CREWS))
    if lower.level < Level.SUSPECT and higher.role not in CREWS:
        return 0, None
    strength = _BY_ROLE[roles[0]] * min(a.weight, b.weight)
    note = _NOTES.get(roles[0]) or _NOTES.get(roles[1])
    if max(a.others, b.others) > _LONGEST_LIST:
        return min(strength, SUGGESTION), Note.LISTED
    if Role.CALLER in roles and (recordings > _DISPLAYED_AT_MOST or INSTITUTIONAL.fullmatch(a.value)):
        return min(strength, SUGGESTION), note
    return strength, note


def _detail(kind: str, a: Holder, b: Holder, recordings: int) -> tuple[float, Note | None]:
    if min(a.level, b.level) == Level.CLEAR:
        return 0, None
    rarity = 1 / (1 + (max(recordings - 2, 0) / _HALVED_AT[kind]) ** 2)
    elsewhere = a.office and b.office and a.office != b.office
    strength = min(a.weight, b.weight) * rarity * (0.5 if elsewhere else 1)
    # In steps, so that each new call does not rewrite every link.
    return round(strength * 20) / 20, Note.WIDESPREAD if rarity < 0.75 else None


def _disowned(pairs: Sequence[tuple[Holder, Holder]], rejected: Rejections) -> dict[str, int]:
    """Members whose every link on this thing was rejected, and when. A newcomer must not bring them back."""
    when: dict[str, int] = defaultdict(int)
    for a, b in pairs:
        if last := rejected.get((a.member, b.member)):
            for end in (a, b):
                when[end.member] = max(when[end.member], last)
    for a, b in pairs:
        if (a.member, b.member) not in rejected:
            for end, other in ((a, b), (b, a)):
                if other.number <= when.get(end.member, 0):
                    del when[end.member]
    return dict(when)
