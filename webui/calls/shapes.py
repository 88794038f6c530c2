"""Calls as the API gives them, and the pages show them."""

from datetime import datetime
from typing import Annotated

from fastapi import Depends, HTTPException
from pydantic import BaseModel, Field

from casefile import calls
from casefile.verdicts import Verdict
from records import links
from records.frames import Status
from webui.access.roles import Viewer
from webui.pipeline import OpenCasefile

PLAIN_ACTS = ("statement", "demand", "question")

Attention = Annotated[float | None, Field(description="What the model weighed. It is not proof.")]
Second = Annotated[float | None, Field(description="Into the recording, where the transcript gives times.")]


def known(casefile: OpenCasefile, person: Viewer, call: str) -> str:
    with casefile.read() as db:
        if not calls.known(db, [call]):
            raise HTTPException(404, "No call has this id.")
    return call


CallId = Annotated[str, Depends(known)]


class Scored(BaseModel):
    score: float | None
    flagged: bool
    scam_type: str | None
    status: Status
    reason: str | None = Field(description="Why it is uncertain, or not scored.")
    weight_structure: float | None
    weight_lexical: float | None
    weight_entity: float | None
    model: str | None


class Call(Scored):
    id: str
    name: str
    at: datetime | None = Field(description="Korean time.")
    caller: str | None = Field(description="As displayed, which can be forged.")
    callee: str | None
    verdict: Verdict | None
    note: str | None
    assignee: str | None
    ring: str | None
    raised: str | None = Field(description="The link for which it is raised for review.")


class Span(BaseModel):
    """`text[start:end]`, counted in characters."""

    start: int
    end: int


class Turn(Span):
    turn: int
    speaker: str | None
    role: str
    second: Second


class Qualifier(BaseModel):
    family: str
    value: str
    attention: Attention


class ShortFact(BaseModel):
    fact: int
    relation: str
    act: str
    object_type: str
    quote: str
    attention: Attention

    @property
    def turned(self) -> bool:
        """Without its act, the relation would say the opposite of what was said."""
        return self.act not in PLAIN_ACTS


class Fact(ShortFact, Span):
    subject: str
    subject_type: str
    object: str
    turn: int
    role: str
    qualifiers: list[Qualifier]
    second: Second = None


class Passage(Span):
    attention: float


class Named(BaseModel):
    """An identifier, a persona or a detail of the story. A caller or callee has no place in the text."""

    kind: links.Mention
    value: str
    thing: str | None = Field(description="The same in every call that names it. An account's is its id.")
    role: links.Role
    bank: str | None
    holder: str | None
    common: bool = Field(description="Everyone shares it, so it links nothing.")
    quote: str | None
    start: int | None
    end: int | None


class CallSource(BaseModel):
    path: str
    row: int | None
    sha256: str | None = Field(description="Null in a minimal workspace, which keeps no originals.")
    author: str
    at: str


class CallVerdict(BaseModel):
    verdict: Verdict
    note: str
    author: str
    at: str
