"""The declared shape of the frames about links and rings.

A member is a call or a victim's report. A call's `member` is its id, and a report's begins with `report:`.
"""

from dataclasses import dataclass
from enum import StrEnum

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
