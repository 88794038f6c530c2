"""A case on paper and in files."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

from fastapi import APIRouter, Response

from casefile import audit, ledger_views
from casefile.folder import Casefile
from webui.cases import schedule_book
from webui.cases.dossier import MOST_ONWARD, Dossier
from webui.cases.graphml import graphml
from webui.cases.holdings import Holdings
from webui.cases.quotations import MOST
from webui.cases.sheets import sheets
from webui.exports import Reason, attachment, download
from webui.language import speaking
from webui.pipeline import OpenCasefile
from webui.rendering import render

router = APIRouter(tags=["cases"])


@router.get("/api/exports/cases/{case}", response_class=Response)
def export_case(permit: Reason, casefile: OpenCasefile, case: int) -> Response:
    """A workbook, with a sheet for each kind of thing in it."""
    with _dossier(casefile, case) as dossier:
        return download(sheets(dossier, casefile.invented), _named("사건", dossier), permit)


@router.get("/api/exports/cases/{case}/graphml", response_class=Response)
def export_case_graph(permit: Reason, casefile: OpenCasefile, case: int) -> Response:
    with _dossier(casefile, case) as dossier:
        return attachment(graphml(dossier, casefile.invented), f"{_named('사건', dossier)}.graphml", permit)


@router.get("/api/exports/cases/{case}/offences", response_class=Response)
def export_offences(permit: Reason, casefile: OpenCasefile, case: int) -> Response:
    """The schedule of offences (범죄일람표), as a Korean workbook."""
    with speaking("ko"), _dossier(casefile, case) as dossier:
        book = schedule_book.workbook(dossier.case, dossier.schedule, casefile.invented)
        return attachment(book, f"{_named('범죄일람표', dossier)}.xlsx", permit)


@router.get("/cases/{case}/report", include_in_schema=False)
@router.get("/api/exports/cases/{case}/report", response_class=Response)
def case_report(permit: Reason, casefile: OpenCasefile, case: int) -> Response:
    """A Korean page to print on A4."""
    with speaking("ko"), _dossier(casefile, case) as dossier:
        context = {
            "dossier": dossier,
            "book": schedule_book,
            "reason": permit.reason,
            "now": audit.now(),
            "version": version("ringtrace"),
            "most": {"quotations": MOST, "onward": MOST_ONWARD},
        }
        return render(permit.request, "cases/report.html", context, language="ko")


@contextmanager
def _dossier(casefile: Casefile, case: int) -> Iterator[Dossier]:
    view = ledger_views.current(casefile, exact=True)
    with casefile.read() as db:
        yield Dossier(Holdings(db, view, case), has_words=not casefile.minimal)


def _named(kind: str, dossier: Dossier) -> str:
    return f"{kind}_{(dossier.case.number or dossier.case.title)[:60]}"
