"""Reading cases."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from casefile import case_items, cases
from casefile.case_items import ItemKind
from casefile.cases import Case, CaseStatus
from webui.access.log import unlogged
from webui.access.roles import Viewer
from webui.cases.accounts import CaseAccount, accounts
from webui.cases.history import CaseChange, CaseItem, history
from webui.cases.holdings import Holdings, look_up
from webui.cases.offences import Schedule, schedule
from webui.cases.timeline import CaseEvent, timeline
from webui.language import _, keyed
from webui.money.rows import View
from webui.paging import Paged, PageNumber
from webui.pipeline import OpenCasefile
from webui.rendering import render

SIZE = 50
Tab = Literal["timeline", "offences", "accounts", "history"]
MESSAGES = [keyed(term, "case") for term in (*CaseStatus, *ItemKind)]

router = APIRouter(tags=["cases"])


@dataclass(frozen=True)
class ListedCase(Case):
    calls: int
    reports: int
    accounts: int
    holds: bool  # the item that was asked about


class CaseList(Paged):
    cases: list[ListedCase]
    statuses: dict[CaseStatus, int]


class CaseRing(BaseModel):
    ring: str
    now: str | None = Field(description="Its id after any merge. Null if it has fallen apart.")
    gained: list[CaseItem] = Field(description="In the ring, and never yet in the case.")
    lost: list[CaseItem] = Field(description="In the case because of the ring, but no longer in the ring.")


class WholeCase(BaseModel):
    case: Case
    counts: dict[ItemKind, int] = Field(description="Of the items whose evidence is there.")
    rings: list[CaseRing]
    accounts: list[CaseAccount]
    schedule: Schedule
    timeline: list[CaseEvent]
    gone: list[CaseItem] = Field(description="Held, but their evidence was undone or erased.")
    removed: list[CaseItem] = Field(description="They can be put back.")


@router.get("/api/cases")
def list_cases(
    person: Viewer,
    casefile: OpenCasefile,
    q: Annotated[str, Query(max_length=200, description="Part of a title or case number.")] = "",
    status: CaseStatus | None = None,
    kind: ItemKind | None = None,
    item: Annotated[str, Query(description="With `kind`: sets `holds` on the cases that hold it.")] = "",
    page: PageNumber = 1,
) -> CaseList:
    """The last changed come first."""
    with casefile.read() as db:
        found = cases.find(db, q)
        statuses = Counter(one.status for one in found)
        found = [one for one in found if status in (None, one.status)]
        paged = Paged.of(len(found), page, SIZE)
        counts = Counter(case_items.counts(db, [one.id for one in found[paged.rows]]))
        holders = {one.id for one in cases.holding(db, kind, item)} if kind else set()
    listed = [
        ListedCase(
            **asdict(one),
            calls=counts[one.id, ItemKind.CALL],
            reports=counts[one.id, ItemKind.REPORT],
            accounts=counts[one.id, ItemKind.ACCOUNT],
            holds=one.id in holders,
        )
        for one in found[paged.rows]
    ]
    return CaseList(cases=listed, statuses=statuses, **dict(paged))


@router.get("/cases", include_in_schema=False)
def cases_page(request: Request, listed: Annotated[CaseList, Depends(list_cases)]) -> Response:
    return render(request, "cases/list.html", {"listed": listed, "statuses": CaseStatus})


@router.get("/rings/{ring}/cases", include_in_schema=False)
@unlogged
def cases_of_ring(request: Request, person: Viewer, casefile: OpenCasefile, ring: str) -> Response:
    with casefile.read() as db:
        return render(request, "cases/of_ring.html", {"found": cases.holding(db, ItemKind.RING, ring)})


@router.get("/api/cases/{case}")
def read_case(person: Viewer, casefile: OpenCasefile, view: View, case: int) -> WholeCase:
    with casefile.read() as db:
        return _whole(Holdings(db, view, case))


@router.get("/api/cases/{case}/history")
def read_case_history(person: Viewer, casefile: OpenCasefile, view: View, case: int) -> list[CaseChange]:
    """Newest first, with every earlier text."""
    with casefile.read() as db:
        return history(Holdings(db, view, case))


@router.get("/cases/{case}", include_in_schema=False)
def case_page(
    request: Request,
    person: Viewer,
    casefile: OpenCasefile,
    view: View,
    case: int,
    tab: Tab = "timeline",
    kind: ItemKind | None = None,
    page: PageNumber = 1,
) -> Response:
    with casefile.read() as db:
        whole = _whole(held := Holdings(db, view, case))
        lists: dict[str, list[Any]] = {
            "timeline": [event for event in whole.timeline if kind in (None, event.kind)],
            "offences": whole.schedule.offences,
            "accounts": whole.accounts,
            "history": history(held) if tab == "history" else [],
        }
    paged = Paged.of(len(lists[tab]), page, SIZE)
    shown = {"tab": tab, "kind": kind, "paged": paged, "rows": lists[tab][paged.rows]}
    return render(request, "cases/case.html", dict(whole) | shown | {"statuses": CaseStatus})


@router.get("/api/cases/{case}/views/{view}/image", response_class=Response)
def saved_view_image(person: Viewer, casefile: OpenCasefile, case: int, view: int) -> Response:
    with casefile.read() as db:
        if not (image := case_items.image(db, case, view)):
            raise HTTPException(404, _("This view has no picture."))
    return Response(image, media_type="image/png")


def _whole(held: Holdings) -> WholeCase:
    offences = schedule(held)
    gained = [one for drift in held.drifts for one in drift.gained]
    found = held.found | look_up(held.db, held.view, held.case.id, gained)
    return WholeCase(
        case=held.case,
        counts={kind: len(held.held(kind)) for kind in ItemKind},
        rings=[
            CaseRing(
                ring=drift.ring,
                now=drift.now,
                gained=[CaseItem.of(one, found) for one in drift.gained],
                lost=[CaseItem.of(one, found) for one in drift.lost],
            )
            for drift in held.drifts
        ],
        accounts=accounts(held, offences),
        schedule=offences,
        timeline=timeline(held),
        gone=[CaseItem.of((step.kind, step.item), found) for step in held.gone],
        removed=[CaseItem.of(key, found) for key, step in held.steps.items() if not step.held],
    )
