"""A table of money in no known layout: how to tell one, and the command that would map it."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from ingest.readers.sheet import LONGEST_NAME, places_of, plain
from ingest.statements.labels import LABEL
from ingest.statements.layouts import BUILT_IN, NAMES, SEVERAL, Kind, missing

_MONEY = re.compile(r"금액|잔액|잔고|[입출송]금|지급|돈$|amount|balance|debit|credit|deposit|withdraw")
_TIME = re.compile(r"일시|일자|날짜|거래일|시각|시간|date|time|when")
# What a column's name suggests, where it is none of the usual names.
_HINTS = {
    "at": _TIME.pattern,
    "balance": "잔액|잔고|남은|balance",
    "out": "(?:출금|지급|나간|찾으신|보낸)(?:금?액|돈)?$|debit|withdraw|paidout",
    "in": "(?:입금|들어온|맡기신|받은)(?:금?액|돈)?$|credit|deposit|paidin",
    "amount": "금액|amount",
    "name": "상대|예금주|내용|counterparty|payee|name",
    "how": "description|type",
}
_MOST_LISTED = 30
_LONGEST_WORD = 25


def is_money_header(cells: Sequence[str]) -> bool:
    """Short names, one of money and one of time, that are not the labels of a title."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if len(filled) < 3 or any(len(cell) > LONGEST_NAME or re.search(r"^\d|\d{4}", cell) for cell in filled):
        return False
    names = [name for name in map(plain, filled) if len(name) <= _LONGEST_WORD]
    return (
        any(_MONEY.search(name) and not _TIME.search(name) for name in names)
        and any(map(_TIME.search, names))
        and 2 * sum(bool(LABEL.fullmatch(name)) for name in names) <= len(names)
    )


def likely_mapping(header: Sequence[str]) -> tuple[Kind, dict[str, list[str]]]:
    """A first guess, for the user to correct."""
    found = {kind: places_of(header, NAMES[kind]) for kind in Kind}
    kind = Kind.STATEMENT
    if found[Kind.REPORTS].keys() & {"from_name", "case_number"}:
        kind = Kind.REPORTS
    elif found[Kind.TRANSFERS].keys() & {"from_account", "to_account"}:
        kind = Kind.TRANSFERS
    places = found[kind]
    if kind == Kind.STATEMENT:
        for layout in BUILT_IN:
            if layout.kind == kind and "name" not in places:
                places |= places_of(header, {"name": [n for n in layout.columns["name"] if n != "적요"]})
    for role, hint in _HINTS.items():
        spoken_for = places.keys() & {"at": {"date", "time"}, "amount": {"in", "out"}}.get(role, set())
        if role in NAMES[kind] and role not in places and not spoken_for:
            taken = {place for some in places.values() for place in some}
            free = [
                place
                for place, cell in enumerate(header)
                if place not in taken and re.search(hint, plain(cell))
            ]
            places |= {role: free} if free else {}
    if "amount" not in places:
        places.pop("direction", None)
    return kind, {
        role: [" ".join(header[place].split()) for place in (some if role in SEVERAL else some[:1])]
        for role, some in places.items()
    }


def listed(header: Sequence[str]) -> str:
    names = [" ".join(cell.split())[:40] for cell in header if cell.strip()]
    return ", ".join(names[:_MOST_LISTED]) + (", …" if len(names) > _MOST_LISTED else "")


def how_to_map(path: Path, header: Sequence[str], folder: Path | None) -> str:
    kind, columns = likely_mapping(header)
    pairs = [f"{role}={name}" for role, names in columns.items() for name in names]
    pairs += [f"{group[0]}=COLUMN" for group in missing(kind, columns)]
    words = ["ringtrace", "layouts", "add", str(path), *pairs]
    words += [] if kind == Kind.STATEMENT else ["--kind", kind]
    words += (
        []
        if folder is None or folder.parent == Path("workspace").resolve()
        else ["--workspace", str(folder.parent)]
    )
    command = " ".join(word if re.fullmatch(r"[\w=./:-]+", word) else shlex.quote(word) for word in words)
    bank = ", and add --bank NAME if the title does not name the bank" if kind == Kind.STATEMENT else ""
    advice = f"To map them once, check this guess{bank}: {command}"
    return f"its columns ({listed(header)}) fit no known layout. {advice}"
