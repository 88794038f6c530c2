"""A call's unmasked original, for those who state a reason."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field

from casefile import listings
from webui.calls.shapes import CallId
from webui.exports import Reveal
from webui.needs.calls import Comparing, Locked, Missing
from webui.pipeline import OpenCasefile, provided
from webui.rendering import render

Comparer = Annotated[Comparing, provided(Comparing)]
Password = Annotated[str, Form(max_length=1000, description="Of a locked zip or workbook. It is not kept.")]

router = APIRouter(tags=["calls"])
MESSAGES = tuple(Missing)


class Original(BaseModel):
    text: str = Field(description="Unmasked. Of a table, only this call's words.")
    sha256: str = Field(description="Of the file, which was checked as it was read.")


@router.get("/api/calls/{call}/original")
def original(permit: Reveal, comparing: Comparer, call: CallId) -> Original:
    """Read again from the evidence folder."""
    return locked_original(permit, comparing, call)


@router.post("/api/calls/{call}/original")
def locked_original(permit: Reveal, comparing: Comparer, call: CallId, password: Password = "") -> Original:
    """The same, where the file has a password."""
    text, sha256 = comparing.original(call, password)
    return Original(text=text, sha256=sha256)


@router.get("/calls/{call}/original", include_in_schema=False)
def original_page(
    request: Request, permit: Reveal, casefile: OpenCasefile, comparing: Comparer, call: CallId
) -> Response:
    return locked_original_page(request, permit, casefile, comparing, call)


@router.post("/calls/{call}/original", include_in_schema=False)
def locked_original_page(
    request: Request,
    permit: Reveal,
    casefile: OpenCasefile,
    comparing: Comparer,
    call: CallId,
    password: Password = "",
) -> Response:
    with casefile.read() as db:
        shown = listings.calls(db, [call]).row(0, named=True)
    context: dict[str, Any] = {"call": shown, "reason": permit.reason}
    try:
        context |= {"original": locked_original(permit, comparing, call, password), "locked": None}
    except Locked as locked:
        context |= {"locked": str(locked)}
    return render(request, "calls/original.html", context)
