"""The queue of transfers."""

from datetime import date
from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from casefile import ledger_views, transfer_queue
from casefile.transfer_queue import Wanted
from models.transfers.words import WORDS
from records.account import bank_name
from records.frames import Status
from webui.access.roles import Viewer
from webui.exports import Export, download
from webui.language import _
from webui.money import rows
from webui.money.rows import Transfer, View
from webui.paging import Paged, PageNumber
from webui.pipeline import OpenCasefile
from webui.rendering import render
from webui.triage import assignable

PAGE = 50
WORKBOOK_ROWS = 100_000  # a workbook of more keeps the server busy for minutes
MESSAGES = WORDS.values()

Tab = Literal["flagged", "not-flagged", "not-scored", "all"]
Sort = Literal["score", "-score", "at", "-at", "amount", "-amount"]
Won = Annotated[int | None, Query(ge=0, le=10**18)]

router = APIRouter()


class Queue(Paged):
    counts: dict[Tab, int]
    transfers: list[Transfer]


async def _wanted(
    status: Tab = "flagged",
    verdict: Literal["confirmed", "refuted", "inconclusive", "-"] | None = None,
    assignee: Annotated[str, Query(max_length=100, description="`-` is nobody, as for `verdict`.")] = "",
    since: date | None = None,
    until: Annotated[date | None, Query(description="That day included.")] = None,
    least: Won = None,
    most: Won = None,
    account: Annotated[str, Query(max_length=200, description="Its id, digits of it, or its holder.")] = "",
    bank: Annotated[str, Query(max_length=3, description="Its three-digit code.")] = "",
    name: Annotated[str, Query(max_length=500, description="At either end, exactly.")] = "",
    sort: Sort = "-score",
) -> Wanted:
    shown = None if status == "all" else Status(status.replace("-", " "))
    filters = verdict, assignee, since, until, least, most, account.strip(), bank, name
    return Wanted(shown, *filters, sort.lstrip("-"), sort.startswith("-"))


Asked = Annotated[Wanted, Depends(_wanted)]


@router.get("/api/transfers")
def transfers(
    person: Viewer, casefile: OpenCasefile, view: View, wanted: Asked, page: PageNumber = 1
) -> Queue:
    """A page of transfers, and how many of each status pass the other filters."""
    with casefile.read() as db:
        places, counts = transfer_queue.select(db, view, wanted)
        paged = Paged.of(len(places), page, PAGE)
        listed = rows.transfers(db, view, view.transfers[places[paged.rows]])
    tabs = {status.replace(" ", "-"): count for status, count in counts.items()} | {
        "all": sum(counts.values())
    }
    return Queue.model_validate(dict(paged, counts=tabs, transfers=listed))


@router.get("/api/exports/transfers", response_class=Response)
def export_transfers(permit: Export, casefile: OpenCasefile, wanted: Asked) -> Response:
    """Every page of the same, with the columns of `ringtrace export transfers`."""
    view = ledger_views.current(casefile, exact=True)
    with casefile.read() as db:
        places = transfer_queue.select(db, view, wanted)[0]
        if permit.format == "xlsx" and len(places) > WORKBOOK_ROWS:
            most = f"{WORKBOOK_ROWS:,}"
            raise HTTPException(
                422, _("A workbook takes %(count)s transfers. Filter them, or choose CSV.", count=most)
            )
        table = view.described(db, view.transfers[places])
    reasons = {signs: rows.reason(signs) for signs in table["signs"].drop_nulls().unique()}
    table = table.with_columns(reason=pl.col("signs").replace(reasons)).drop("signs", "memo")
    return download(table, _("Transfers"), permit)


@router.get("/transfers", include_in_schema=False)
def transfers_page(
    request: Request, casefile: OpenCasefile, view: View, queue: Annotated[Queue, Depends(transfers)]
) -> Response:
    with casefile.read() as db:
        assignees = assignable(request, db)
    banks = {code: bank_name(code) for code in view.accounts["bank"].drop_nulls().unique().sort()}
    context = {"queue": queue, "assignees": assignees, "banks": banks, "stored": view.transfers.height}
    return render(request, "money/transfers.html", context)
