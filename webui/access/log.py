"""One entry in the log of access for each request, written before the answer leaves."""

from typing import Any

from fastapi import Request

from casefile import audit, sessions
from ingest.redaction import redacted
from webui.access.door import door_of
from webui.access.roles import ANYONE, SAFE, Endpoint, role_of
from webui.access.visit import visit_of
from webui.needs.minimal import Disguising

TOUCH_SECONDS = 60


def note(request: Request, action: str | None = None, **detail: Any) -> None:
    """Names this request's entry, or adds to it. A named one is logged even if the request then fails."""
    visit = visit_of(request)
    visit.action = action or visit.action
    visit.detail |= detail


def unlogged(endpoint: Endpoint) -> Endpoint:
    """For polling, which keeps no session alive, or a route that logs itself. Goes below its decorator."""
    vars(endpoint)["unlogged"] = True
    return endpoint


def record(request: Request, status: int) -> None:
    visit, action = visit_of(request), _action(request, status)
    if visit.person is None or action is None:
        return
    asked = {
        key: values if len(values) > 1 else values[0]
        for key in request.query_params
        if key not in ("lang", "token", *visit.detail) and any(values := request.query_params.getlist(key))
    }
    detail = redacted(visit.detail | ({"asked": asked} if asked else {}))
    if request.app.state.casefile.minimal:
        detail = request.app.state.pipeline.provide(Disguising).logged(detail)
    entry = detail | {
        "request": f"{request.method} {request.scope['path']}"[:500],
        "status": status,
        "address": visit.address,
    }
    flush = action in ("export", "reveal")
    with door_of(request).access.write(flush) as db, audit.acting_as(visit.person.name):
        audit.log(db, action, entry)
        if visit.session and visit.idle > TOUCH_SECONDS:
            sessions.touch(db, visit.session)


def _action(request: Request, status: int) -> str | None:
    route = request.scope.get("route")
    if route is None or not hasattr(route, "dependant") or status == 429:
        return None
    if status == 403:
        return "denied"
    if named := visit_of(request).action:
        return named
    if status >= 400 or role_of(route) == ANYONE or getattr(route.endpoint, "unlogged", False):
        return None
    if request.method not in SAFE and not getattr(route.endpoint, "reads_only", False):
        return "change"
    return "search" if request.query_params.get("q") else "view"
