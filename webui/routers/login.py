"""Logging in and out."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from casefile import sessions
from webui.access.addresses import within_site
from webui.access.door import Door, OpenDoor
from webui.access.log import note
from webui.access.roles import Anyone, Viewer, reads_only
from webui.access.visit import visit_of
from webui.language import _
from webui.rendering import redirect, render

router = APIRouter(include_in_schema=False)
Typed = Annotated[str, Form(max_length=2000)]


@router.get("/login")
def login_page(request: Request, person: Anyone, door: OpenDoor, next: str = "/") -> Response:
    return redirect(next) if person else _form(request, door, next)


@router.post("/login")
def log_in(
    request: Request,
    person: Anyone,
    door: OpenDoor,
    name: Typed = "",
    password: Typed = "",
    next: Typed = "/",
) -> Response:
    visit = visit_of(request)
    try:
        session = door.logins.attempt(name, password, visit.address)
    except HTTPException as throttled:
        page = _form(request, door, next, name, throttled.detail, throttled.status_code)
        page.headers.update(throttled.headers or {})
        return page
    if session is None:
        return _form(request, door, next, name, _("The name or the password is wrong."), 401)
    _end(door, visit.session)
    return door.let_in(request, redirect(next), session)


@router.post("/logout")
@reads_only
def log_out(request: Request, person: Viewer, door: OpenDoor) -> Response:
    note(request, "logout")
    _end(door, visit_of(request).session)
    response = redirect("/login")
    response.delete_cookie(door.cookie)
    return response


def _end(door: Door, session: str | None) -> None:
    if session:
        with door.access.write() as db:
            sessions.end(db, session)


def _form(
    request: Request, door: Door, next: str, name: str = "", fault: str = "", status: int = 200
) -> Response:
    with door.access.read() as db:
        context = {"by_link": door.link_works(db), "next": within_site(next), "name": name, "fault": fault}
    return render(request, "access/login.html", context, status)
