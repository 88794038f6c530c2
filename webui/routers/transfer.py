"""One transfer: the rows that tell of it, and what people have decided."""

from datetime import datetime
from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from pydantic import BaseModel, Field

from casefile import assignments, transfer_verdicts
from casefile.verdicts import Verdict
from webui.access.roles import Investigator, Viewer
from webui.language import _
from webui.money import rows
from webui.money.rows import Placed, Transfer, View
from webui.pipeline import OpenCasefile
from webui.rendering import redirect, render
from webui.triage import NewAssignee, NewVerdict, assignable

router = APIRouter()


class SourceRow(Placed):
    kind: Literal["statement", "table", "report"]
    side: Literal["from", "to"] | None = Field(description="The end whose statement it is.")
    memo: str | None


class TransferVerdict(BaseModel):
    verdict: Verdict
    note: str
    author: str
    at: datetime


class TransferAssignment(BaseModel):
    assignee: str | None
    author: str
    at: datetime


class TransferDetail(Transfer):
    sources: list[SourceRow]
    verdicts: list[TransferVerdict] = Field(description="Newest first. The first stands.")
    assignments: list[TransferAssignment]


def _found(person: Viewer, view: View, transfer: int) -> pl.DataFrame:
    if (found := view.by_id([transfer])).is_empty():
        raise HTTPException(404, _("No transfer has this id."))
    return found


Found = Annotated[pl.DataFrame, Depends(_found)]


@router.get("/api/transfers/{transfer}")
def transfer(person: Viewer, casefile: OpenCasefile, view: View, found: Found) -> TransferDetail:
    """The id of one that was merged away gives what it became."""
    entries = view.entries_of(found["transfer"])
    with casefile.read() as db:
        more = {
            "sources": view.sources_of(db, found["transfer"]).to_dicts(),
            "verdicts": transfer_verdicts.history(db, entries).to_dicts(),
            "assignments": transfer_verdicts.assigned(db, entries).to_dicts(),
        }
        return TransferDetail.model_validate(dict(rows.transfers(db, view, found)[0]) | more)


@router.post("/api/transfers/{transfer}/verdict", status_code=204)
def judge_transfer(person: Investigator, casefile: OpenCasefile, found: Found, new: NewVerdict) -> None:
    """It supersedes the one before, and both are kept."""
    with casefile.write() as db:
        transfer_verdicts.record(db, found["transfer"][0], new.verdict, new.note, person.name)


@router.post("/api/transfers/{transfer}/assignee", status_code=204)
def assign_transfer(person: Investigator, casefile: OpenCasefile, found: Found, new: NewAssignee) -> None:
    with casefile.write() as db:
        assignments.assign(db, "transfer", str(found["transfer"][0]), new.assignee, person.name)


@router.get("/transfers/{transfer}", include_in_schema=False)
def transfer_page(
    request: Request, casefile: OpenCasefile, shown: Annotated[TransferDetail, Depends(transfer)]
) -> Response:
    with casefile.read() as db:
        assignees = assignable(request, db)
    return render(request, "money/transfer.html", {"transfer": shown, "assignees": assignees})


@router.post("/transfers/{transfer}/verdict", include_in_schema=False)
def verdict_form(
    person: Investigator, casefile: OpenCasefile, found: Found, new: Annotated[NewVerdict, Form()]
) -> Response:
    judge_transfer(person, casefile, found, new)
    return redirect(f"/transfers/{found['transfer'][0]}", _("The verdict is recorded."))


@router.post("/transfers/{transfer}/assignee", include_in_schema=False)
def assignee_form(
    person: Investigator, casefile: OpenCasefile, found: Found, new: Annotated[NewAssignee, Form()]
) -> Response:
    assign_transfer(person, casefile, found, new)
    return redirect(f"/transfers/{found['transfer'][0]}", _("The assignee is recorded."))
