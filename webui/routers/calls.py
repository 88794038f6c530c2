"""One call: its evidence, and its score turn by turn."""

from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from casefile import calls, imports, letters, links, listings, namings, scores, verdicts
from casefile.tables import select
from records.frames import PASSAGES, Reason, Status
from webui.calls import picture
from webui.calls.shapes import Call, CallId, CallSource, CallVerdict, Fact, Named, Passage, Turn
from webui.marks import runs_by_turn
from webui.pipeline import Obstacle, OpenCasefile, Pipeline, Unavailable
from webui.rendering import render
from webui.triage import assignable

LINKS_PAGE = 5
FACTS_DRAWN = 12

router = APIRouter()
MESSAGES = (*Status, *Reason, *verdicts.Verdict, *Obstacle, scores.WAITING, "all")


class Evidence(Call):
    invented: bool
    text: str = Field(description="Masked, one turn a line.")
    turns: list[Turn]
    facts: list[Fact] = Field(description="Most attended first, as passages are.")
    passages: list[Passage]
    named: list[Named]
    sources: list[CallSource]
    verdicts: list[CallVerdict] = Field(description="Newest first. The first stands.")
    review_reason: str | None = Field(description="Why it is raised for review, in English.")


class Point(BaseModel):
    turn: int
    score: float | None
    flagged: bool
    status: Status


class Points(BaseModel):
    points: list[Point]
    unavailable: str | None


@router.get("/api/calls/{call}")
def evidence(casefile: OpenCasefile, call: CallId) -> Evidence:
    """Its links are at `/api/links?member=ID`."""

    def by_attention(frame: pl.DataFrame) -> list[dict[str, Any]]:
        return frame.sort("attention", descending=True, nulls_last=True, maintain_order=True).to_dicts()

    with casefile.read() as db:
        found, turns = listings.calls(db, [call]).row(0, named=True), calls.turns(db, [call])
        facts = listings.facts(db, [call])
        parts = {
            "invented": casefile.invented,
            "text": calls.texts(db, [call])["text"].item(),
            "turns": turns.to_dicts(),
            "facts": by_attention(facts.with_columns(turns["second"].gather(facts["turn"]))),
            "passages": by_attention(select(db, "passages", PASSAGES, [call])),
            "named": namings.listing(db, [call]).to_dicts(),
            "sources": imports.as_shown(db, imports.sources_of(db, call)).to_dicts(),
            "verdicts": verdicts.history(db, call).to_dicts(),
            "review_reason": found["raised"] and links.by_id(db, [found["raised"]])["reason"].first(),
        }
    return Evidence.model_validate(found | parts)


@router.get("/calls/{call}", include_in_schema=False)
def call_page(
    request: Request,
    casefile: OpenCasefile,
    shown: Annotated[Evidence, Depends(evidence)],
    find: Annotated[str, Query(max_length=200)] = "",
    every_fact: bool = False,
) -> Response:
    facts = {f"fact-{fact.fact}": fact for fact in shown.facts}
    passages = {f"passage-{number}": passage for number, passage in enumerate(shown.passages)}
    named = {f"named-{one.start}": one for one in shown.named if one.start is not None}
    marked: dict[str, Any] = facts | passages | named
    spans = {key: (one.start, one.end) for key, one in marked.items()}
    spans |= {f"found-{n}": span for n, span in enumerate(letters.spans(shown.text, letters.letters(find)))}
    runs = runs_by_turn(shown.text, [(turn.start, turn.end) for turn in shown.turns], spans)
    drawn = shown.facts if every_fact else shown.facts[:FACTS_DRAWN]
    with casefile.read() as db:
        raising = links.by_id(db, [shown.raised]).to_dicts() if shown.raised else []
        assignees = assignable(request, db)
    context = {
        "call": shown,
        "facts": facts,
        "ranks": {key: rank for rank, key in enumerate(facts, 1)},
        "passages": passages,
        "named": named,
        "turns": list(zip(shown.turns, runs, strict=True)),
        "drawn": len(drawn),
        "elements": picture.elements(drawn),
        "entity_name": picture.entity_name,
        "raising": raising,
        "assignees": assignees,
    }
    return render(request, "calls/call.html", context)


@router.get("/calls/{call}/links", include_in_schema=False)
def call_links(request: Request, casefile: OpenCasefile, call: CallId) -> Response:
    with casefile.read() as db:
        found, total = links.page(db, None, None, [call], LINKS_PAGE, 0)
    return render(request, "calls/links.html", {"call": call, "links": found.to_dicts(), "total": total})


@router.get("/api/calls/{call}/turns")
def score_by_turn(request: Request, call: CallId) -> Points:
    """The score of the call as far as each turn, or in `unavailable` why there is none."""
    pipeline: Pipeline = request.app.state.pipeline
    try:
        return Points.model_validate({"points": pipeline.score_by_turn(call).to_dicts(), "unavailable": None})
    except Unavailable as obstacle:
        return Points(points=[], unavailable=str(obstacle))


@router.get("/calls/{call}/turns", include_in_schema=False)
def chart(request: Request, found: Annotated[Points, Depends(score_by_turn)]) -> Response:
    return render(request, "calls/chart.html", dict(found))
