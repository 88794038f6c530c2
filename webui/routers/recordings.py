"""A call's recording. It is an unmasked original, so hearing it takes a role and a reason."""

import re
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Header, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, StreamingResponse
from pydantic import BaseModel, Field

from casefile.transcriptions import Transcriptions
from ingest.speech.transcriber import LOADING, STAGE
from webui.access.log import note, unlogged
from webui.access.roles import Investigator, Viewer
from webui.calls.shapes import CallId
from webui.exports import Reveal
from webui.language import _
from webui.needs.calls import Locked
from webui.pipeline import OpenCasefile
from webui.recordings import NEEDS_EXTRA, Permits, playable, source_of
from webui.rendering import render

CHUNK = 2**18
NO_RECORDING = "This call has no recording."

router = APIRouter(tags=["calls"])
MESSAGES = (NEEDS_EXTRA, NO_RECORDING, LOADING, STAGE)


async def _permits(request: Request) -> Permits:
    if not hasattr(request.app.state, "permits"):
        request.app.state.permits = Permits()
    return request.app.state.permits


Given = Annotated[Permits, Depends(_permits)]


class Recording(BaseModel):
    name: str
    transcribed: bool = Field(description="The call's words are a machine's transcript of it, made here.")
    model: str | None
    unheard: list[tuple[float, float]] = Field(
        description="Seconds with a voice, and no words to be trusted."
    )
    permitted: bool = Field(description="You have stated a reason, so `audio` answers.")


@router.get("/api/calls/{call}/recording")
def recording(person: Viewer, casefile: OpenCasefile, permits: Given, call: CallId) -> Recording | None:
    if not (source := source_of(casefile, call)):
        return None
    heard = Transcriptions(casefile.evidence).of_original(source.sha256) if source.transcribed else None
    return Recording(
        name=source.name,
        transcribed=source.transcribed,
        model=heard.model if heard else None,
        unheard=heard.unheard if heard else [],
        permitted=person.can("investigator") and permits.audio(person.name, call) is not None,
    )


@router.get("/calls/{call}/recording", include_in_schema=False)
@unlogged
def recording_card(
    request: Request, call: CallId, found: Annotated[Recording | None, Depends(recording)]
) -> Response:
    return (
        render(request, "calls/player.html", {"call": call, "recording": found}) if found else HTMLResponse()
    )


@router.post("/api/calls/{call}/recording", status_code=204)
def ask_to_hear(
    permit: Reveal,
    person: Investigator,
    casefile: OpenCasefile,
    permits: Given,
    call: CallId,
    password: Annotated[str, Form(max_length=1000, description="Of a locked zip. It is not kept.")] = "",
) -> None:
    """Opens `audio` to you for four hours. Answers 423 if it needs a password."""
    if not (source := source_of(casefile, call)):
        raise HTTPException(404, NO_RECORDING)
    note(permit.request, recording=source.sha256)
    try:
        permits.give(person.name, call, playable(casefile, source, password))
    except Locked as locked:
        raise HTTPException(423, str(locked)) from locked


@router.get("/api/calls/{call}/audio")
@unlogged
def audio(
    person: Investigator, permits: Given, call: CallId, span: Annotated[str, Header(alias="range")] = ""
) -> Response:
    """The original if browsers play its format, and otherwise WAV. Takes one range of bytes."""
    if not (found := permits.audio(person.name, call)):
        raise HTTPException(428, _("State a reason. It goes into the audit log."))
    start, end, headers = 0, len(found.content), {"Accept-Ranges": "bytes"}
    size = end
    if asked := re.fullmatch(r"bytes=(?:(\d{1,18})-(\d{0,18})|-(\d{1,18}))", span):
        first, last, tail = asked.groups()
        start, end = int(first) if first else max(size - int(tail), 0), min(int(last or size) + 1, size)
        if start >= end:
            return Response(status_code=416, headers={"Content-Range": f"bytes */{size}"})
        headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    chunks = (found.content[at : min(at + CHUNK, end)] for at in range(start, end, CHUNK))
    headers["Content-Length"] = str(end - start)
    return StreamingResponse(chunks, 206 if asked else 200, headers, found.media_type)
