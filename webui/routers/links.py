"""Links, and people's decisions on them."""

from datetime import datetime
from sqlite3 import Connection
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from casefile import decisions, links, ring_views
from records.grounds import Note
from records.links import Decision, Kind, Mention, Role, Standing
from webui import triage
from webui.access.roles import Investigator, Viewer
from webui.exports import Export, download
from webui.language import _, keyed
from webui.needs.linking import Linking
from webui.paging import Paged, PageNumber
from webui.pipeline import OpenCasefile, provided
from webui.rendering import render

SIZE = 10
router = APIRouter(tags=["rings"])
MESSAGES = (
    *links.SHARED.values(),
    *Note,
    *(keyed(term, "link") for term in (*Kind, *Standing)),
    *(keyed(term, "mention") for term in (*Mention, *Role)),
)


class Link(BaseModel):
    link: str
    kind: Kind
    strength: float
    standing: Standing
    reason: str = Field(description="In English. The fields below are its parts.")
    a: str
    b: str
    name_a: str
    name_b: str
    ring_a: str | None
    ring_b: str | None
    basis: str
    value: str | None
    role_a: Role | None
    role_b: Role | None
    quote_a: str | None
    quote_b: str | None
    note: str | None
    decided_by: str | None
    decided_at: datetime | None
    decided_note: str | None


class Links(Paged):
    links: list[Link]


class Decided(BaseModel):
    links: list[str] = Field([], max_length=10_000)
    member: str | None = Field(
        None, description="Also every link that holds this call or report in its ring."
    )
    decision: Decision | None = Field(description="Null undoes a decision.")
    note: triage.Note = ""


class PastDecision(BaseModel):
    decision: Decision | None
    note: str
    author: str
    at: datetime


def page_of_links(
    db: Connection, standing: Standing | None, kind: Kind | None, touching: list[str] | None, page: int
) -> tuple[list[dict[str, Any]], Paged]:
    found, total = links.page(db, standing, kind, touching, SIZE, (min(page, 2**53) - 1) * SIZE)
    if (paged := Paged.of(total, page, SIZE)).page != page:
        found = links.page(db, standing, kind, touching, SIZE, paged.rows.start)[0]
    return found.to_dicts(), paged


@router.get("/api/links", response_model=Links)
def listed(
    person: Viewer,
    casefile: OpenCasefile,
    standing: Standing | None = None,
    kind: Kind | None = None,
    member: str | None = None,
    page: PageNumber = 1,
) -> dict[str, Any]:
    """Strongest first. With no `member`, the standing is `suggested` unless another is asked for."""
    standing = standing or (None if member else Standing.SUGGESTED)
    with casefile.read() as db:
        found, paged = page_of_links(db, standing, kind, [member] if member else None, page)
    return dict(paged, links=found, standing=standing)


@router.get("/links", include_in_schema=False)
def links_page(request: Request, found: Annotated[dict[str, Any], Depends(listed)]) -> HTMLResponse:
    return render(
        request, "rings/links.html", {**found, "paged": found, "kinds": Kind, "standings": Standing}
    )


@router.post("/api/links/decisions", response_model=list[Link])
def decide(
    person: Investigator,
    casefile: OpenCasefile,
    asked: Decided,
    linking: Annotated[Linking, provided(Linking)],
) -> Any:
    """Accept or reject links, or undo that. Rings are drawn again at once."""
    with linking.changing() as db:
        chosen = [*asked.links, *(ring_views.holding(db, asked.member) if asked.member else ())]
        decisions.record(db, chosen, asked.decision, asked.note, "")
    with casefile.read() as db:
        return links.by_id(db, chosen).to_dicts()


@router.get("/api/links/{link}/decisions", response_model=list[PastDecision])
def history(person: Viewer, casefile: OpenCasefile, link: str) -> Any:
    """Newest first."""
    with casefile.read() as db:
        return decisions.history(db, [link]).to_dicts()


@router.get("/api/exports/links")
def export(permit: Export, casefile: OpenCasefile) -> Response:
    with casefile.read() as db:
        return download(links.table(db), _("Links"), permit)
