"""The history of imports, what became of each file, and undoing."""

import json
from pathlib import PurePosixPath
from sqlite3 import Connection
from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter, HTTPException, Query, Request, Response

from casefile import deliveries, imports, losses
from casefile.losses import Removal
from webui.access.log import note
from webui.access.roles import Investigator
from webui.exports import Export, Reveal, attachment, download
from webui.imports.causes import said
from webui.imports.shapes import Chosen, Files, History, InPath, Job, Lines, Undo
from webui.language import _
from webui.paging import Paged, PageNumber
from webui.pipeline import OpenCasefile
from webui.routers.jobs import Worker, queued, title_of

router = APIRouter()
DELIVERIES_A_PAGE, FILES_A_PAGE, LINES_A_PAGE = 20, 50, 100


@router.get("/api/imports")
def history(person: Investigator, casefile: OpenCasefile, page: PageNumber = 1) -> History:
    """Every delivery, from the browser or the command line, newest first."""
    with casefile.read() as db:
        paged = Paged.of(deliveries.count(db), page, DELIVERIES_A_PAGE)
        found = deliveries.listing(db, paged.page_size, paged.rows.start)
    return History.model_validate(dict(paged, deliveries=found.to_dicts()))


@router.get("/api/imports/{delivery}")
def files(delivery: InPath, person: Investigator, casefile: OpenCasefile, page: PageNumber = 1) -> Files:
    """Those that need a look come first."""
    with casefile.read() as db:
        if not (whole := deliveries.listing(db, only=delivery).to_dicts()):
            raise HTTPException(404, _("There is no such import."))
        paged = Paged.of(whole[0]["files"], page, FILES_A_PAGE)
        found = _said(deliveries.receipts(db, delivery, paged.page_size, paged.rows.start))
    return Files.model_validate(dict(paged, delivery=whole[0], files=found.to_dicts()))


@router.get("/api/imports/files/{receipt}")
def lines(receipt: InPath, person: Investigator, casefile: OpenCasefile, page: PageNumber = 1) -> Lines:
    """Its refused rows, then its notices. A table in no known layout has a preview."""
    with casefile.read() as db:
        file = _receipt(db, receipt)
        found = deliveries.lines(db, [] if file["cause"] else [receipt])
        held = [one for one in deliveries.holds(db, file["delivery"], "columns") if one["receipt"] == receipt]
    paged = Paged.of(found.height, page, LINES_A_PAGE)
    parts = {
        "file": file | {"cause": file["cause"] and said(file["cause"])},
        "lines": _said(found[paged.rows]).to_dicts(),
        "preview": json.loads(held[0]["preview"]) | {"locked": held[0]["locked"]} if held else None,
    }
    return Lines.model_validate(dict(paged) | parts)


@router.get("/api/imports/files/{receipt}/original")
def original(request: Request, receipt: InPath, permit: Reveal, casefile: OpenCasefile) -> Response:
    """The evidence file, byte for byte, with nothing masked."""
    casefile.refuse_if_minimal()
    with casefile.read() as db:
        file = _receipt(db, receipt)
    if file["status"] != "read":
        raise HTTPException(404, _("This file is not kept as evidence."))
    note(request, sha256=file["sha256"])
    if (content := imports.intact(casefile.evidence, file["sha256"])) is None:
        raise HTTPException(409, _("The evidence file is missing or altered. Run ringtrace check."))
    return attachment(content, PurePosixPath(file["path"].replace("\\", "/")).name, permit)


@router.get("/api/exports/imports")
def export_history(permit: Export, casefile: OpenCasefile) -> Response:
    with casefile.read() as db:
        return download(_said(deliveries.receipts(db).drop("needs", "receipt")), _("Import history"), permit)


@router.get("/api/exports/refusals/{delivery}")
def export_lines(
    delivery: InPath, permit: Export, casefile: OpenCasefile, receipt: int | None = None
) -> Response:
    """The refused files and rows of a delivery or of one of its files, and its notices."""
    with casefile.read() as db:
        numbers = [one for one in deliveries.receipts(db, delivery)["receipt"] if receipt in (None, one)]
        return download(_said(deliveries.lines(db, numbers)), _("Refusals and notices"), permit)


@router.get("/api/undo")
def foresee(chosen: Annotated[Chosen, Query()], person: Investigator, casefile: OpenCasefile) -> Removal:
    """What an undo would remove. Changes nothing."""
    with casefile.read() as db:
        numbers = chosen.imports + (deliveries.begun_in(db, chosen.delivery) if chosen.delivery else [])
        if not numbers or set(imports.standing(db, numbers)) != set(numbers):
            raise HTTPException(404, _("There is nothing to undo. It may have been undone already."))
        return losses.told(db, losses.of(db, numbers))


@router.post("/api/undo", status_code=202)
def undo(asked: Undo, person: Investigator, casefile: OpenCasefile, worker: Worker) -> Job:
    """Removes what only these imports supplied, and their originals."""
    removal = foresee(asked, person, casefile)
    if removal.work and not asked.shelve:
        raise HTTPException(409, said(losses.HAS_WORK))
    with casefile.read() as db:
        delivery = asked.delivery or deliveries.first_with(db, removal.imports[0])
    detail = {"imports": removal.imports, "shelve": asked.shelve}
    return queued(worker, "undo", title_of(removal.paths), detail, delivery)


def _receipt(db: Connection, receipt: int) -> dict[str, Any]:
    if found := deliveries.receipt(db, receipt):
        return found
    raise HTTPException(404, _("There is no such import."))


def _said(frame: pl.DataFrame) -> pl.DataFrame:
    causes = {cause: said(cause) for cause in frame["cause"].drop_nulls().unique()}
    return frame.with_columns(pl.col("cause").replace(causes)) if causes else frame
