"""Rings, from strong and accepted links. No single hub fuses many of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from models.links.strength import STRONG
from records.grounds import Link
from records.links import Kind, Role, Standing

# The most groups that one thing may join on its own. A displayed number is the easiest to share by chance.
MOST_JOINED, MOST_BY_DISPLAY = 20, 4
_TRUST: list[str] = [Kind.ACCOUNT, Kind.WEBSITE, Kind.PHONE, Kind.MONEY, Role.CALLER]


@dataclass(frozen=True)
class Drawn:
    rings: list[list[str]]
    hubs: set[str]  # the strong links that join nothing


class Groups:
    """Disjoint sets of members. SciPy has these, but takes longer to import than a decision takes."""

    def __init__(self) -> None:
        self._of: dict[str, list[str]] = {}

    def of(self, member: str) -> list[str]:
        return self._of.setdefault(member, [member])

    def join(self, a: str, b: str) -> None:
        smaller, larger = sorted((self.of(a), self.of(b)), key=len)
        if smaller is not larger:
            larger += smaller
            self._of.update(dict.fromkeys(smaller, larger))

    def all(self) -> list[list[str]]:
        return [group for member, group in self._of.items() if group[0] == member]

    def count(self, members: Iterable[str]) -> int:
        return len({self.of(member)[0] for member in members})


def draw(links: Sequence[Link]) -> Drawn:
    """`links` are strong or accepted. Things are taken from the most telling and rarest to the least."""
    groups, recordings = Groups(), Groups()
    by_thing: dict[tuple[int, str], list[Link]] = defaultdict(list)
    pairwise = []
    for link in links:
        if link.kind == Kind.DUPLICATE:
            groups.join(link.a, link.b)
            recordings.join(link.a, link.b)
        elif link.standing == Standing.ACCEPTED or link.strength < STRONG or link.kind not in _TRUST:
            pairwise.append(link)
        else:
            trust = Role.CALLER if Role.CALLER in (link.role_a, link.role_b) else link.kind
            by_thing[_TRUST.index(trust), link.thing].append(link)

    def established(shared: Sequence[Link]) -> set[str]:
        touched = {groups.of(end)[0] for link in shared for end in (link.a, link.b)}
        return {first for first in touched if len(groups.of(first)) > len(recordings.of(first))}

    def joined(key: tuple[int, str]) -> bool:
        most = MOST_BY_DISPLAY if _TRUST[key[0]] == Role.CALLER else MOST_JOINED
        if len(established(by_thing[key])) > most:
            return False
        for link in by_thing[key]:
            groups.join(link.a, link.b)
        return True

    hubs = [key for key in sorted(by_thing, key=lambda k: (k[0], len(by_thing[k]), k[1])) if not joined(key)]
    # One crew's phones each ring for many of its accounts. Groups that two hubs both join are no accident.
    touched = {key: established(by_thing[key]) for key in hubs}
    for one, other in combinations(hubs, 2):
        both = sorted(touched[one] & touched[other]) if one[1] != other[1] else []
        for first in both[1:]:
            groups.join(both[0], first)
    hubs = [key for key in hubs if not joined(key)]
    for link in pairwise:
        groups.join(link.a, link.b)
    return Drawn(
        [sorted(group) for group in groups.all() if recordings.count(group) > 1],
        {link.id for key in hubs for link in by_thing[key] if groups.of(link.a) is not groups.of(link.b)},
    )


def inherit(rings: Sequence[Sequence[str]], homes: Mapping[str, int]) -> list[list[int]]:
    """The earlier ids that each ring has a claim to, oldest first.

    An id goes to the ring that holds most of the members that first had it. So a merge keeps the oldest id,
    undoing it gives each part its own again, and in a split the larger part keeps it.
    """
    votes = Counter(
        (homes[member], place) for place, ring in enumerate(rings) for member in ring if member in homes
    )
    heirs: dict[int, int] = {}
    for home, place in sorted(votes, key=lambda vote: (vote[0], -votes[vote], rings[vote[1]][0])):
        heirs.setdefault(home, place)
    claims: list[list[int]] = [[] for _ in rings]
    for home, place in heirs.items():
        claims[place].append(home)
    return claims
