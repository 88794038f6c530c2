"""One call: its evidence, its score turn by turn, and verdicts on it."""

from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter, Depends, Form, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, Field

from casefile import calls, imports, listings, scores, verdicts
from records.frames import Reason, Status
from webui.access.roles import Investigator, Viewer
from webui.marks import runs_by_turn
from webui.pipeline import Obstacle, Pipeline, Unavailable
from webui.rendering import render

router = APIRouter()
MESSAGES = (*Status, *Reason, *verdicts.Verdict, *Obstacle, scores.WAITING, "all")


class Decision(BaseModel):
    verdict: verdicts.Verdict
    note: str = Field("", max_length=verdicts.LONGEST_NOTE)


def stored(request: Request, person: Viewer, call: str) -> str:
    with request.app.state.casefile.read() as db:
        if not calls.known(db, [call]):
            raise HTTPException(404, "No call has this id.")
    return call


Call = Annotated[str, Depends(stored)]


@router.get("/api/calls/{call}")
def evidence(request: Request, call: Call) -> dict[str, Any]:
    """`start` and `end` count characters of `text`. Facts and passages come most attended first."""

    def by_attention(frame: pl.DataFrame) -> list[dict[str, Any]]:
        ranked = frame.sort("attention", descending=True, nulls_last=True, maintain_order=True)
        return ranked.drop("call", "name", strict=False).to_dicts()

    with request.app.state.casefile.read() as db:
        return listings.calls(db, [call]).row(0, named=True) | {
            "invented": request.app.state.casefile.invented,
            "text": calls.texts(db, [call])["text"].item(),
            "turns": calls.turns(db, [call]).drop("call").to_dicts(),
            "facts": by_attention(listings.facts(db, [call])),
            "passages": by_attention(scores.load(db, [call]).passages),
            "sources": imports.sources_of(db, call).to_dicts(),
            "verdicts": verdicts.history(db, call).to_dicts(),
        }


@router.get("/calls/{call}", include_in_schema=False)
def call_page(request: Request, found: Annotated[dict[str, Any], Depends(evidence)]) -> HTMLResponse:
    facts = {f"fact-{fact['fact']}": fact | {"rank": rank} for rank, fact in enumerate(found["facts"], 1)}
    passages = {f"passage-{number}": passage for number, passage in enumerate(found["passages"])}
    spans = {key: (span["start"], span["end"]) for key, span in (facts | passages).items()}
    runs = runs_by_turn(found["text"], [(turn["start"], turn["end"]) for turn in found["turns"]], spans)
    context = {
        "call": found,
        "facts": facts,
        "passages": passages,
        "turns": list(zip(found["turns"], runs, strict=True)),
        "choices": list(verdicts.Verdict),
        "longest": {"note": verdicts.LONGEST_NOTE},
    }
    return render(request, "call.html", context)


@router.get("/api/calls/{call}/turns")
def score_by_turn(request: Request, call: Call) -> dict[str, Any]:
    """The score of the call as far as each turn, or in `unavailable` why there is none."""
    pipeline: Pipeline = request.app.state.pipeline
    try:
        points = pipeline.score_by_turn(call)
    except Unavailable as obstacle:
        return {"points": [], "unavailable": str(obstacle)}
    return {"points": points.select("turn", "score", "flagged", "status").to_dicts(), "unavailable": None}


@router.get("/calls/{call}/turns", include_in_schema=False)
def chart(request: Request, found: Annotated[dict[str, Any], Depends(score_by_turn)]) -> HTMLResponse:
    return render(request, "chart.html", found)


@router.post("/api/calls/{call}/verdicts", status_code=201)
def record_verdict(request: Request, person: Investigator, call: Call, decision: Decision) -> dict[str, Any]:
    """Supersedes the call's earlier verdicts, which are kept."""
    with request.app.state.casefile.write() as db:
        verdicts.record(db, call, decision.verdict, decision.note, person.name)
        return verdicts.history(db, call).row(0, named=True)


@router.post("/calls/{call}/verdicts", include_in_schema=False)
def submit_verdict(
    request: Request, person: Investigator, call: Call, decision: Annotated[Decision, Form()]
) -> RedirectResponse:
    record_verdict(request, person, call, decision)
    return RedirectResponse(f"/calls/{call}", 303)
