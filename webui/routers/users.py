"""An admin's list of users, and of their API tokens."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel

from casefile import passwords, people, sessions
from casefile.people import Person, Role
from webui.access.door import OpenDoor
from webui.access.log import unlogged
from webui.access.roles import Admin
from webui.language import _
from webui.rendering import render

router = APIRouter()
MESSAGES = (*people.Refusal, passwords.BAD_PASSWORD, sessions.NO_TOKEN)


class NewUser(BaseModel):
    name: str
    role: Role
    password: str


class UserChange(BaseModel):
    role: Role | None = None
    password: str | None = None


@router.get("/api/users")
def users(person: Admin, door: OpenDoor) -> dict[str, Any]:
    with door.access.read() as db:
        return {"users": people.listed(db).to_dicts(), "tokens": sessions.tokens(db).to_dicts()}


@router.get("/users", include_in_schema=False)
def users_page(request: Request, found: Annotated[dict[str, Any], Depends(users)]) -> Response:
    return render(request, "access/users.html", found | {"roles": list(Role), "shortest": passwords.SHORTEST})


@router.post("/api/users", status_code=204)
@unlogged  # casefile.people makes the entry, here and below
def add_user(person: Admin, door: OpenDoor, user: NewUser) -> None:
    """The first user turns the server's link off, and so must be an admin."""
    if person.by_link and user.role != Role.ADMIN:
        raise HTTPException(400, _("The first user must be an admin."))
    hashed = passwords.hashed(user.password)
    with door.access.write() as db:
        people.add(db, user.name, user.role, hashed)


@router.patch("/api/users/{name}", status_code=204)
@unlogged
def change_user(person: Admin, door: OpenDoor, name: str, change: UserChange) -> None:
    """A new role holds at once. A new password ends the user's sessions and tokens."""
    _check_other(door, person, name)
    hashed = None if change.password is None else passwords.hashed(change.password)
    with door.access.write() as db:
        if change.role:
            people.set_role(db, name, change.role)
        if hashed:
            people.set_password(db, name, hashed)


@router.delete("/api/users/{name}", status_code=204)
@unlogged
def remove_user(person: Admin, door: OpenDoor, name: str) -> None:
    _check_other(door, person, name)
    with door.access.write() as db:
        people.remove(db, name)


@router.delete("/api/tokens/{token}", status_code=204)
@unlogged
def revoke_token(person: Admin, door: OpenDoor, token: int) -> None:
    with door.access.write() as db:
        sessions.revoke(db, token)


def _check_other(door: OpenDoor, person: Person, name: str) -> None:
    """So that an admin is always left."""
    with door.access.read() as db:
        found = people.find(db, name)
    if not found:
        raise HTTPException(404, people.Refusal.NO_USER)
    if found[0].name == person.name:
        raise HTTPException(400, _("Another admin must change or remove you."))
