"""The readers' causes, in the language of the page.

A cause is stored as the English sentence that the command line prints. locale/ko/causes.po holds sentence
patterns, and the fullest one that fits is used. A placeholder named in `_NESTED` is itself translated, and
any other is the user's own text. A sentence that fits none stays in English.
"""

import re
from functools import cache

from webui.language import LOCALE, catalogue, entries, spoken

PATTERNS = tuple(entries(LOCALE / "ko" / "causes.po"))  # each after its context and \x04
_NESTED = ("cause", "other", "what", "advice")
_PLACEHOLDER = re.compile(r"%\((\w+)\)s")
_SEVERAL = re.compile(r"(.*?; the (?:row|report) is kept[^;]*); (.*)", re.DOTALL)  # notices of one row
_LONGEST = 2_000
_DEEPEST = 6


def said(cause: str | None, depth: int = 0) -> str:
    if cause and spoken() != "en" and len(cause) <= _LONGEST and depth < _DEEPEST:
        if several := _SEVERAL.fullmatch(cause):
            return ". ".join(said(one, depth + 1) for one in several.groups())
        for key, literals, pattern in _compiled():
            if all(part in cause for part in literals) and (found := pattern.fullmatch(cause)):
                parts = found.groupdict()
                nested = {name: said(parts[name], depth + 1) for name in _NESTED if name in parts}
                return catalogue(spoken())[key] % (parts | nested)
    return cause or ""


def literals(key: str) -> list[str]:
    return _PLACEHOLDER.split(key.partition("\x04")[2])[::2]


@cache
def _compiled() -> list[tuple[str, list[str], re.Pattern[str]]]:
    found = []
    for key in sorted(PATTERNS, key=lambda key: -sum(map(len, literals(key)))):
        parts = _PLACEHOLDER.split(key.partition("\x04")[2])
        written = (_group(part) if place % 2 else re.escape(part) for place, part in enumerate(parts))
        found.append((key, literals(key), re.compile("".join(written), re.DOTALL)))
    return found


def _group(name: str) -> str:
    return rf"(?P<{name}>[-+]?[\d,]+)" if re.fullmatch(r"row|n\d?", name) else f"(?P<{name}>.*?)"
