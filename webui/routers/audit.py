"""The two audit logs, and whether each is whole."""

import json
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime, time, timedelta
from sqlite3 import Connection
from typing import Annotated, Any, Literal

import polars as pl
from fastapi import APIRouter, Depends, Query, Request, Response

from casefile import audit, audit_entries
from webui.access.door import OpenDoor
from webui.access.roles import Admin
from webui.exports import Export, download
from webui.formats import KOREA
from webui.language import _
from webui.paging import Paged, PageNumber
from webui.pipeline import OpenCasefile
from webui.rendering import render

PAGE = 50
Day = Annotated[date | None, Query(ge=date(1970, 1, 1), le=date(9000, 1, 1), description="In Korean time.")]

router = APIRouter()
MESSAGES = (*audit.Fault,)


@dataclass
class Book:
    person: Admin
    casefile: OpenCasefile
    door: OpenDoor
    log: Literal["access", "changes"] = "access"

    def read(self) -> AbstractContextManager[Connection]:
        return (self.door.access if self.log == "access" else self.casefile).read()


def _wanted(
    author: str = "", action: str = "", since: Day = None, until: Day = None, text: str = ""
) -> audit_entries.Wanted:
    before = until and until + timedelta(1)
    return audit_entries.Wanted(author.strip(), action, _start(since), _start(before), text.strip())


def _start(day: date | None) -> str:
    return datetime.combine(day, time(), KOREA).astimezone(UTC).isoformat() if day else ""


Log = Annotated[Book, Depends()]
Wanted = Annotated[audit_entries.Wanted, Depends(_wanted)]


@router.get("/api/audit")
def entries(book: Log, wanted: Wanted, page: PageNumber = 1) -> dict[str, Any]:
    """Newest first. `access` is what people did, and `changes` is what changed in the casefile."""
    with book.read() as db:
        paged = Paged.of(audit_entries.count(db, wanted), page, PAGE)
        found = audit_entries.listed(db, wanted, PAGE, paged.rows.start)
        actions = audit_entries.actions(db)
    listed = [entry | {"detail": _parsed(entry["detail"])} for entry in found]
    return dict(paged, log=book.log, actions=actions, entries=listed)


def _parsed(detail: str) -> dict[str, Any]:
    """A log that has been tampered with must still be readable."""
    with suppress(ValueError, TypeError):
        return dict(json.loads(detail))
    return {"unreadable": str(detail)}


@router.get("/audit", include_in_schema=False)
def audit_page(request: Request, found: Annotated[dict[str, Any], Depends(entries)]) -> Response:
    return render(request, "access/audit.html", found | {"paged": found})


@router.get("/api/audit/chain")
def chain(book: Log, seal: str = "") -> dict[str, Any]:
    """`fault` is null if the log is whole. Give an earlier `seal` to check that it is still there."""
    with book.read() as db:
        return asdict(audit.verify(db, seal.strip().lower())) | {"log": book.log}


@router.get("/audit/chain", include_in_schema=False)
def chain_part(request: Request, found: Annotated[dict[str, Any], Depends(chain)]) -> Response:
    return render(request, "access/chain.html", found)


@router.get("/api/exports/audit")
def export_audit(book: Log, wanted: Wanted, permit: Export) -> Response:
    with book.read() as db:
        found = audit_entries.listed(db, wanted)
    schema = {"id": pl.Int64} | dict.fromkeys(("at", "author", "action", "detail", "digest"), pl.String)
    readable = [
        entry | {"detail": json.dumps(_parsed(entry["detail"]), ensure_ascii=False)} for entry in found
    ]
    return download(pl.DataFrame(readable, schema), _("Audit log"), permit)
