"""The queue: calls by score, each with what the model weighed most."""

from math import ceil
from typing import Annotated, Any, Literal

import polars as pl
from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import HTMLResponse

from casefile import listings
from records.frames import Status
from webui.access.roles import Viewer
from webui.rendering import render

PAGE = 50
TOP_FACTS = 3

Tab = Literal["flagged", "uncertain", "not-flagged", "not-scored", "all"]
TABS: dict[str, Status | None] = {status.replace(" ", "-"): status for status in Status} | {"all": None}

router = APIRouter()


@router.get("/api/calls")
def queue(
    request: Request, person: Viewer, status: Tab = "flagged", page: Annotated[int, Query(ge=1)] = 1
) -> dict[str, Any]:
    """A page of calls, highest score first. A page past the end gives the last one."""
    with request.app.state.casefile.read() as db:
        found = listings.counts(db)
        counts = {tab: found[shown] if shown else sum(found.values()) for tab, shown in TABS.items()}
        pages = max(1, ceil(counts[status] / PAGE))
        page = min(page, pages)
        calls = listings.queue(db, TABS[status], PAGE, (page - 1) * PAGE)
        facts = listings.facts(db, calls["id"].to_list())
    # In the order of the call's own page, with each relation once.
    weighed = (
        facts.drop_nulls("attention")
        .sort("attention", descending=True, maintain_order=True)
        .unique(["call", "relation"], keep="first", maintain_order=True)
        .group_by(id="call")
        .agg(facts=pl.struct("fact", "relation", "act", "object_type", "quote", "attention").head(TOP_FACTS))
    )
    listed = calls.join(weighed, on="id", how="left", maintain_order="left")
    return {
        "invented": request.app.state.casefile.invented,
        "status": status,
        "counts": counts,
        "page": page,
        "pages": pages,
        "page_size": PAGE,
        "calls": listed.with_columns(pl.col("facts").fill_null([])).to_dicts(),
    }


@router.get("/", include_in_schema=False)
def queue_page(request: Request, listed: Annotated[dict[str, Any], Depends(queue)]) -> HTMLResponse:
    return render(request, "queue.html", listed)
