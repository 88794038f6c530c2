"""Whose account or phone a number is, from the words on either side of it."""

import re

from ingest.identifiers.found import listed
from records.links import Mention, Role

_CUES = {
    Mention(kind): [
        (Role(role), side, re.compile(pattern), weight)
        for role, sides in roles.items()
        for side, patterns in sides.items()
        for pattern, weight in patterns.items()
    ]
    for kind, roles in listed("roles").items()
}
_HALVED_AT = 15  # characters away
_SENTENCE_END = re.compile("(?:니다|세요|[어아에예네게이]요|까요)[.?]?|[.?]")
_ENOUGH = 0.3


def role_between(kind: Mention, before: str, after: str) -> Role:
    """The words have no white space. Each role counts its strongest cue on each side, the nearer the more."""
    strongest: dict[tuple[Role, str], float] = {}
    for role, side, pattern, weight in _CUES[kind]:
        words = before if side == "before" else after
        for cue in pattern.finditer(words):
            between = words[cue.end() :] if side == "before" else words[: cue.start()]
            # A cue may ask in one sentence for what the next one gives.
            sentences = len(_SENTENCE_END.findall(between))
            strength = (
                weight * (0.65 if side == "before" else 0.35) ** sentences / (1 + len(between) / _HALVED_AT)
            )
            strongest[role, side] = max(strength, strongest.get((role, side), 0))
    totals = {
        role: strongest.get((role, "before"), 0) + strongest.get((role, "after"), 0) for role, _ in strongest
    }
    role = max(totals, key=totals.__getitem__, default=Role.UNCLEAR)
    return role if totals.get(role, 0) >= _ENOUGH else Role.UNCLEAR
