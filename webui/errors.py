"""Errors: as JSON for programs and scripts, and as a page for people."""

import sqlite3
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException

from records.errors import RingtraceError
from webui.language import _, spoken
from webui.pipeline import Unavailable
from webui.rendering import render

EXPECTED = (HTTPException, RequestValidationError, RingtraceError, OverflowError, UnicodeEncodeError)


def explain(request: Request, error: Exception) -> Response:
    status, detail = _cause(error)
    headers = getattr(error, "headers", None) or {}
    path = request.scope["path"]
    if path.startswith("/api/") or "hx-request" in request.headers or "x-requested-with" in request.headers:
        return JSONResponse({"detail": detail}, status, headers)
    if status == 401:
        wanted = quote(path) + (request.url.query and f"?{request.url.query}")
        back = request.method == "GET" and wanted != "/"
        return RedirectResponse(f"/login?{urlencode({'next': wanted})}" if back else "/login", 303)
    page = render(request, "shell/error.html", {"status": status, "detail": detail}, status)
    page.headers.update(headers)
    return page


def _cause(error: Exception) -> tuple[int, object]:
    if isinstance(error, HTTPException):
        return error.status_code, _(error.detail) if isinstance(error.detail, str) else error.detail
    if isinstance(error, RequestValidationError):
        return 422, "; ".join(f"{found['loc'][-1]}: {_fault(found)}" for found in error.errors())
    if isinstance(error, RingtraceError):
        ours = isinstance(error, Unavailable) or isinstance(error.__cause__, sqlite3.Error | OSError)
        return 503 if ours else 400, _(str(error))
    # What SQLite and the clock raise for input that passed for a number, a date or text.
    if isinstance(error, OverflowError):
        return 422, _("A number or date is out of range.")
    if isinstance(error, UnicodeEncodeError):
        return 422, _("The text holds half of a character.")
    return 500, _("Ringtrace met a fault of its own. The server's terminal has the details.")


def _fault(found: Mapping[str, Any]) -> str:
    """Pydantic speaks only English, so for Korean each family of its faults is put in words of our own."""
    kind, bounds = found["type"], found.get("ctx", {})
    if spoken() == "en":
        return str(found["msg"])
    if kind == "missing" or bounds.get("min_length") == 1:
        return _("Fill this in.")
    if kind == "string_too_long":
        return _("At most %(n)s characters.", n=bounds["max_length"])
    if kind.startswith(("greater_than", "less_than")):
        return _("A number or date is out of range.")
    if kind.startswith("date"):
        return _("Write a date such as 2026-03-14.")
    if kind.startswith(("int_", "float_")):
        return _("Write a number, in digits alone.")
    return _("This value cannot be used (%(why)s).", why=found["msg"])
