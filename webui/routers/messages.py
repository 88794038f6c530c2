"""Translations for scripts."""

import json
from functools import cache
from hashlib import sha256
from typing import Literal

from fastapi import APIRouter, Request, Response

from casefile.people import Role
from webui import formats
from webui.access.roles import Anyone
from webui.language import catalogue, keyed
from webui.workbooks import HEADINGS

router = APIRouter()
MESSAGES = (*Role, *formats.MESSAGES, *(keyed(name, "column") for name in HEADINGS))


@router.get("/messages/{language}.js", include_in_schema=False)
def messages(request: Request, person: Anyone, language: Literal["ko", "en"]) -> Response:
    script, tag = _script(language)
    headers = {"ETag": tag, "Cache-Control": "no-cache"}
    if request.headers.get("if-none-match") == tag:
        return Response(status_code=304, headers=headers)
    return Response(script, headers=headers, media_type="text/javascript")


@cache
def _script(language: str) -> tuple[bytes, str]:
    script = f"window.MESSAGES = {json.dumps(catalogue(language), ensure_ascii=False)};".encode()
    return script, f'"{sha256(script).hexdigest()[:16]}"'
