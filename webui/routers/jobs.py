"""Long writes: what waits, how far each has come, and cancelling."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from casefile import deliveries, jobs
from ingest.hiding import hidden
from webui.access.log import unlogged
from webui.access.roles import Investigator
from webui.imports.causes import said
from webui.imports.shapes import Job, Stage
from webui.language import _
from webui.needs.jobs import Working
from webui.pipeline import provided
from webui.rendering import redirect, render

router = APIRouter()
Worker = Annotated[Working, provided(Working)]
FAILURES_SHOWN = timedelta(hours=1)


def _shown(job: jobs.Job) -> Job:
    stages = [Stage(name=name, done=done, total=total) for name, done, total in job.stages]
    return Job.model_validate(vars(job) | {"stages": stages, "error": job.error and said(job.error)})


def queued(
    worker: Working,
    kind: str,
    title: str,
    detail: dict[str, Any],
    delivery: int | None = None,
    password: str = "",
    job: str | None = None,
) -> Job:
    worker.queue(job := job or jobs.new_id(), kind, hidden(title), detail, delivery, password)
    found = worker.jobs.get(job)
    assert found
    return _shown(found)


def title_of(paths: Sequence[str]) -> str:
    return deliveries.title(paths) + (f" ({len(paths):,})" if paths[1:] else "")


@router.get("/api/jobs")
@unlogged
def listing(person: Investigator, worker: Worker) -> list[Job]:
    """Those that wait or run, in their order, and those that failed in the last hour."""
    since = (datetime.now(UTC) - FAILURES_SHOWN).isoformat(timespec="seconds")
    return [_shown(job) for job in worker.jobs.pending() + worker.jobs.failed_since(since)]


@router.get("/api/jobs/{job}")
@unlogged
def one(job: str, person: Investigator, worker: Worker) -> Job:
    if found := worker.jobs.get(job):
        return _shown(found)
    raise HTTPException(404, _("There is no such job."))


@router.delete("/api/jobs/{job}", status_code=204)
def cancel(found: Annotated[Job, Depends(one)], worker: Worker) -> None:
    if not worker.cancel(found.id):
        raise HTTPException(409, _("It has started already. You can undo it once it is done."))


@router.get("/import/jobs", include_in_schema=False)
@unlogged
def listing_part(request: Request, found: Annotated[list[Job], Depends(listing)], had: int = 0) -> Response:
    """`had` is how many were pending at the last look. When one ends, the history has news."""
    response = render(request, "imports/pending.html", {"jobs": found})
    if sum(job.state in ("queued", "running") for job in found) < had:
        response.headers["HX-Trigger"] = "job-ended"
    return response


@router.get("/import/jobs/{job}", include_in_schema=False)
@unlogged
def job_page(request: Request, found: Annotated[Job, Depends(one)], worker: Worker) -> Response:
    polled = "hx-request" in request.headers
    if found.state in (jobs.State.DONE, jobs.State.CANCELLED):
        result = f"/imports/{found.delivery}" if found.delivery else "/import"
        return Response(headers={"HX-Redirect": result}) if polled else redirect(result)
    pending = [job.id for job in worker.jobs.pending()]
    context: dict[str, Any] = {"job": found, "ahead": pending.index(found.id) if found.id in pending else 0}
    return render(request, "imports/progress.html" if polled else "imports/job.html", context)
