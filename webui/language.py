"""Korean or English. English is the source; locale/ko/*.po are read as they are, with nothing to compile."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from babel.messages.pofile import read_po
from starlette.requests import HTTPConnection

LANGUAGES = {"ko": "한국어", "en": "English"}
COOKIE = "ringtrace_language"
LOCALE = Path(__file__).parent / "locale"

_spoken = ContextVar("language", default="en")
spoken = _spoken.get


def language_of(request: HTTPConnection) -> str:
    """The switch just pressed, else the last one pressed, else what the browser likes best."""
    wishes = [request.query_params.get("lang"), request.cookies.get(COOKIE)]
    # Browsers list languages best first.
    wishes += [entry.strip()[:2].lower() for entry in request.headers.get("accept-language", "").split(",")]
    return next((wish for wish in wishes if wish in LANGUAGES), "en")


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def _(message: str, /, **values: object) -> str:
    """In the language of the request in hand. Outside one it stays English, to be translated when shown."""
    translated = catalogue(spoken()).get(message, message)
    return translated % values if values else translated


def pgettext(context: str, message: str) -> str:
    """For an English word that is two in Korean."""
    return catalogue(spoken()).get(keyed(message, context), message)


def keyed(message: str, context: str | None) -> str:
    return f"{context}\x04{message}" if context else message


def entries(path: Path) -> dict[str, str]:
    with path.open("rb") as file:
        found = [message for message in read_po(file) if message.id]
    return {keyed(str(entry.id), entry.context): str(entry.string or "") for entry in found}


@cache
def catalogue(language: str) -> dict[str, str]:
    topics = sorted((LOCALE / language).glob("*.po"))
    return {key: text for topic in topics for key, text in entries(topic).items() if text}
