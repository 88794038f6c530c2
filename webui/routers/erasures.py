"""Erasing a call or an import for good. Only an admin may, and only with a stated reason."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from casefile import calls, erasures
from casefile.erased import Erasure, PasswordNeeded
from records import pseudonyms
from webui.access.log import note
from webui.access.roles import Admin
from webui.exports import LONGEST_REASON, stated
from webui.imports import words
from webui.language import _
from webui.needs.erasing import Erasing
from webui.pipeline import OpenCasefile, provided
from webui.rendering import render

router = APIRouter(tags=["erasures"])
Eraser = Annotated[Erasing, provided(Erasing)]
MOST = 1_000
LOCKED = "A file that has to be redacted is locked. Give its password."
MESSAGES = (LOCKED, pseudonyms.NO_WORDS, pseudonyms.NO_NUMBERS, pseudonyms.NO_UPLOADS)


class Chosen(BaseModel):
    calls: list[Annotated[str, Field(max_length=100)]] = Field([], max_length=MOST, description="Ids.")
    imports: list[Annotated[int, Field(ge=1, le=2**62)]] = Field([], max_length=MOST)


class Erase(Chosen):
    reason: str = Field("", max_length=LONGEST_REASON, description="Goes into the audit log for good.")
    password: str = Field("", max_length=1000, description="Of a locked table. It is not kept.")


def _known(chosen: Chosen, casefile: OpenCasefile) -> None:
    with casefile.read() as db:
        files = erasures.files_of(db, chosen.imports)
        there = {*calls.known(db, chosen.calls), *(n for n in files if files[n][0] != erasures.ERASED)}
    if not there or there != {*chosen.calls, *chosen.imports}:
        raise HTTPException(404, _("There is nothing to erase. It may have been erased already."))


@router.get("/api/erasures")
def foresee(
    chosen: Annotated[Chosen, Query()], person: Admin, casefile: OpenCasefile, eraser: Eraser
) -> Erasure:
    """What an erasure would take, and what would stay. Changes nothing."""
    _known(chosen, casefile)
    return eraser.foresee(chosen.calls, chosen.imports)


@router.post("/api/erasures")
def erase(request: Request, asked: Erase, person: Admin, casefile: OpenCasefile, eraser: Eraser) -> Erasure:
    """Answers once the bytes are gone. 423 asks for the password of a locked table."""
    reason = stated(asked.reason)
    _known(asked, casefile)
    try:
        erasure = eraser.erase(asked.calls, asked.imports, reason, asked.password)
    except PasswordNeeded as error:
        raise HTTPException(423, _(LOCKED)) from error
    note(request, "erase", reason=reason, calls=len(erasure.calls), imports=list(erasure.imports))
    return erasure


@router.get("/erase", include_in_schema=False)
def erase_page(request: Request, erasure: Annotated[Erasure, Depends(foresee)]) -> Response:
    asked = request.query_params
    return _page(request, erasure, Erase.model_validate({n: asked.getlist(n) for n in Chosen.model_fields}))


@router.post("/erase", include_in_schema=False)
def erased_page(
    request: Request, asked: Annotated[Erase, Form()], person: Admin, casefile: OpenCasefile, eraser: Eraser
) -> Response:
    try:
        return _page(request, erase(request, asked, person, casefile, eraser), None)
    except HTTPException as error:
        if error.status_code == 404:
            raise
        return _page(request, foresee(asked, person, casefile, eraser), asked, error)


def _page(
    request: Request, erasure: Erasure, asked: Erase | None, fault: HTTPException | None = None
) -> Response:
    context = {"erasure": erasure, "form": asked, "fault": fault, "work": words.WORK}
    return render(request, "erasures/erase.html", context, fault.status_code if fault else 200)
