"""What is known about the request in hand."""

import hmac
from dataclasses import dataclass, field
from typing import Any

from starlette.requests import HTTPConnection

from casefile.people import Person


@dataclass
class Visit:
    address: str
    person: Person | None = None
    session: str | None = None  # the cookie's value, if that is how they came
    idle: float = 0  # seconds since the session was last used
    action: str | None = None  # for the log, in place of what the route and method suggest
    detail: dict[str, Any] = field(default_factory=dict)

    @property
    def csrf(self) -> str:
        """Only a page of this session can know it, and it gives nothing of the cookie away."""
        return hmac.new(self.session.encode(), b"csrf", "sha256").hexdigest() if self.session else ""


def visit_of(request: HTTPConnection) -> Visit:
    return request.scope["visit"]


def same(given: str, secret: str) -> bool:
    return bool(secret) and hmac.compare_digest(given.encode(errors="replace"), secret.encode())
