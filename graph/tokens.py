"""Cypher as tokens: enough to tell its words from its strings and comments, and to name its columns."""

import re
from dataclasses import dataclass

from records.errors import RingtraceError

# Stricter than either engine, so that neither can read a word where this reads none.
_TOKEN = re.compile(
    r"""(?P<space>(?:\s|//[^\r\n]*|/\*.*?\*/)+)
      | (?P<string>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")
      | (?P<name>[^\W\d]\w*|(?:`[^`]*`)+)
      | (?P<number>\d+(?:[eE]-?\d+)?(?!\w))
      | (?P<sign>(?!/\*)[-+*/%^=<>!~&|.,:;$()\[\]{}])""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    gap: str  # a space, where white space or a comment came before it

    @property
    def word(self) -> str:
        return self.text.upper()

    @property
    def name(self) -> str:
        return self.text.strip("`")


def tokenise(cypher: str) -> list[Token]:
    tokens, position, gap = [], 0, ""
    while position < len(cypher):
        found = _TOKEN.match(cypher, position)
        if not found or not found.lastgroup:
            raise RingtraceError(f"The query cannot be read from {cypher[position : position + 20]!r}.")
        if found.lastgroup != "space":
            tokens.append(Token(found.lastgroup, found.group(), gap))
        position, gap = found.end(), " " if found.lastgroup == "space" else ""
    return tokens


def spell(tokens: list[Token]) -> str:
    return "".join(token.gap + token.text for token in tokens).strip()


def depths(tokens: list[Token]) -> list[int]:
    """How many brackets enclose each token. A bracket does not enclose itself."""
    found, depth = [], 0
    for token in tokens:
        depth -= token.text in (")", "]", "}")
        found.append(depth)
        depth += token.text in ("(", "[", "{")
    return found


def headings(tokens: list[Token]) -> list[str]:
    """Each item of the outermost RETURN, by its alias or else as it was written."""
    items: list[list[Token]] = []
    for before, token, depth in zip(["", *(t.word for t in tokens)], tokens, depths(tokens), strict=False):
        keyword = token.word if depth == 0 and before not in (".", "$", "AS") else ""
        if items and keyword in ("ORDER", "SKIP", "OFFSET", "LIMIT", "UNION"):
            break
        if keyword == "RETURN" or (items and keyword == ","):
            items.append([])
        elif items and (before, keyword) != ("RETURN", "DISTINCT"):
            items[-1].append(token)
    return [item[-1].name if len(item) > 2 and item[-2].word == "AS" else spell(item) for item in items]
