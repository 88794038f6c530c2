"""Victims' reports."""

from typing import Annotated, Literal

import polars as pl
from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from casefile import ledger_views
from webui import formats
from webui.access.roles import Viewer
from webui.exports import Export, download
from webui.language import _
from webui.money.rows import Report, View
from webui.paging import Paged, PageNumber, ordered
from webui.pipeline import OpenCasefile
from webui.rendering import render

PAGE = 50
_SEARCHED = ("case_number", "victim", "holder", "to_account", "caller", "pretext", "method")

Text = Annotated[str, Query(max_length=200, description="Part of a case number, name, account or phone.")]
Sort = Literal["at", "-at", "amount", "-amount", "case_number", "-case_number"]

router = APIRouter()


class Reports(Paged):
    cases: int
    amount: int = Field(description="The sum of every page.")
    joined: int
    reports: list[Report]


def _matching(reports: pl.DataFrame, text: str, sort: str) -> pl.DataFrame:
    def squeezed(words: pl.Expr) -> pl.Expr:
        return words.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[\s\-]", "")

    if text:
        text = formats.stored_report_name(text)
        wanted = pl.select(squeezed(pl.lit(text))).item()
        # What rings and cases call a report that has no case number, and so link here with.
        unnumbered = pl.format("report {}", "transfer") == text
        reports = reports.filter(
            pl.any_horizontal(unnumbered, squeezed(pl.col(_SEARCHED)).str.contains(wanted, literal=True))
        )
    return ordered(reports, sort)


@router.get("/api/reports")
def reports(person: Viewer, view: View, q: Text = "", sort: Sort = "-at", page: PageNumber = 1) -> Reports:
    """A page of the payments that victims reported, each once."""
    found = _matching(view.reports, q, sort)
    paged = Paged.of(found.height, page, PAGE)
    sums = found.select(pl.sum("amount", "joined"), cases=pl.col("case_number").drop_nulls().n_unique())
    return Reports.model_validate(
        dict(paged, **sums.row(0, named=True), reports=found[paged.rows].to_dicts())
    )


@router.get("/api/exports/reports", response_class=Response)
def export_reports(permit: Export, casefile: OpenCasefile, q: Text = "", sort: Sort = "-at") -> Response:
    return download(
        _matching(ledger_views.current(casefile, exact=True).reports, q, sort), _("Victims' reports"), permit
    )


@router.get("/reports", include_in_schema=False)
def reports_page(request: Request, listed: Annotated[Reports, Depends(reports)]) -> Response:
    return render(request, "money/reports.html", {"listed": listed})
