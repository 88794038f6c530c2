"""A trace's freeze requests, to print or to save."""

import io
from typing import Annotated, Literal
from zipfile import ZipFile

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import HTMLResponse

from casefile import ledger_views
from graph.tracing.requests import NOTHING_LEFT, candidates, choose
from records.pseudonyms import NO_NUMBERS
from webui.access.log import note
from webui.exports import Reason, attachment
from webui.money import papers
from webui.money.letters import Letter, letters
from webui.money.starts import Started, Tracer
from webui.pipeline import OpenCasefile

MESSAGES = [NOTHING_LEFT]

Chosen = Annotated[
    list[str] | None,
    Query(description="The accounts to name. Left out: all that hold traced money and cannot be a victim's."),
]

router = APIRouter()


@router.get("/api/freeze-requests")
def freeze_requests(
    permit: Reason, casefile: OpenCasefile, tracer: Tracer, start: Started, freeze: Chosen = None
) -> list[Letter]:
    """One for each bank, in Korean. A victim's account is refused."""
    casefile.refuse_if_minimal(NO_NUMBERS)
    found = tracer.trace(start)
    if freeze is None:
        requests = choose(found)
    else:
        requests = choose(found, set(candidates(found)["account"]) - set(freeze), freeze)
    note(permit.request, accounts=requests.accounts.height)
    view = ledger_views.current(casefile, exact=True)
    with casefile.read() as db:
        return letters(requests, view.sources_of(db, requests.deposits["transfer"]))


Letters = Annotated[list[Letter], Depends(freeze_requests)]


@router.get("/api/exports/freeze-requests", response_class=Response)
def export_freeze_requests(
    permit: Reason, casefile: OpenCasefile, found: Letters, format: Literal["xlsx", "html"] = "xlsx"
) -> Response:
    """The same as a workbook or a page to print. For several banks, a zip with a file for each."""
    files = papers.saved(found, casefile.invented, [f".{format}"])
    if len(files) == 1:
        ((name, content),) = files.items()
        return attachment(content, name, permit)
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return attachment(file.getvalue(), "지급정지요청.zip", permit)


@router.get("/freeze-requests", include_in_schema=False)
def freeze_requests_page(casefile: OpenCasefile, found: Letters) -> Response:
    return HTMLResponse(papers.page(found, casefile.invented, served=True))
