"""The names in a query that the schema lacks, each with the one that was most likely meant."""

from contextlib import suppress
from difflib import get_close_matches

from graph.schema import NODES, RELATIONSHIPS, Node, Relationship
from graph.tokens import tokenise
from records.errors import RingtraceError

_DECLARED: list[Node | Relationship] = [*NODES.values(), *RELATIONSHIPS.values()]
_PROPERTIES = {"id", *(name for declared in _DECLARED for name in declared.properties)}
_KNOWN = {(":", "("): {*NODES, "Ringtrace"}, (":", "["): set(RELATIONSHIPS), ("|", "["): set(RELATIONSHIPS)}
MOST = 3


def unknown_names(cypher: str) -> dict[str, str | None]:
    found: dict[str, str | None] = {}
    brackets, before = [""], ""
    with suppress(RingtraceError):
        for token in tokenise(cypher):
            known = _PROPERTIES if before == "." else _KNOWN.get((before, brackets[-1]))
            if token.kind == "name" and known and token.name not in known and len(found) < MOST:
                spellings = {name.lower(): name for name in known}
                close = get_close_matches(token.name.lower()[:60], spellings, 1)
                found[token.name[:60]] = spellings[close[0]] if close else None
            if token.text in ("(", "[", "{"):
                brackets.append(token.text)
            elif token.text in (")", "]", "}") and len(brackets) > 1:
                brackets.pop()
            before = token.text
    return found
