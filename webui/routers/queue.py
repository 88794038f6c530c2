"""The queue: calls by score, each with what the model weighed most."""

from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from casefile import call_queue, links, listings
from casefile.call_queue import ALL, RAISED, Wanted
from casefile.calls import any_stored
from records.frames import Status
from webui.access.roles import Viewer
from webui.calls.shapes import Call, ShortFact
from webui.exports import Export, download
from webui.language import _
from webui.paging import Paged, PageNumber, pages
from webui.pipeline import OpenCasefile
from webui.rendering import render
from webui.triage import assignable

PAGE = 50
TOP_FACTS = 3

Tab = Literal["flagged", "uncertain", "raised", "not-flagged", "not-scored", "all"]
Sort = Literal["score", "-score", "at", "-at", "name", "-name"]
TABS: dict[Tab, str] = {
    "flagged": Status.FLAGGED,
    "uncertain": Status.UNCERTAIN,
    "raised": RAISED,
    "not-flagged": Status.NOT_FLAGGED,
    "not-scored": Status.NOT_SCORED,
    "all": ALL,
}

router = APIRouter()


class QueuedCall(Call):
    facts: list[ShortFact] = Field(description="The most attended, with each relation once.")
    review_reason: str | None = Field(description="Why it is raised for review, in English.")


class CallQueue(Paged):
    invented: bool
    status: Tab
    counts: dict[Tab, int] = Field(description="Those that pass the other filters.")
    pages: int
    calls: list[QueuedCall]


async def _wanted(
    status: Annotated[Tab, Query(description="`raised` calls are in another status too.")] = "flagged",
    verdict: Literal["confirmed", "refuted", "inconclusive", "-"] | None = None,
    assignee: Annotated[str, Query(max_length=100, description="`-` is none, here and in `ring`.")] = "",
    scam_type: Literal["authority", "loan", "other"] | None = None,
    ring: Annotated[str, Query(max_length=20)] = "",
    since: date | None = None,
    until: Annotated[date | None, Query(description="That day included.")] = None,
    sort: Sort = "-score",
) -> Wanted:
    filters = verdict, assignee, scam_type, ring.strip(), since, until
    return Wanted(TABS[status], *filters, sort.lstrip("-"), sort.startswith("-"))


Asked = Annotated[Wanted, Depends(_wanted)]


@router.get("/api/calls")
def queue(person: Viewer, casefile: OpenCasefile, wanted: Asked, page: PageNumber = 1) -> CallQueue:
    """A page of calls. Those with no score or time come last when sorted by it."""
    with casefile.read() as db:
        numbers, counts = call_queue.select(db, wanted)
        paged = Paged.of(len(numbers), page, PAGE)
        calls = listings.numbered(db, numbers[paged.rows].tolist())
        facts = listings.weighed_most(db, calls["id"].to_list(), TOP_FACTS)
        reasons = dict(links.by_id(db, calls["raised"].drop_nulls()).select("link", "reason").iter_rows())
    by_call = facts.rows_by_key("call", named=True)
    listed = [
        QueuedCall.model_validate(
            call | {"facts": by_call.get(call["id"], []), "review_reason": reasons.get(call["raised"])}
        )
        for call in calls.to_dicts()
    ]
    return CallQueue(
        **dict(paged),
        invented=casefile.invented,
        status=next(tab for tab, status in TABS.items() if status == wanted.status),
        counts={tab: counts[status] for tab, status in TABS.items()},
        pages=pages(paged.total, PAGE),
        calls=listed,
    )


@router.get("/api/exports/calls", response_class=Response)
def export_calls(permit: Export, casefile: OpenCasefile, wanted: Asked) -> Response:
    """Every page of the same, with the columns of `ringtrace export calls`."""
    with casefile.read() as db:
        table = listings.table(db, listings.numbered(db, call_queue.select(db, wanted)[0].tolist()))
    return download(table, _("Calls"), permit)


@router.get("/", include_in_schema=False)
def queue_page(
    request: Request, casefile: OpenCasefile, listed: Annotated[CallQueue, Depends(queue)]
) -> Response:
    with casefile.read() as db:
        why = links.by_id(db, [call.raised for call in listed.calls if call.raised])
        context = {"assignees": assignable(request, db), "stored": any_stored(db)}
    raising = why.rows_by_key("link", named=True, unique=True)
    return render(request, "calls/queue.html", context | {"queue": listed, "raising": raising})
