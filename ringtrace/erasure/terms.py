"""What people typed into the access log, where it repeats what is being erased."""

import json
import re
from collections.abc import Iterable, Iterator
from sqlite3 import Connection
from typing import Any

import polars as pl
from ahocorasick_rs import AhoCorasick

from casefile import audit, calls, namings, queries, readings
from casefile.access import DATABASE, Access
from casefile.erased import ERASED
from casefile.folder import Casefile
from casefile.letters import letters
from ringtrace.erasure.blanking import Blanker
from ringtrace.erasure.scope import Scope

_RUN = 8  # letters in a row, which are a quotation and no chance
_NOT_TYPED = ("address", "sha256", "job", "entries")
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_NUMBER = re.compile(r"\d(?:[- ]?\d){5,}")
_MONEY = ("from_account", "from_name", "to_account", "to_name", "memo", "case_number", "pretext", "caller")


def words(db: Connection, scope: Scope) -> Iterator[str]:
    """All the text that goes, a stretch at a time."""
    yield from (path for path, _ in scope.files.values())
    for first in range(0, len(scope.calls), 2_000):
        some = scope.calls[first : first + 2_000]
        stored = calls.load(db, some).calls.select("name", "caller", "callee", "text")
        yield from (text for row in stored.iter_rows() for text in row if text)
        yield from namings.listing(db, some)["value"]
    for pages in (readings.ROWS, readings.TOLD):
        rows = pages.read(db, scope.entries)
        yield from pl.concat(rows[name].unique() for name in _MONEY if name in rows).drop_nulls()


def strike(casefile: Casefile, erased: Iterable[str], named: Blanker) -> int:
    """Who did what and when stays. Returns how many entries lost a term."""
    if not (casefile.folder / DATABASE).exists():
        return 0
    access = Access(casefile.folder)
    with access.read() as db:
        entries = {n: json.loads(detail) for n, detail in db.execute("SELECT id, detail FROM audit")}
        recent = queries.everyones(db)
    typed = {pair for detail in (*entries.values(), *recent.values()) for pair in _typed("", detail)}
    terms = {pair: _terms(*pair) for pair in typed}
    finder = AhoCorasick(list(set().union(*terms.values())))
    said = {
        term for text in erased for term in finder.find_matches_as_strings(letters(text), overlapping=True)
    }
    struck = {pair for pair, own in terms.items() if own & said or named.found(pair[1])}
    changed = {n: new for n, old in entries.items() if (new := _without("", old, struck)) != old}
    with access.write() as db:
        queries.forget(db, [number for number, asked in recent.items() if struck & set(_typed("", asked))])
        if changed:
            audit.strike(db, changed)
    return len(changed)


def _typed(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, list):
        yield from (pair for item in value for pair in _typed(name, item))
    elif isinstance(value, dict):
        yield from (pair for key in value if key not in _NOT_TYPED for pair in _typed(key, value[key]))


def _terms(name: str, text: str) -> set[str]:
    whole = letters(text)
    terms = {letters(number).lstrip("0") for number in _NUMBER.findall(re.sub(r"\b[0-9a-f]{20,}", "", text))}
    terms = {term for term in terms if len(term) > 4}
    terms |= {letters(part) for parts in _QUOTED.findall(text) for part in parts if not part.isascii()}
    terms |= {run for at in range(len(whole) - _RUN + 1) if not (run := whole[at : at + _RUN]).isascii()}
    # A stated reason is the log's purpose, so one ordinary word in common does not take it.
    if name in ("q", "file") or (name != "reason" and not text.isascii()):
        terms.add(whole)
    return {term for term in terms if len(term) > 1}


def _without(name: str, value: Any, struck: set[tuple[str, str]]) -> Any:
    if isinstance(value, list):
        return [_without(name, item, struck) for item in value]
    if isinstance(value, dict):
        return {key: _without(key, item, struck) for key, item in value.items()}
    if not isinstance(value, str) or (name, value) not in struck:
        return value
    route = re.match(r"[A-Z]+ (?:/[a-z-]+(?=/))*/", value) if name == "request" else None
    return (route[0] if route else "") + ERASED
