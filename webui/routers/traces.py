"""A trace: its diagram, where the money is, and the accounts that could be frozen."""

from datetime import datetime

import polars as pl
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from casefile import freezes
from graph.tracing.endings import CAUTIONS
from graph.tracing.following import TOO_LONG
from graph.tracing.purse import DOUBTS
from graph.tracing.requests import candidates
from records.errors import RingtraceError
from records.tracing import Action, Outcome, Rule
from webui.access.roles import Viewer
from webui.exports import Export, download
from webui.language import _
from webui.money.diagram import draw
from webui.money.folding import fold
from webui.money.rows import Placed, View
from webui.money.starts import Started, Tracer
from webui.needs.tracing import CATCHING_UP
from webui.paging import Paged, PageNumber
from webui.pipeline import OpenCasefile
from webui.rendering import render

PAGE = 1_000
CANDIDATES_SHOWN, ROWS_SHOWN = 100, 50
MESSAGES = [CATCHING_UP, TOO_LONG, *CAUTIONS.values(), *DOUBTS.values()]

router = APIRouter()


class TraceStep(Placed):
    transfer: int
    hop: int
    at: datetime
    precision: int
    from_account: str | None
    to_account: str | None
    counterparty: str | None
    channel: str
    amount: int
    traced: int
    paid_in: int
    inferred: bool
    reports: str | None
    doubts: str | None


class TraceEnding(BaseModel):
    outcome: Outcome
    account: str | None
    holder: str | None
    counterparty: str | None
    amount: int
    action: Action | None
    balance: int | None
    balance_at: datetime | None
    own_money_spent: int | None
    hop: int | None
    first_at: datetime | None
    last_at: datetime | None
    reports: str | None
    doubts: str | None
    caution: str | None


class Traced(BaseModel):
    account: str | None
    victim: bool
    rule: Rule
    paid_in: int
    came_back: int
    transfers: list[TraceStep]
    transfers_page: Paged
    endings: list[TraceEnding] = Field(description="Largest first. Over every page they add up to `paid_in`.")
    endings_page: Paged


@router.get("/api/trace")
def trace(
    person: Viewer,
    tracer: Tracer,
    start: Started,
    page: PageNumber = 1,
    endings_page: PageNumber = 1,
) -> Traced:
    """Follow the money paid into an account, or lost in one report, or else in every report."""
    found = tracer.trace(start)
    steps, ends = (
        Paged.of(found.transfers.height, page, PAGE),
        Paged.of(found.endings.height, endings_page, PAGE),
    )
    tables = {
        "transfers": found.transfers[steps.rows].to_dicts(),
        "endings": found.endings[ends.rows].to_dicts(),
    }
    return Traced.model_validate(vars(found) | tables | {"transfers_page": steps, "endings_page": ends})


@router.get("/api/exports/trace", response_class=Response)
def export_trace(permit: Export, tracer: Tracer, start: Started) -> Response:
    found = tracer.trace(start)
    return download(
        {_("Where it is now"): found.endings, _("Transfers"): found.transfers}, _("Trace the money"), permit
    )


@router.get("/trace", include_in_schema=False)
def trace_page(request: Request, person: Viewer, view: View, start: Started) -> Response:
    return render(request, "money/trace.html", {"start": start, "reported": view.reports.height})


@router.get("/trace/flow", include_in_schema=False)
def trace_flow(
    request: Request, person: Viewer, casefile: OpenCasefile, view: View, tracer: Tracer, start: Started
) -> Response:
    """The part of a page that arrives when the trace is done."""
    try:
        found = tracer.trace(start)
    except RingtraceError as error:
        return render(
            request, "money/untraced.html", {"why": _(str(error)), "again": str(error) == CATCHING_UP}
        )
    with casefile.read() as db:
        standing = freezes.standing(db, view.fullest)
    freezable = candidates(found).join(standing, "account", "left", maintain_order="left")
    listed = freezable.head(CANDIDATES_SHOWN)
    leads = found.endings.filter(
        pl.col("action").is_in([Action.REQUEST, Action.IDENTIFY, Action.TRACE_FURTHER])
    )
    context = {
        "trace": found,
        "diagram": draw(fold(found, view.account)),
        "outcomes": found.endings.group_by("outcome")
        .agg(pl.sum("amount"))
        .sort(-pl.col("amount"), "outcome")
        .rows(),
        "banks": [part.to_dicts() for part in listed.partition_by("bank")],
        "unlisted": freezable.height - listed.height,
        "leads": leads.head(ROWS_SHOWN).to_dicts(),
        "more_leads": max(0, leads.height - ROWS_SHOWN),
        "steps": found.transfers.head(ROWS_SHOWN).to_dicts(),
    }
    return render(request, "money/flow.html", context)
