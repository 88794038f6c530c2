"""Which columns make a table a statement, a table of transfers, victims' reports or calls."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, Self

from ingest.readers import calls
from ingest.readers.sheet import places_of
from records.account import bank_code
from records.errors import RingtraceError

_DATA = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text("utf-8"))
NAMES: dict[str, dict[str, list[str]]] = _DATA["names"] | {"calls": calls.COLUMNS}  # by kind, then by role
SEVERAL = {"name", "how", "memo"}  # the roles that more than one column may have


class Kind(StrEnum):
    STATEMENT = "statement"
    TRANSFERS = "transfers"
    REPORTS = "reports"
    CALLS = "calls"


# Of each group, a header needs one role.
_NEEDS: dict[Kind, list[tuple[str, ...]]] = {
    Kind.STATEMENT: [("at", "date", "time"), ("out", "in", "amount")],
    Kind.TRANSFERS: [("at", "date", "time"), ("amount",), ("from_account",), ("to_account",)],
    Kind.REPORTS: [("at", "date", "time"), ("amount",)],
    Kind.CALLS: [("text",)],
}


@dataclass(frozen=True)
class Layout:
    name: str
    kind: Kind
    bank: str | None
    marks: list[str]
    columns: dict[str, list[str]]  # every role of the kind, and its names

    @classmethod
    def of(cls, name: str, entry: Mapping[str, Any], inherit: bool = False) -> Self:
        """Raises RingtraceError with what is wrong with the entry."""
        kind, bank, given = entry.get("kind", "statement"), entry.get("bank"), entry.get("columns", {})
        if not isinstance(kind, str) or kind not in NAMES:
            raise RingtraceError(f"the kind '{kind}' is not one of {', '.join(Kind)}")
        if bank is not None and not bank_code(str(bank)):
            raise RingtraceError(f"the bank '{bank}' is not known; give its three-digit code")
        marks = entry.get("marks", [])
        if not isinstance(given, dict) or not all(map(_is_names, [marks, *given.values()])):
            raise RingtraceError("marks, and each of columns, must be a list of column names")
        if unknown := [role for role in given if role not in NAMES[kind]]:
            raise RingtraceError(f"'{unknown[0]}' is no role in {kind}; use {', '.join(NAMES[kind])}")
        columns = {role: given.get(role, names if inherit else []) for role, names in NAMES[kind].items()}
        if lacking := missing(Kind(kind), [role for role, names in columns.items() if names]):
            raise RingtraceError(f"no column is given for {' or '.join(lacking[0])}")
        return cls(name, Kind(kind), None if bank is None else bank_code(str(bank)), marks, columns)

    def fits(self, cells: Sequence[str]) -> bool:
        marks = {mark: mark.split("|") for mark in self.marks}
        return len(places_of(cells, marks)) == len(marks) and not missing(
            self.kind, places_of(cells, self.columns)
        )


def missing(kind: Kind, roles: Collection[str]) -> list[tuple[str, ...]]:
    return [group for group in _NEEDS[kind] if not any(role in roles for role in group)]


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


BUILT_IN = [Layout.of(name, entry, inherit=True) for name, entry in _DATA["layouts"].items()]


def saved_in(folder: Path | None) -> list[Layout]:
    """The user's own, one a file. The one with the most marks is tried first."""
    layouts = []
    for path in sorted(folder.glob("[!.]*.toml")) if folder else []:
        try:
            layouts.append(Layout.of(path.stem, tomllib.loads(path.read_text("utf-8-sig"))))
        except (ValueError, RingtraceError) as error:
            raise RingtraceError(f"the saved layout {path} cannot be used: {error}") from None
    return sorted(layouts, key=lambda layout: -len(layout.marks))
