"""Sending files, a transcript or a report, and opening files that were refused. Each starts a job."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from casefile import deliveries, jobs, receipts
from casefile.connections import explained
from casefile.folder import Casefile
from casefile.receipts import Way
from casefile.uploads import Upload
from records.errors import RingtraceError
from records.pseudonyms import NO_UPLOADS
from webui.access.limits import largest_body
from webui.access.log import note
from webui.access.roles import Investigator
from webui.imports import words
from webui.imports.causes import said
from webui.imports.receiving import receive
from webui.imports.shapes import UPLOAD, Columns, Faults, InPath, Job, Password
from webui.imports.typed import Report, Transcript, Typed
from webui.language import _
from webui.needs.jobs import Working
from webui.pipeline import OpenCasefile
from webui.routers.jobs import Worker, queued, title_of

router = APIRouter()
LARGEST_UPLOAD = 4 * 1024**3
LARGEST_TRANSCRIPT = 8_000_000  # the longest call that is read, with every character escaped
_FAULTS: dict[int | str, dict[str, Any]] = {422: {"model": Faults}}


def _real(person: Investigator, casefile: OpenCasefile) -> Casefile:
    if casefile.invented:
        raise HTTPException(409, _("This is the demo, which never holds real evidence."))
    if casefile.minimal:
        raise HTTPException(409, _(NO_UPLOADS))
    return casefile


Real = Annotated[Casefile, Depends(_real)]


@router.post("/api/imports", status_code=202, openapi_extra=UPLOAD)
@largest_body(LARGEST_UPLOAD)
async def upload(request: Request, casefile: Real, worker: Worker) -> Job:
    """Files or zips. A file's name may have folders, and is only ever text."""
    files = Upload(casefile, job := jobs.new_id())
    try:
        with explained(casefile.uploads):
            password = await receive(request, files)
        note(request, job=job, files=len(files.names))
        title = title_of(files.names)
        return await run_in_threadpool(
            queued, worker, "import", title, {"way": Way.UPLOAD}, None, password, job
        )
    except BaseException:
        files.discard()
        raise


@router.post("/api/imports/transcript", status_code=202, response_model=Job, responses=_FAULTS)
@largest_body(LARGEST_TRANSCRIPT)
def paste(typed: Transcript, casefile: Real, worker: Worker) -> Any:
    """One call. It is kept as an evidence file."""
    return _send(typed, Way.TRANSCRIPT, casefile, worker)


@router.post("/api/imports/report", status_code=202, response_model=Job, responses=_FAULTS)
def report(typed: Report, casefile: Real, worker: Worker) -> Any:
    """One payment that a victim reports. It is kept as an evidence file."""
    return _send(typed, Way.REPORT, casefile, worker)


def _send(typed: Typed, way: Way, casefile: Casefile, worker: Working) -> Job | JSONResponse:
    if faults := typed.faults():
        return JSONResponse({"detail": _("Check the marked fields."), "fields": faults}, 422)
    (name, content), files = typed.file(), Upload(casefile, job := jobs.new_id())
    with explained(casefile.uploads):
        files.open(name)
        files.write(content)
        files.seal()
    return queued(worker, "import", files.names[0], {"way": way}, job=job)


def _held(receipt: InPath, person: Investigator, casefile: OpenCasefile) -> dict[str, Any]:
    with casefile.read() as db:
        found = deliveries.receipt(db, receipt)
    if not found or not found["needs"]:
        raise HTTPException(404, _("That file no longer waits here. Send it again."))
    return found


Held = Annotated[dict[str, Any], Depends(_held)]


@router.post("/api/imports/files/{receipt}/password", status_code=202)
def unlock(given: Password, file: Held, worker: Worker) -> Job:
    """Tries it on every locked file of the same delivery. It is never stored."""
    return _retry(worker, file, {"needs": "password"}, given.password)


@router.post("/api/imports/files/{receipt}/columns", status_code=202)
def map_columns(given: Columns, file: Held, worker: Worker) -> Job:
    """Saves a layout for every file with this header, and reads the delivery's unknown tables again."""
    from ingest.statements.layouts import SEVERAL, Kind, Layout, missing

    labels, layout = words.ROLES[given.kind], given.model_dump(exclude={"password"})
    for group in missing(Kind(given.kind), [role for role, names in given.columns.items() if names]):
        wanted = " / ".join(_(labels[role]) for role in group)
        raise HTTPException(422, _("Choose a column for: %(roles)s", roles=wanted))
    for role in (role for role, names in given.columns.items() if names[1:] and role not in SEVERAL):
        raise HTTPException(422, _("Only one column can be: %(role)s", role=_(labels.get(role, role))))
    try:
        Layout.of("", layout)
    except RingtraceError as error:
        raise HTTPException(422, said(str(error))) from None
    return _retry(worker, file, {"needs": "columns", "layout": layout}, given.password)


def _retry(worker: Working, file: dict[str, Any], detail: dict[str, Any], password: str) -> Job:
    if file["needs"] != detail["needs"]:
        raise HTTPException(409, said(file["cause"]))
    return queued(
        worker, "retry", file["path"], detail | {"receipt": file["receipt"]}, file["delivery"], password
    )


@router.delete("/api/imports/files/{receipt}/hold", status_code=204)
def give_up(file: Held, casefile: OpenCasefile, worker: Worker) -> None:
    """Deletes the copy of a refused file that was held for a password or a layout."""
    with casefile.write() as db:
        receipts.give_up(db, file["receipt"])
    worker.wake()
