"""A user's own password and API tokens."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel

from casefile import passwords, people, sessions
from casefile.people import Person
from webui.access.door import OpenDoor
from webui.access.log import unlogged
from webui.access.roles import Viewer, reads_only
from webui.access.visit import visit_of
from webui.language import _
from webui.rendering import render

router = APIRouter()


class NewPassword(BaseModel):
    current: str
    password: str


class NewToken(BaseModel):
    label: str
    days: int = sessions.TOKEN_DAYS


async def _logged_in(request: Request, person: Viewer) -> Person:
    """Or a stolen token could make others, and so outlive its own end."""
    if person.by_link or not visit_of(request).session:
        raise HTTPException(400, _("Log in with a name and password to do this."))
    return person


LoggedIn = Annotated[Person, Depends(_logged_in)]


@router.get("/api/me")
def me(person: Viewer) -> dict[str, Any]:
    """Whom this token or session stands for."""
    return {"name": person.name, "role": person.role}


@router.get("/profile", include_in_schema=False)
def profile_page(request: Request, person: LoggedIn, door: OpenDoor) -> Response:
    with door.access.read() as db:
        tokens = sessions.tokens(db, person.name).to_dicts()
    return render(request, "access/profile.html", {"tokens": tokens, "shortest": passwords.SHORTEST})


@router.post("/profile/password", status_code=204, include_in_schema=False)
@reads_only
@unlogged  # casefile.people and casefile.sessions make the entries, here and below
def change_password(request: Request, person: LoggedIn, door: OpenDoor, change: NewPassword) -> Response:
    hashed = passwords.hashed(change.password)
    if not door.logins.attempt(person.name, change.current, visit_of(request).address):
        raise HTTPException(400, _("The current password is wrong."))
    with door.access.write() as db:
        people.set_password(db, person.name, hashed)
        return door.let_in(request, Response(status_code=204), sessions.begin(db, person.name))


@router.post("/profile/tokens", status_code=201, include_in_schema=False)
@reads_only
@unlogged
def add_token(person: LoggedIn, door: OpenDoor, token: NewToken) -> dict[str, str]:
    with door.access.write() as db:
        return {"token": sessions.add_token(db, person.name, token.label, token.days)}


@router.delete("/profile/tokens/{token}", status_code=204, include_in_schema=False)
@reads_only
@unlogged
def revoke_own_token(person: LoggedIn, door: OpenDoor, token: int) -> None:
    with door.access.write() as db:
        sessions.revoke(db, token, person.name)
