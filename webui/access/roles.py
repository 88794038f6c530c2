"""A route says who may use it by taking one of these. One that takes none is refused to everybody."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Request, Security
from fastapi.security import HTTPBearer

from casefile.people import Person, Role
from webui.access.visit import same, visit_of
from webui.language import _

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])
SAFE = ("GET", "HEAD")
ANYONE = "anyone"
FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")

_bearer = HTTPBearer(
    scheme_name="token",
    description="From `ringtrace users token add`, or the token in the link that `ringtrace serve` prints.",
    auto_error=False,
)


@dataclass(frozen=True)
class _Needs:
    """Marks a route. `admit` does the checking, before any other dependency runs."""

    role: Role

    async def __call__(self, request: Request, scheme: Annotated[object, Security(_bearer)]) -> Person | None:
        return visit_of(request).person


async def _anyone(request: Request) -> Person | None:
    return visit_of(request).person


Anyone = Annotated[Person | None, Depends(_anyone)]
Viewer = Annotated[Person, Depends(_Needs(Role.VIEWER))]
Investigator = Annotated[Person, Depends(_Needs(Role.INVESTIGATOR))]
Admin = Annotated[Person, Depends(_Needs(Role.ADMIN))]


def reads_only(endpoint: Endpoint) -> Endpoint:
    """Opens a POST to viewers: it changes nothing in the casefile. Goes below the route's decorator."""
    vars(endpoint)["reads_only"] = True
    return endpoint


def role_of(route: Any) -> str | None:
    """The highest that the route or its dependencies take. A change needs an investigator at least."""
    calls, waiting = [], [route.dependant]
    while waiting:
        dependant = waiting.pop()
        calls.append(dependant.call)
        waiting += dependant.dependencies
    roles = [call.role for call in calls if isinstance(call, _Needs)]
    if not roles:
        return ANYONE if _anyone in calls else None
    if not route.methods <= set(SAFE) and not getattr(route.endpoint, "reads_only", False):
        roles.append(Role.INVESTIGATOR)
    return max(roles, key=list(Role).index)


def check_role(request: Request) -> None:
    role, person = role_of(request.scope["route"]), visit_of(request).person
    if role is None:
        raise HTTPException(403, "This route names no role, so nobody may use it.")
    if role == ANYONE:
        return
    if person is None:
        raise HTTPException(401, _("Log in first."), {"WWW-Authenticate": "Bearer"})
    if not person.can(role):
        raise HTTPException(403, _("This needs the role of %(role)s.", role=_(role)))


async def admit(request: Request) -> None:
    check_role(request)
    visit = visit_of(request)
    if visit.session and request.method not in SAFE and role_of(request.scope["route"]) != ANYONE:
        given = request.headers.get("x-csrf-token")
        if given is None and request.headers.get("content-type", "").startswith(FORMS):
            given = str((await request.form()).get("csrf"))
        if not same(given or "", visit.csrf):
            raise HTTPException(403, _("This page is out of date. Reload it and try again."))
