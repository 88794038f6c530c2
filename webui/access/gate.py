"""What every request passes through, whichever route it is for."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse, RedirectResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from casefile import audit
from records.errors import RingtraceError
from webui.access import log
from webui.access.addresses import is_loopback, within_site
from webui.access.door import door_of
from webui.access.limits import Allowance, bounded
from webui.access.roles import SAFE
from webui.access.visit import Visit, visit_of
from webui.errors import EXPECTED, explain
from webui.language import language_of, speaking

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        "media-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
RATE_SECONDS = 10
MOST_REQUESTS = 3_000  # from one person
MOST_ANONYMOUS = 600  # from one address
# Blank, it chooses no account. Left out, it chooses them all.
BLANK_MEANS_NONE = {b"freeze"}


class Gate:
    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app, self._hosts = app, {host.lower().strip("[]") for host in hosts}
        self._people = Allowance(MOST_REQUESTS, RATE_SECONDS)
        self._strangers = Allowance(MOST_ANONYMOUS, RATE_SECONDS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        scope["query_string"] = _without_blanks(scope["query_string"])
        request = Request(scope)
        static = scope["path"].startswith("/static/")
        visit = scope["visit"] = Visit(request.client.host if request.client else "")
        answer = _Answer(request, receive, send, static)
        with speaking(language_of(request)):
            try:
                early = self._foreign(request)
                if early is None and not static:
                    early = await run_in_threadpool(self._receive, request)
                with audit.acting_as(visit.person.name if visit.person else "anonymous"):
                    await (early or self._app)(
                        scope, receive if static else bounded(request, receive), answer
                    )
            except Exception as error:
                if not answer.started:
                    await explain(request, error)(scope, receive, answer)
                if not isinstance(error, EXPECTED):
                    raise

    def _foreign(self, request: Request) -> Response | None:
        """Keeps out other websites that are open in the same browser."""
        host = request.headers.get("host", "").lower()
        name = re.sub(r":\d+$", "", host).strip("[]")
        # Another name that resolves to this computer would make its pages that site's own.
        if not is_loopback(name) and name not in self._hosts:
            return PlainTextResponse("Ringtrace is not served under this name. See RINGTRACE_HOSTS.", 400)
        origin = request.headers.get("origin")
        elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        # A link from elsewhere may open a page, but may not act or state a reason in someone's name.
        acts = request.method not in SAFE or "reason" in request.query_params
        if origin not in (None, f"{request.scope['scheme']}://{host}", f"https://{host}") or (
            elsewhere and acts
        ):
            return PlainTextResponse("Ringtrace takes no requests from other sites.", 403)
        return None

    def _receive(self, request: Request) -> Response | None:
        door, visit = door_of(request), visit_of(request)
        door.identify(request, visit)
        if visit.person:
            self._people.take(visit.person.name)
        else:
            self._strangers.take(visit.address)
        if request.method != "GET" or "token" not in request.query_params:
            return None
        rest = request.url.remove_query_params("token").query
        response = RedirectResponse(within_site(quote(request.scope["path"]) + (rest and f"?{rest}")), 303)
        session = door.exchange(request.query_params["token"], visit.address)
        return door.let_in(request, response, session) if session else response


def _without_blanks(query: bytes) -> bytes:
    """A filter left blank is no filter, whereas "" is no date, number or choice."""
    pairs = (pair.partition(b"=") for pair in query.split(b"&"))
    return b"&".join(name + sign + value for name, sign, value in pairs if value or name in BLANK_MEANS_NONE)


@dataclass
class _Answer:
    """Sends a response once the request is in the log, and otherwise only the reason why it is not."""

    request: Request
    receive: Receive
    send: Send
    static: bool
    started: bool = False
    withheld: bool = False

    async def __call__(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.started = True
            headers = MutableHeaders(scope=message)
            headers.update(HEADERS)
            headers.setdefault("Cache-Control", "no-cache" if self.static else "no-store")
            try:
                if visit_of(self.request).person:
                    await run_in_threadpool(log.record, self.request, message["status"])
            except RingtraceError as error:
                self.withheld = True
                refusal = explain(self.request, error)
                refusal.headers.update(HEADERS)
                await refusal(self.request.scope, self.receive, self.send)
        if not self.withheld:
            await self.send(message)
