"""Templates, in the reader's language."""

import re
from datetime import datetime, timedelta, timezone
from functools import cache
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from records.ontology import ONTOLOGY
from webui.language import COOKIE, LANGUAGES, catalogue, language_of

KOREA = timezone(timedelta(hours=9))
YEAR = 365 * 24 * 3600


def render(request: Request, template: str, context: dict[str, Any], status: int = 200) -> HTMLResponse:
    language = language_of(request)
    switches = {code: "?" + request.url.include_query_params(lang=code).query for code in LANGUAGES}
    casefile = request.app.state.casefile
    page = _environment(language).get_template(template)
    html = page.render(context, switches=switches, workspace=casefile.folder, invented=casefile.invented)
    response = HTMLResponse(html, status)
    if request.query_params.get("lang") == language:
        response.set_cookie(COOKIE, language, max_age=YEAR, httponly=True)
    return response


@cache
def _environment(language: str) -> Environment:
    def translate(message: str) -> str:
        return catalogue(language).get(message, message)

    def term(name: str, kind: str) -> str:
        """A stored fact may outlive its entry in the ontology."""
        terms = ONTOLOGY.values[kind] if kind in ONTOLOGY.values else getattr(ONTOLOGY, kind, {})
        return getattr(terms.get(name), language, name)

    environment: Any = Environment(
        loader=PackageLoader("webui"),
        autoescape=True,
        extensions=["jinja2.ext.i18n"],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.install_gettext_callables(translate, None, newstyle=True)
    environment.globals.update(language=language, languages=LANGUAGES)
    environment.filters.update(
        translate=translate,
        term=term,
        score=_score,
        phone=_phone,
        share=_share,
        time=_time,
        number="{:,}".format,
    )
    return environment


def _score(score: float | None) -> str:
    """Never rounded to certainty."""
    if score is None:
        return "—"
    return ">0.999" if score > 0.999 else "<0.001" if score < 0.001 else f"{score:.3f}"


def _share(share: float) -> str:
    return "<1%" if share < 0.005 else f"{share:.0%}"


def _phone(digits: str) -> str:
    """As Koreans write it. Any other number is left alone."""
    parts = re.fullmatch(r"(02|0[13-7]\d)(\d{3,4})(\d{4})|(1[568]\d\d)(\d{4})", digits)
    return "-".join(filter(None, parts.groups())) if parts else digits


def _time(at: datetime | str) -> str:
    """In Korean time, which a call's own time already is."""
    moment = datetime.fromisoformat(at).astimezone(KOREA) if isinstance(at, str) else at
    return moment.strftime("%Y-%m-%d %H:%M")
