"""What a user's query may say. The engines refuse writes; this refuses what a read-only one still runs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any

from graph.tokens import Token, depths, spell, tokenise
from records.errors import RingtraceError

LONGEST = 100_000
DEEPEST = 50
READ_ONLY = "A query may only read the graph"

_OPENING = re.compile(r"(MATCH|OPTIONAL|UNWIND|WITH|RETURN|CALL [({]|\()( |$)")
# `call` is also a natural name for a variable, and one of these may then stand between it and a bracket.
_KEYWORDS = "MATCH|WHERE|WITH|RETURN|UNWIND|AND|OR|XOR|IN|THEN|ELSE|WHEN|LIMIT|SKIP"
_BUILT_IN = "DATE|TIME|DATETIME|LOCALTIME|LOCALDATETIME|DURATION|POINT"
_SMALL = r"(- )?\d{1,4}"

# Each is sought in the query's tokens, in capitals, with a space between them and its strings emptied.
REFUSED = {
    r" ; ": "Give one query at a time.",
    r" LOAD (FROM|CSV|WITH HEADERS) ": f"{READ_ONLY}: it cannot load a file or an address.",
    rf" CALL (?!({_KEYWORDS}) \()\w+ (\. \w+ )*\(": f"{READ_ONLY}: it cannot call a procedure.",
    rf" (?!({_BUILT_IN}) )\w+ \. (?!\d)\w+ \(|\w \. \w+ \. \w+ \(": f"{READ_ONLY}: it cannot use a plug-in.",
    # Neo4j checks its limits between rows, so a loop inside an expression can fill its heap.
    r" REDUCE \( | \[ \w+ IN ": "Use UNWIND and collect() in place of reduce() or a list comprehension.",
    rf"(?<! UNWIND) RANGE \( (?!{_SMALL} , {_SMALL} [,)])": (
        "range() must follow UNWIND, unless its bounds are plain numbers below 10,000."
    ),
}


@dataclass(frozen=True)
class Query:
    """A query that has passed the guard. An engine is given these tokens, and never the original text."""

    tokens: list[Token]
    parameters: dict[str, Any]

    @property
    def text(self) -> str:
        return spell(self.tokens)


def admit(cypher: str, parameters: Mapping[str, Any] | None) -> Query:
    if len(cypher) > LONGEST:
        raise RingtraceError(f"The query is longer than {LONGEST:,} characters: pass values as parameters.")
    if "\\u" in cypher.lower():  # Neo4j expands these before it looks for quotation marks
        raise RingtraceError("The query has a \\u escape: type the character itself, or use a parameter.")
    tokens = tokenise(cypher)
    if tokens and tokens[-1].text == ";":
        tokens.pop()
    if max(depths(tokens), default=0) > DEEPEST:
        raise RingtraceError(f"The query's brackets are nested more than {DEEPEST} deep.")
    outline = " ".join(map(_outline, tokens))
    if not _OPENING.match(" ".join(token.word for token in tokens[:2])):
        raise RingtraceError(f"{READ_ONLY}: begin it with MATCH, OPTIONAL MATCH, UNWIND, WITH or RETURN.")
    for pattern, cause in REFUSED.items():
        if re.search(pattern, f" {outline} "):
            raise RingtraceError(cause)

    given = parameters or {}
    used = [token.name for sign, token in pairwise(tokens) if sign.text == "$"]
    for name in used:
        if name not in given:
            raise RingtraceError(f"The query needs a value for ${name}.")
        if not _is_plain(given[name]):
            raise RingtraceError(f"${name} must be text, a number, a truth value, a time, a list or a map.")
    return Query(tokens, {name: given[name] for name in used})


def _outline(token: Token) -> str:
    if token.kind == "name":
        return " . ".join(re.sub(r"\W", "_", part) or "_" for part in token.name.upper().split("."))
    return "''" if token.kind == "string" else token.text


def _is_plain(value: object) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_plain(item) for key, item in value.items())
    if isinstance(value, list):
        return all(map(_is_plain, value))
    if isinstance(value, int):
        return -(2**63) <= value < 2**63
    return value is None or isinstance(value, str | float | date)
