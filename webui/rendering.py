"""Templates, in the reader's language."""

import re
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from casefile.verdicts import LONGEST_NOTE
from webui.access.addresses import within_site
from webui.access.visit import visit_of
from webui.formats import FILTERS
from webui.language import COOKIE, LANGUAGES, _, pgettext, speaking, spoken

YEAR = 365 * 24 * 3600
ICONS = Path(__file__).parent / "static" / "vendor" / "lucide"

# An imported macro cannot see a template's context.
_request: ContextVar[Request] = ContextVar("request")


def render(
    request: Request,
    template: str,
    context: dict[str, Any] | None = None,
    status: int = 200,
    language: str | None = None,
) -> HTMLResponse:
    """`language` is for a document that is in one language whoever reads it."""
    casefile, visit = request.app.state.casefile, visit_of(request)
    shell = {
        "request": request,
        "person": visit.person,
        "csrf_token": visit.csrf,
        "workspace": casefile.folder,
        "invented": casefile.invented,
        "minimal": casefile.minimal,
    }
    token = _request.set(request)
    try:
        with speaking(language or spoken()):
            html = _environment(spoken()).get_template(template).render(shell | (context or {}))
    finally:
        _request.reset(token)
    response = HTMLResponse(html, status)
    if language is None and request.query_params.get("lang") == spoken():
        response.set_cookie(COOKIE, spoken(), max_age=YEAR, httponly=True)
    return response


def redirect(to: str, toast: str = "") -> RedirectResponse:
    """After a form. The next page shows the toast."""
    response = RedirectResponse(within_site(to), 303)
    if toast:
        response.set_cookie("ringtrace_toast", quote(toast[:300], safe=""), max_age=20, samesite="strict")
    return response


def _url_with(path: str = "", **changes: object) -> str:
    """This page's query with these changes, where None or "" drops a parameter."""
    asked = _request.get().query_params.multi_items()
    kept = [(key, value) for key, value in asked if key not in ("lang", "reason", *changes)]
    pairs = [(key, value) for key, value in [*kept, *changes.items()] if value not in (None, "")]
    return f"{path}?{urlencode(pairs, doseq=True)}"


def _can(role: str) -> bool:
    person = visit_of(_request.get()).person
    return person is not None and person.can(role)


def _csrf() -> Markup:
    return Markup('<input type="hidden" name="csrf" value="{}">').format(visit_of(_request.get()).csrf)


@cache
def _icon(name: str) -> Markup:
    drawing = re.sub(r"(?s).*<svg.*?>|</svg>|\n *", "", (ICONS / f"{name}.svg").read_text(encoding="utf-8"))
    return Markup(f'<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">{drawing}</svg>')


@cache
def _environment(language: str) -> Environment:
    environment: Any = Environment(
        loader=PackageLoader("webui"),
        autoescape=True,
        extensions=["jinja2.ext.i18n", "jinja2.ext.do"],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.install_gettext_callables(_, ngettext=None, newstyle=True, pgettext=pgettext)
    environment.globals.update(
        language=language,
        languages=LANGUAGES,
        longest_note=LONGEST_NOTE,
        url_with=_url_with,
        asked=lambda name, default="": _request.get().query_params.get(name, default),
        can=_can,
        csrf=_csrf,
        icon=_icon,
    )
    # Jinja works out a filter of a constant once, so each language needs templates of its own.
    environment.filters.update({filter.__name__: filter for filter in FILTERS}, translate=_)
    return environment
