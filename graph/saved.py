"""Saved patterns: the files in cypher/saved.

A file opens with comments: one that says what it finds, and `// $name = default: meaning` for each parameter.
Its answer has a `transfers` column, the ids of the transfers behind each row.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files

from graph.cypher import statement
from records.errors import RingtraceError

LARGEST = 10**14  # so that a number of days, as seconds, still fits in 64 bits
_PARAMETER = re.compile(r"^// \$(\w+) = ([\d.]+): (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Pattern:
    name: str
    cypher: str

    @property
    def finds(self) -> str:
        return self.cypher.partition("\n")[0].removeprefix("// ")

    @property
    def parameters(self) -> dict[str, tuple[str, str]]:
        """The default of each as it is written, and its meaning."""
        return {name: (default, meaning) for name, default, meaning in _PARAMETER.findall(self.cypher)}

    def arguments(self, given: Mapping[str, float | str]) -> dict[str, float]:
        defaults = {name: default for name, (default, _) in self.parameters.items()}
        for name in given.keys() - defaults.keys():
            raise RingtraceError(f"{self.name} has no parameter '{name}'. It has {', '.join(defaults)}.")
        return {name: _number(name, value) for name, value in {**defaults, **given}.items()}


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
        if 0 <= number <= LARGEST:
            return int(number) if number.is_integer() else number
    raise RingtraceError(f"{name} must be a number from 0 to {LARGEST:,}, and not '{value}'.")
