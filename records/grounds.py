"""The rows that linking works on: who names a thing, what two members share, and the links that follow."""

import hashlib
from enum import IntEnum, StrEnum
from typing import NamedTuple


class Level(IntEnum):
    """How far a member is under suspicion. A verdict outranks the score."""

    CLEAR = 0
    UNCERTAIN = 1
    SUSPECT = 2  # flagged, confirmed, or a victim's report


class Note(StrEnum):
    """What a reader should know before leaning on a link."""

    FORGEABLE = "A displayed caller number can be forged."
    VICTIMS = "It is a victim's own."
    PROP = "It is a prop in the story."
    LISTED = "One of the calls lists many of them."
    WIDESPREAD = "Many other calls share it."
    DISOWNED = "The earlier links on this were rejected."
    INFERRED = "Only time and amount join the two ends of a transfer."
    HUB = "It is a hub that would fuse several rings, so it joins none."


class Ground(NamedTuple):
    """One thing that two members share, where a < b. `value` is that thing as it is shown."""

    a: str
    b: str
    basis: str
    thing: str
    strength: float
    value: str | None
    role_a: str | None
    role_b: str | None
    quote_a: str | None
    quote_b: str | None
    note: str | None  # the name of a Note


class Link(NamedTuple):
    """All the grounds of one kind between two members, shown by the strongest."""

    id: str
    a: str
    b: str
    kind: str
    basis: str
    thing: str
    strength: float
    value: str | None
    role_a: str | None
    role_b: str | None
    quote_a: str | None
    quote_b: str | None
    note: str | None
    standing: str
    raises: str | None  # the end that it raises for review


class Holder(NamedTuple):
    """A member that names a thing."""

    member: str
    number: int  # in the order of arrival
    level: int
    value: str
    weight: float
    role: str
    office: str | None
    quote: str | None
    others: int  # how many things of this kind the member names, if it is a call
    copy: bool  # a duplicate of an earlier call


def link_id(a: str, b: str, kind: str) -> str:
    """Decisions are stored under it, so this recipe never changes."""
    return hashlib.sha256(f"{a} {b} {kind}".encode()).hexdigest()[:16]
