"""The declared shape of the frames about links and rings.

A member is a call or a victim's report. A call's `member` is its id, and a report's begins with `report:`.
"""

import hashlib
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

import polars as pl

REPORT = "report:"


class Mention(StrEnum):
    """What a call can name. The first six are identifiers, and the rest are details."""

    PHONE = "phone"
    ACCOUNT = "account"
    WEBSITE = "website"
    MESSENGER = "messenger"
    APP = "app"
    AMOUNT = "amount"
    PERSONA = "persona"  # whom a speaker claims to be, or hands the call to
    SUSPECT = "suspect"  # the culprit of the story
    CASE = "case"  # a case number
    PLACE = "place"


IDENTIFIERS = tuple(Mention)[:6]


class Role(StrEnum):
    PAY_TO = "pay to"  # an account where the money is to go
    OWN = "own"  # the victim's own account or phone
    PROP = "prop"  # an account or phone in the story
    CONTACT = "contact"  # a phone, website, messenger id or app that the victim is sent to
    CALLER = "caller"  # the number that was displayed, which can be forged
    CALLEE = "callee"
    UNCLEAR = "unclear"


# One row for each distinct (kind, value, role) of a call, at its clearest mention.
#   value   as it is shown and exported. Digits only for a phone, an account and an amount.
#   key     what two mentions of a kind must share to be one thing, with spelling errors folded away.
#           Null for what everyone shares: a public number, a placeholder, a well-known app, an amount.
#   weight  from 0 to 1: how much a match would mean, before the workspace's own counts are known.
#   bank, holder   of an account: its three-digit code and the holder's name, where they were said.
#   office  of a persona, folded like a key. Null when none was said.
#   start, end, quote   text[start:end] is the mention, and `quote` has a few words on each side too.
#           All are null for a caller or callee.
MENTIONS = pl.Schema(
    {
        "call": pl.String(),
        "kind": pl.String(),
        "value": pl.String(),
        "key": pl.String(),
        "weight": pl.Float64(),
        "role": pl.String(),
        "bank": pl.String(),
        "holder": pl.String(),
        "office": pl.String(),
        "start": pl.Int32(),
        "end": pl.Int32(),
        "quote": pl.String(),
    }
)


class Kind(StrEnum):
    """What a link rests on. A messenger id counts as a phone, and an app as a website."""

    ACCOUNT = "account"
    PHONE = "phone"
    WEBSITE = "website"
    PERSONA = "persona"
    STORY = "story"
    SCRIPT = "script"
    MONEY = "money"
    DUPLICATE = "duplicate"


# A ground's `basis` is the kind of mention that both ends share, or else money, script or duplicate.
KIND_OF: dict[str, str] = {kind: kind.value for kind in Kind} | {
    Mention.MESSENGER: Kind.PHONE.value,
    Mention.APP: Kind.WEBSITE.value,
    **dict.fromkeys((Mention.SUSPECT, Mention.CASE, Mention.PLACE), Kind.STORY.value),
}
# The roles in which an identifier is the crew's own.
CREWS = (Role.PAY_TO, Role.CONTACT, Role.CALLER, Role.UNCLEAR)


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


class Decision(StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Standing(StrEnum):
    """Whether a link joins its ends in a ring. The first two do."""

    ACCEPTED = "accepted"
    STRONG = "strong"
    SUGGESTED = "suggested"
    REJECTED = "rejected"


# Two calls that share wording. `kind` is script or duplicate, and the quotes are a passage that they share.
MATCHES = pl.Schema(
    {
        "a": pl.String(),
        "b": pl.String(),
        "kind": pl.String(),
        "strength": pl.Float64(),
        "quote_a": pl.String(),
        "quote_b": pl.String(),
    }
)

# `ring` is null for a member that is in none. `at` and `amount` are a report's first time and total loss.
MEMBERS = pl.Schema(
    {
        "member": pl.String(),
        "name": pl.String(),
        "ring": pl.String(),
        "at": pl.Datetime("us"),
        "amount": pl.Int64(),
    }
)

# What a member names, as the graph holds it. `thing` is the same in every member that names the same
# thing of that kind. An account's is its id in the ledger, or else `bank code:digits` or `digits`.
# `common` says that everyone shares it. Amounts are here too, with the digits as their `thing`.
NAMINGS = pl.Schema(
    {
        "member": pl.String(),
        "kind": pl.String(),
        "thing": pl.String(),
        "value": pl.String(),
        "common": pl.Boolean(),
        "role": pl.String(),
        "holder": pl.String(),
        "start": pl.Int32(),
        "end": pl.Int32(),
        "quote": pl.String(),
    }
)

# One for each (a, b, kind), where a < b. `link` is its id, which depends on nothing else.
LINKS = pl.Schema(
    {
        "link": pl.String(),
        "a": pl.String(),
        "b": pl.String(),
        "kind": pl.String(),
        "strength": pl.Float64(),
        "standing": pl.String(),
        "reason": pl.String(),
    }
)


@dataclass(frozen=True)
class Ties:
    """Some members, with all that each names and every link that touches any of them."""

    members: pl.DataFrame  # MEMBERS
    namings: pl.DataFrame  # NAMINGS
    links: pl.DataFrame  # LINKS
