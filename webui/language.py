"""Korean or English. English is the source; locale/ko.po is read as it is, with nothing to compile."""

from functools import cache
from importlib.resources import files

from babel.messages.pofile import read_po
from fastapi import Request

LANGUAGES = {"ko": "한국어", "en": "English"}
COOKIE = "ringtrace_language"


def language_of(request: Request) -> str:
    """The switch just pressed, else the last one pressed, else what the browser likes best."""
    wishes = [request.query_params.get("lang"), request.cookies.get(COOKIE)]
    # Browsers list languages best first.
    wishes += [entry.strip()[:2].lower() for entry in request.headers.get("accept-language", "").split(",")]
    return next((wish for wish in wishes if wish in LANGUAGES), "en")


@cache
def catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    with files("webui").joinpath("locale", f"{language}.po").open("rb") as file:
        return {str(message.id): str(message.string) for message in read_po(file) if message.id}
