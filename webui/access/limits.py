"""Limits on a request's body, and on how often requests come."""

import re
from collections import deque
from collections.abc import Callable, Hashable
from itertools import accumulate
from math import ceil
from threading import Lock
from time import monotonic

from fastapi import HTTPException, Request
from starlette.types import Message, Receive

from webui.access.roles import Endpoint, check_role
from webui.language import _

LARGEST_BODY = 1_000_000
DEEPEST_JSON = 32
_NOT_A_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)


def largest_body(size: int) -> Callable[[Endpoint], Endpoint]:
    """A route's own limit, in bytes. Goes below the route's decorator."""

    def mark(endpoint: Endpoint) -> Endpoint:
        vars(endpoint)["largest_body"] = size
        return endpoint

    return mark


def bounded(request: Request, receive: Receive) -> Receive:
    """FastAPI reads a body before it runs any dependency, so the role is checked here too."""
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    json = bytearray() if kind.endswith("json") else None
    size, limit, whole = 0, None, False

    async def counted() -> Message:
        nonlocal size, limit, whole
        if whole:
            return await receive()
        if limit is None:
            check_role(request)
            limit = getattr(request.scope["route"].endpoint, "largest_body", LARGEST_BODY)
            _check_size(int(request.headers.get("content-length", 0)), limit)
        message = await receive()
        body, whole = message.get("body", b""), not message.get("more_body")
        size += len(body)
        _check_size(size, limit)
        if json is not None:
            json.extend(body)
            if whole:
                _check_depth(json)
        return message

    return counted


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise HTTPException(413, _("This request is larger than the limit of %(n)s bytes.", n=f"{limit:,}"))


def _check_depth(json: bytearray) -> None:
    # In UTF-16, which Python's parser would accept, a byte of any character could pass for a quotation mark.
    if b"\0" in json[:4]:
        raise HTTPException(400, "JSON must be in UTF-8.")
    depths = accumulate(1 if bracket in b"[{" else -1 for bracket in _NOT_A_BRACKET.sub(b"", json))
    if any(depth > DEEPEST_JSON for depth in depths):
        raise HTTPException(413, f"JSON may nest at most {DEEPEST_JSON} deep.")


class Allowance:
    """At most `most` uses of each key in any `seconds`."""

    def __init__(self, most: int, seconds: float) -> None:
        self.most, self._seconds = most, seconds
        self._uses: dict[Hashable, deque[float]] = {}
        self._swept = monotonic()
        self._lock = Lock()

    def take(self, key: Hashable) -> None:
        with self._lock:
            now = monotonic()
            since = now - self._seconds
            if self._swept < since:
                self._uses = {key: uses for key, uses in self._uses.items() if uses and uses[-1] > since}
                self._swept = now
            uses = self._uses.setdefault(key, deque())
            while uses and uses[0] <= since:
                uses.popleft()
            if len(uses) >= self.most:
                wait = ceil(uses[0] - since)
                message = _("Too many attempts. Try again in %(seconds)s seconds.", seconds=wait)
                raise HTTPException(429, message, {"Retry-After": str(wait)})
            uses.append(now)

    def give_back(self, key: Hashable) -> None:
        with self._lock:
            if uses := self._uses.get(key):
                uses.pop()
