"""The ways in: the server's link until a user exists, and then sessions and API tokens."""

import secrets
from sqlite3 import Connection
from time import monotonic
from typing import Annotated

from fastapi import Depends, Request, Response

from casefile import audit, people, sessions
from casefile.access import Access
from casefile.folder import Casefile
from casefile.people import Person, Role
from webui.access.logins import Logins
from webui.access.visit import Visit, same

LAUNCH_SECONDS = 120


class Door:
    def __init__(self, casefile: Casefile) -> None:
        self.access = Access(casefile.folder)
        self.logins = Logins(self.access)
        # Browsers share cookies between ports, so two workspaces need two names.
        self.cookie = f"ringtrace_{casefile.id[:12]}"
        self._owner = Person(audit.current_user(), Role.ADMIN, by_link=True)
        self._launches: dict[str, float] = {}
        with self.access.read() as db:
            self.link = None if people.exist(db) else secrets.token_urlsafe(32)
            self._users_at_start = people.ever_added(db)

    def link_works(self, db: Connection) -> bool:
        """Never again once a user has been added, even if they are removed."""
        return self.link is not None and people.ever_added(db) == self._users_at_start

    def launch_token(self) -> str:
        """Good once, because a browser's command line shows to everyone on the computer."""
        token = secrets.token_urlsafe(32)
        self._launches[sessions.digest(token)] = monotonic() + LAUNCH_SECONDS
        return token

    def identify(self, request: Request, visit: Visit) -> None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        cookie = request.cookies.get(self.cookie)
        with self.access.read() as db:
            link = self.link if self.link and self.link_works(db) else ""
            if scheme.lower() == "bearer":
                visit.person = (
                    self._owner if same(token.strip(), link) else sessions.holder(db, token.strip())
                )
            elif cookie and (session := sessions.find(db, cookie)):
                by_link = link and session.link == sessions.digest(link)
                if person := self._owner if by_link else session.person:
                    visit.person, visit.session, visit.idle = person, cookie, session.idle

    def exchange(self, token: str, address: str) -> str | None:
        """A session for the link's token."""
        launched = self._launches.pop(sessions.digest(token), 0) > monotonic()
        if not (launched or same(token, self.link or "")):
            return None
        with self.access.write(flush=False) as db, audit.acting_as(self._owner.name):
            if not self.link_works(db):
                return None
            audit.log(db, "login", {"address": address, "by": "link"})
            return sessions.begin(db, link=self.link)

    def let_in(self, request: Request, response: Response, session: str) -> Response:
        response.set_cookie(self.cookie, session, httponly=True, secure=request.url.scheme == "https")
        return response


def door_of(request: Request) -> Door:
    return request.app.state.door


async def _door(request: Request) -> Door:
    return door_of(request)


OpenDoor = Annotated[Door, Depends(_door)]
