"""The one way out for data, and the one way to an unmasked original. Both need a role and a reason."""

import codecs
import io
import mimetypes
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal
from urllib.parse import quote

import polars as pl
from fastapi import Depends, HTTPException, Query, Request, Response

from ingest.hiding import hidden
from records import sheets
from webui.access.log import note
from webui.access.roles import Investigator
from webui.language import _
from webui.workbooks import worded

SHORTEST_REASON, LONGEST_REASON = 2, 500
Format = Literal["xlsx", "csv", "json"]
Why = Annotated[str, Query(max_length=LONGEST_REASON, description="Why it is needed. Goes into the log.")]


@dataclass(frozen=True)
class Permit:
    """Only the dependencies below make one, so a route cannot export without them."""

    request: Request
    reason: str
    format: Format = "xlsx"


def stated(reason: str) -> str:
    if len(reason := reason.strip()) < SHORTEST_REASON:
        raise HTTPException(422, _("State a reason. It goes into the audit log."))
    return reason


def _permit(request: Request, action: str, reason: str) -> Permit:
    note(request, action, reason=(reason := stated(reason)))
    return Permit(request, hidden(reason))  # a printed report repeats it


async def _reason(request: Request, person: Investigator, reason: Why = "") -> Permit:
    return _permit(request, "export", reason)


async def _reveal(request: Request, person: Investigator, reason: Why = "") -> Permit:
    return _permit(request, "reveal", reason)


Reason = Annotated[Permit, Depends(_reason)]  # for an export that has a format of its own
Reveal = Annotated[Permit, Depends(_reveal)]


async def _export(permit: Reason, format: Format = "xlsx") -> Permit:
    return Permit(permit.request, permit.reason, format)


Export = Annotated[Permit, Depends(_export)]


def download(frame: pl.DataFrame | Mapping[str, pl.DataFrame], name: str, permit: Permit) -> Response:
    """In the permit's format. Several frames are the sheets of a workbook, or else follow one another."""
    parts = [frame] if isinstance(frame, pl.DataFrame) else list(frame.values())
    file = io.BytesIO()
    if permit.format == "xlsx":
        named = {"Sheet1": frame} if isinstance(frame, pl.DataFrame) else frame
        sheets.write_xlsx({title: worded(part) for title, part in named.items()}, file)
    else:
        if permit.format == "csv":
            file.write(codecs.BOM_UTF8)  # or Excel reads it as CP949
        sheets.WRITERS[f".{permit.format}"](pl.concat(parts, how="diagonal_relaxed"), file)
    note(permit.request, rows=sum(part.height for part in parts))
    return attachment(file.getvalue(), f"{name}.{permit.format}", permit)


def attachment(content: bytes, filename: str, permit: Permit) -> Response:
    """Always saved, and never shown: an original may be a web page."""
    if permit.request.app.state.casefile.minimal:
        filename = f"({_('minimal')}) {filename}"
    name = re.sub(r'[\x00-\x1f\x7f\\/:*?"<>|\u202a-\u202e\u2066-\u2069\ud800-\udfff]', "_", filename)[-150:]
    note(permit.request, file=name)
    plain = re.sub(r"[^A-Za-z0-9._-]", "_", name)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    known = name.endswith((".csv", ".json", ".xlsx"))
    kind = mimetypes.guess_type(name)[0] if known else None
    return Response(content, 200, {"Content-Disposition": disposition}, kind or "application/octet-stream")
