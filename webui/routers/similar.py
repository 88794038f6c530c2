"""The calls most like one, and two calls side by side."""

from sqlite3 import Connection
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from casefile import calls, listings
from models.similarity.passages import shared_passages
from webui.access.roles import Viewer
from webui.calls.shapes import Call, CallId, Span, Turn, known
from webui.marks import runs_by_turn
from webui.needs.calls import Comparing
from webui.pipeline import OpenCasefile, provided
from webui.rendering import render

router = APIRouter(tags=["calls"])


class SimilarCall(Call):
    rank: int
    strength: float
    shared: int = Field(description="How many passages the two share.")
    quote: str | None = Field(description="The longest of them, in this call's words.")


class Side(Call):
    text: str
    turns: list[Turn]
    shared: list[Span] = Field(description="The nth of one side says the same as the nth of the other.")


class Beside(BaseModel):
    a: Side
    b: Side


@router.get("/api/calls/{call}/similar")
def similar(
    casefile: OpenCasefile,
    comparing: Annotated[Comparing, provided(Comparing)],
    call: CallId,
    top: Annotated[int, Query(ge=1, le=50)] = 5,
) -> list[SimilarCall]:
    """The stored calls most like this one, however little that is. Likeness alone links nothing."""
    ranked = comparing.similar(call, top)
    with casefile.read() as db:
        others = listings.calls(db, ranked["other"].to_list())
        texts = dict(calls.texts(db, [call, *others["id"]]).iter_rows())
    found = []
    for other in others.join(ranked, left_on="id", right_on="other").sort("rank").to_dicts():
        text = texts[other["id"]]
        shared = [text[one.start_b : one.end_b] for one in shared_passages(texts[call], text)]
        found.append(SimilarCall(**other, shared=len(shared), quote=max(shared, key=len, default=None)))
    return found


@router.get("/calls/{call}/similar", include_in_schema=False)
def similar_part(
    request: Request, call: str, found: Annotated[list[SimilarCall], Depends(similar)]
) -> Response:
    return render(request, "calls/similar.html", {"call": call, "others": found})


@router.get("/api/calls/{call}/beside/{other}")
def beside(person: Viewer, casefile: OpenCasefile, call: CallId, other: str) -> Beside:
    """Two calls, and the passages that they share through a speech engine's errors."""
    both = call, known(casefile, person, other)
    with casefile.read() as db:
        a, b = (_side(db, one) for one in both)
    for passage in shared_passages(a.text, b.text):
        a.shared.append(Span(start=passage.start_a, end=passage.end_a))
        b.shared.append(Span(start=passage.start_b, end=passage.end_b))
    return Beside(a=a, b=b)


@router.get("/calls/{call}/beside/{other}", include_in_schema=False)
def beside_page(request: Request, found: Annotated[Beside, Depends(beside)]) -> Response:
    sides = []
    for side in (found.a, found.b):
        spans = {str(number): (span.start, span.end) for number, span in enumerate(side.shared, 1)}
        runs = runs_by_turn(side.text, [(turn.start, turn.end) for turn in side.turns], spans)
        share = sum(span.end - span.start for span in side.shared) / (len(side.text) or 1)
        sides.append((side, share, list(zip(side.turns, runs, strict=True))))
    return render(request, "calls/beside.html", {"a": found.a, "b": found.b, "sides": sides})


def _side(db: Connection, call: str) -> Side:
    words = {"text": calls.texts(db, [call])["text"].item(), "turns": calls.turns(db, [call]).to_dicts()}
    return Side.model_validate(listings.calls(db, [call]).row(0, named=True) | words | {"shared": []})
