"""The import pages. Their forms post to the API."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse

from casefile import deliveries
from casefile.losses import Removal
from records.account import bank_name
from webui.access.roles import Investigator
from webui.imports import causes, words
from webui.imports.shapes import Files, History, Job, Lines
from webui.pipeline import OpenCasefile
from webui.rendering import render
from webui.routers import imports, jobs, layouts
from webui.routers.imports_intake import LARGEST_UPLOAD

router = APIRouter(include_in_schema=False)
MESSAGES = (*words.MESSAGES, *causes.PATTERNS)
CALLS_SHOWN, RINGS_SHOWN = 5, 8
CALLS_WEIGHED = 200  # whose rings are offered
BANKS = [name for code in map("{:03}".format, range(1000)) if (name := bank_name(code)) != code]


def _page(request: Request, name: str, **context: Any) -> HTMLResponse:
    return render(request, f"imports/{name}.html", {"words": words, "banks": BANKS} | context)


@router.get("/import")
def start(
    request: Request,
    history: Annotated[History, Depends(imports.history)],
    pending: Annotated[list[Job], Depends(jobs.listing)],
) -> HTMLResponse:
    return _page(request, "files", history=history, jobs=pending, largest=LARGEST_UPLOAD)


@router.get("/import/transcript")
def transcript(request: Request, person: Investigator) -> HTMLResponse:
    return _page(request, "transcript")


@router.get("/import/report")
def report(request: Request, person: Investigator) -> HTMLResponse:
    return _page(request, "report")


@router.get("/import/layouts")
def remembered(
    request: Request, found: Annotated[list[layouts.Layout], Depends(layouts.saved)]
) -> HTMLResponse:
    return _page(request, "layouts", layouts=found)


@router.get("/import/undo")
def undo(request: Request, removal: Annotated[Removal, Depends(imports.foresee)]) -> HTMLResponse:
    return _page(request, "undo", removal=removal)


@router.get("/imports/{delivery}")
def delivery_page(
    request: Request,
    found: Annotated[Files, Depends(imports.files)],
    casefile: OpenCasefile,
    worker: jobs.Worker,
) -> HTMLResponse:
    with casefile.read() as db:
        flagged, count = deliveries.flagged_calls(db, found.delivery.delivery, CALLS_WEIGHED)
        first_call = deliveries.first_call(db, found.delivery.delivery)
    return _page(
        request,
        "delivery",
        found=found,
        flagged=count,
        calls=flagged.head(CALLS_SHOWN).to_dicts(),
        rings=flagged["ring"].drop_nulls().unique(maintain_order=True).head(RINGS_SHOWN).to_list(),
        first_call=first_call,
        working=bool(worker.jobs.pending()),
    )


@router.get("/imports/files/{receipt}")
def file_page(request: Request, found: Annotated[Lines, Depends(imports.lines)]) -> HTMLResponse:
    return _page(request, "columns" if found.preview else "file", found=found)
