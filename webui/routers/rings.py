"""The rings, and each ring with what holds it together."""

from datetime import datetime
from sqlite3 import Connection
from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from casefile import ledger_views, links, ring_views, rings
from casefile.ledger_view import LedgerView
from records.links import Mention, Role, Standing
from webui.access.roles import Viewer
from webui.exports import Export, download
from webui.language import _
from webui.paging import Paged, PageNumber, ordered
from webui.pipeline import OpenCasefile
from webui.rendering import render
from webui.ring_picture import picture
from webui.routers.links import Link, page_of_links

LISTED, LISTED_OF_ONE = 50, 12
Sort = Annotated[str, Query(pattern=f"^-?({'|'.join(list(rings.RINGS)[1:])})$")]
router = APIRouter(tags=["rings"])


class Ring(BaseModel):
    ring: str
    calls: int
    reports: int
    victims: int
    accounts: int
    phones: int
    loss: int
    first: datetime | None
    last: datetime | None


class Rings(Paged):
    rings: list[Ring]


class Member(BaseModel):
    member: str
    name: str
    at: datetime | None
    status: str | None
    score: float | None
    verdict: str | None
    amount: int | None


class Thing(BaseModel):
    kind: Mention
    thing: str
    value: str
    holder: str | None
    members: int
    forgeable: bool


class WholeRing(BaseModel):
    ring: Ring
    things: list[Thing]
    members: list[Member]
    raised: list[Member]
    links: list[Link]
    counts: dict[Standing, int]


@router.get("/api/rings", response_model=Rings)
def listed(
    person: Viewer, casefile: OpenCasefile, sort: Sort = "-victims", page: PageNumber = 1
) -> dict[str, Any]:
    with casefile.read() as db:
        found, raised = rings.listing(db), ring_views.waiting(db)
    paged = Paged.of(found.height, page, LISTED)
    sums = found.select(pl.col("calls", "victims", "loss").sum()).row(0, named=True)
    return dict(paged, rings=ordered(found, sort)[paged.rows].to_dicts(), sort=sort, sums=sums, raised=raised)


@router.get("/rings", include_in_schema=False)
def rings_page(request: Request, found: Annotated[dict[str, Any], Depends(listed)]) -> HTMLResponse:
    return render(request, "rings/list.html", found | {"paged": found})


@router.get("/api/rings/{ring}", response_model=WholeRing)
def whole(
    person: Viewer,
    casefile: OpenCasefile,
    ring: str,
    standing: Standing = Standing.STRONG,
    page: PageNumber = 1,
) -> dict[str, Any]:
    """With a page of its links in one standing. A ring that has merged gives the one that it is now in."""
    view = ledger_views.current(casefile)
    with casefile.read() as db:
        number = _number(db, ring)
        members = ring_views.members(db, number)
        ids = members["member"].to_list()
        shown, paged = page_of_links(db, standing, None, ids, page)
        counts = {
            one: paged.total if one == standing else links.page(db, one, None, ids, 0, 0)[1]
            for one in (Standing.STRONG, Standing.SUGGESTED, Standing.ACCEPTED, Standing.REJECTED)
        }
        return {
            "ring": rings.listing(db, number).row(0, named=True),
            "things": _things(ring_views.uses(db, number), view).to_dicts(),
            "members": members.to_dicts(),
            "raised": ring_views.raised(db, number).to_dicts(),
            "links": shown,
            "counts": counts,
            "standing": standing,
            "links_page": paged,
        }


@router.get("/rings/{ring}", include_in_schema=False)
def ring_page(
    request: Request,
    found: Annotated[dict[str, Any], Depends(whole)],
    members: PageNumber = 1,
    things: PageNumber = 1,
) -> HTMLResponse:
    paging = {
        "members_page": Paged.of(len(found["members"]), members, LISTED_OF_ONE),
        "things_page": Paged.of(len(found["things"]), things, LISTED_OF_ONE),
    }
    return render(request, "rings/ring.html", found | paging)


@router.get("/api/rings/{ring}/picture", include_in_schema=False)
def ring_picture(person: Viewer, casefile: OpenCasefile, ring: str) -> dict[str, Any]:
    with casefile.read() as db:
        return picture(db, _number(db, ring))


@router.get("/api/exports/rings")
def export_all(permit: Export, casefile: OpenCasefile) -> Response:
    with casefile.read() as db:
        return download(rings.listing(db), _("Rings"), permit)


@router.get("/api/exports/rings/{ring}")
def export_one(permit: Export, casefile: OpenCasefile, ring: str) -> Response:
    view = ledger_views.current(casefile, exact=True)
    with casefile.read() as db:
        number = _number(db, ring)
        members = ring_views.members(db, number).drop("raised")
        sheets = {
            _("Calls and reports"): members,
            _("What it uses"): _things(ring_views.uses(db, number), view),
            _("Links"): links.table(db, members["member"]),
        }
    return download(sheets, _("Ring %(ring)s", ring=f"R{number}"), permit)


def _number(db: Connection, ring: str) -> int:
    if (number := rings.number_of(db, ring)) is None:
        raise HTTPException(404, _("There is no such ring, or no link holds it together any longer."))
    return number


def _things(named: pl.DataFrame, view: LedgerView) -> pl.DataFrame:
    """An account's holder is the ledger's, and the one heard in a call only where the ledger has none."""
    accounts = named.filter(kind=Mention.ACCOUNT.value)["thing"].unique()
    holders = {account: (view.account(account) or {}).get("holder") for account in accounts}
    on_record = pl.col("thing").replace_strict(holders, default=None, return_dtype=pl.String)
    named = named.with_columns(holder=pl.coalesce(on_record, "holder"))
    things = named.group_by("kind", "thing", maintain_order=True).agg(
        pl.col("value", "holder").drop_nulls().first(),
        members=pl.col("member").n_unique(),
        forgeable=(pl.col("role") == Role.CALLER).all(),
    )
    order = pl.col("kind") != Mention.ACCOUNT, pl.col("kind").cast(pl.Enum(Mention))
    return things.sort(*order, -pl.col("members").cast(pl.Int64), maintain_order=True)
