"""What a search gives: a page of each kind of thing, with the count of all."""

from datetime import datetime
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from records import links
from webui.calls.shapes import Call
from webui.money.rows import Report
from webui.paging import Paged

Hit = TypeVar("Hit")
Name = Literal["accounts", "identifiers", "personas", "calls", "reports", "counterparties", "rings", "cases"]


class Group(Paged, Generic[Hit]):
    hits: list[Hit]


class ThingHit(BaseModel):
    kind: links.Mention
    value: str
    thing: str = Field(description="An account's is its id.")
    holder: str | None
    calls: int = Field(description="How many name it.")
    reports: int
    rings: list[str]
    roles: list[links.Role]
    common: bool = Field(description="Everyone shares it, so it links nothing.")


class AccountHit(ThingHit):
    transfers: int
    flagged: int


class Snippet(BaseModel):
    before: str
    match: str
    after: str
    start: int = Field(description="Of the match, in the call's text.")


class CallHit(Call):
    why: Literal["names", "says", "name"] = Field(
        description="What matched: what it names, says or is called."
    )
    snippet: Snippet | None
    matches: int = Field(description="How often it says the phrase.")
    role: links.Role | None = Field(description="Of what it names.")


class PartyHit(BaseModel):
    """A name with no account, which belongs to the statement of `account`."""

    name: str
    account: str | None
    transfers: int
    flagged: int
    amount: int
    last_at: datetime


class RingHit(BaseModel):
    ring: str
    calls: int
    reports: int
    victims: int
    loss: int
    first: datetime | None
    last: datetime | None


class CaseHit(BaseModel):
    id: int
    title: str
    number: str
    officer: str
    status: str
    changed_at: datetime


class Found(BaseModel):
    q: str
    too_short: bool = Field(description="Nothing was looked for: it takes two letters or digits.")
    too_broad: bool = Field(description="Too many things match to follow each to its calls and rings.")
    accounts: Group[AccountHit]
    identifiers: Group[ThingHit] = Field(description="Phones, websites, messenger ids and apps.")
    personas: Group[ThingHit] = Field(description="And the suspects, case numbers and places of stories.")
    calls: Group[CallHit]
    reports: Group[Report]
    counterparties: Group[PartyHit]
    rings: Group[RingHit]
    cases: Group[CaseHit]
