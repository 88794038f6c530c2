"""Saved patterns: the files in cypher/saved.

A file opens with comments: what it finds, then `제목: 설명` in Korean, then for each parameter
`$name = default: meaning | 뜻`. A default in single quotes makes it text, and any other is a number.
An answer's `transfers` column, if it has one, lists the ids of the transfers behind each row.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple
from unicodedata import normalize

from graph.cypher import statement
from graph.tokens import headings, tokenise
from records.errors import RingtraceError
from records.ontology import ONTOLOGY

LARGEST = 10**14  # so that a number of days, as seconds, still fits in 64 bits
# In any pattern's answer, a column with one of these names is a list of texts in no order.
LISTS = ("named_in", "roles", "rings", "accounts", "phones", "personas")
_PARAMETER = re.compile(r"^// \$(\w+) = ([\d.]+|'[^']*'): (.+) \| (.+)$", re.MULTILINE)


class Parameter(NamedTuple):
    default: str  # as a user would type it
    meaning: str
    meaning_ko: str
    is_text: bool


@dataclass(frozen=True)
class Pattern:
    name: str
    cypher: str

    @property
    def finds(self) -> str:
        return self._comment(0)

    @property
    def title_ko(self) -> str:
        return self._comment(1).partition(": ")[0]

    @property
    def finds_ko(self) -> str:
        return self._comment(1).partition(": ")[2]

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {
            name: Parameter(default.strip("'"), meaning, korean, default.startswith("'"))
            for name, default, meaning, korean in _PARAMETER.findall(self.cypher)
        }

    @property
    def columns(self) -> list[str]:
        return headings(tokenise(self.cypher))

    def arguments(self, given: Mapping[str, float | str]) -> dict[str, float | str]:
        known = self.parameters
        for name in given.keys() - known.keys():
            listed = ", ".join(known) or "none"
            raise RingtraceError(f"{self.name} has no parameter '{name}'. It has {listed}.")
        return {
            name: (_text if parameter.is_text else _number)(name, given.get(name, parameter.default))
            for name, parameter in known.items()
        }

    def _comment(self, line: int) -> str:
        return self.cypher.splitlines()[line].removeprefix("// ")


def patterns() -> list[Pattern]:
    folder = files("graph.cypher").joinpath("saved")
    names = sorted(
        file.name.removesuffix(".cypher") for file in folder.iterdir() if file.name.endswith(".cypher")
    )
    return [Pattern(name, statement(f"saved/{name}")) for name in names]


def saved(name: str) -> Pattern:
    known = {pattern.name: pattern for pattern in patterns()}
    if (key := name.lower().replace("_", "-")) not in known:
        raise RingtraceError(f"No saved pattern is called '{name}'. There are {', '.join(known)}.")
    return known[key]


def _number(name: str, value: float | str) -> float:
    with suppress(ValueError):
        # A comma counts only between thousands, so that 0,9 is not read as 9.
        number = float(re.sub(r",(?=\d{3}(?!\d))", "", str(value)))
        if name == "share" and not 0 < number <= 1:
            raise RingtraceError(f"share must be above 0 and at most 1, such as 0.9, and not {value}.")
        if name == "strength" and number > 1:
            raise RingtraceError(f"strength must be from 0 to 1, and not {value}.")
        if 0 <= number <= LARGEST:
            return int(number) if number.is_integer() else number
    raise RingtraceError(f"{name} must be a number from 0 to {LARGEST:,}, and not '{value}'.")


def _text(name: str, value: float | str) -> str:
    text = normalize("NFKC", str(value)).encode(errors="replace").decode().strip()
    if name.endswith("family") and text not in ONTOLOGY.values:
        raise RingtraceError(f"{name} must be one of {', '.join(ONTOLOGY.values)}, and not '{text}'.")
    if name == "number" and text:
        bare = re.sub(r"[\s().\-\u2010-\u2015\u2212]", "", text)
        # The 0 that +82 stands for is not needed, since a number is sought by its last digits.
        if not (found := re.fullmatch(r"(?:\+82)?((?:[0-9]{3}:)?[0-9]+)", bare)):
            raise RingtraceError(f"number must be digits, such as 010-1234-5678, and not '{text}'.")
        return found[1]
    return text
