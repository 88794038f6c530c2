"""Keeps other websites, open in the same browser, from reading calls or recording verdicts."""

import re

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse
from starlette.middleware.base import RequestResponseEndpoint

from webui.server import is_loopback

LARGEST_BODY = 256_000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


async def guard(request: Request, call_next: RequestResponseEndpoint) -> Response:
    response = _refusal(request) or await call_next(request)
    response.headers.update(HEADERS)
    return response


def _refusal(request: Request) -> Response | None:
    host = request.headers.get("host", "")
    # Another name that resolves to this computer would make its pages that site's own.
    if not is_loopback(re.sub(r":\d+$", "", host).strip("[]")):
        return PlainTextResponse("Open Ringtrace at 127.0.0.1 or localhost.", 400)
    if request.headers.get("origin", f"http://{host}") != f"http://{host}":
        return PlainTextResponse("Ringtrace takes no requests from other sites.", 403)
    if "transfer-encoding" in request.headers:
        return PlainTextResponse("A request with a body needs a Content-Length.", 411)
    if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
        return PlainTextResponse(f"A request's body is at most {LARGEST_BODY:,} bytes.", 413)
    return None
