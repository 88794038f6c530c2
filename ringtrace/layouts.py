"""The user's own layouts: the columns of an unknown table, mapped once and kept in the workspace."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from casefile.folder import Casefile
from ingest.readers import Password, Refusal, SourceFile
from ingest.readers.contents import likely_header
from ingest.readers.files import read_opened
from ingest.readers.formats import delimited
from ingest.readers.loading import reader_of, refusal_of
from ingest.readers.sheet import LONGEST_NAME, places_of, plain
from ingest.readers.walking import Opened, Walk
from ingest.statements.layouts import BUILT_IN, SEVERAL, Layout, saved_in
from ingest.statements.unknown import listed
from records.account import bank_name
from records.errors import RingtraceError
from ringtrace.settings import Settings


def add_layout(
    file: str | Path | Opened,
    columns: Mapping[str, str | Sequence[str]],
    *,
    kind: str = "statement",
    bank: str | None = None,
    name: str | None = None,
    password: Password | None = None,
    workspace: str | Path | None = None,
) -> SourceFile:
    """Save `columns`, from each role to its column, for every file with this one's header.

    Returns the file as it is now read. Nothing is saved unless some row can be.
    """
    path, folder = file.path if isinstance(file, Opened) else Path(file), _folder(workspace)
    given = {role: [names] if isinstance(names, str) else list(names) for role, names in columns.items()}
    try:
        Layout.of("", {"kind": kind, "bank": bank, "columns": given})
        if twice := [role for role, names in given.items() if len(names) > 1 and role not in SEVERAL]:
            raise RingtraceError(f"only one column can be {twice[0]}")
        opened = file if isinstance(file, Opened) else _opened(path, password)
        marks = _header(opened, [name for names in given.values() for name in names])
    except (OSError, RingtraceError) as error:
        raise RingtraceError(str(refusal_of(path, error))) from None
    name = name or f"{kind}-{hashlib.sha256(' '.join(map(plain, marks)).encode()).hexdigest()[:6]}"
    if not re.fullmatch(r"\w[\w -]{0,60}", name):
        raise RingtraceError("A layout's name may have letters, digits, spaces and dashes.")
    settings = {"kind": kind, "marks": marks} | ({"bank": bank} if bank else {})
    text = f"{_toml(settings)}\n[columns]\n{_toml(given)}"
    with TemporaryDirectory() as trial:
        Path(trial, f"{name}.toml").write_text(text, "utf-8")
        found = read_opened(opened, Path(trial))
    if isinstance(found, Refusal):
        raise RingtraceError(str(found))
    if not found.rows_kept:
        raise RingtraceError(f"No row can be read that way. {next(iter(found.refusals + found.notices), '')}")
    Casefile.create(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)
    superseded = [other.name for other in saved_in(folder) if other.marks == marks and other.name != name]
    (folder / f"{name}.toml").touch(mode=0o600)
    (folder / f"{name}.toml").write_text(text, "utf-8")
    for other in superseded:
        remove_layout(other, workspace=workspace)
    return found


def list_layouts(*, workspace: str | Path | None = None) -> pl.DataFrame:
    """name, saved, kind, bank and marks (the columns that it is known by), in the order tried."""
    return pl.DataFrame(
        {
            "name": layout.name,
            "saved": layout not in BUILT_IN,
            "kind": layout.kind.value,
            "bank": bank_name(layout.bank) if layout.bank else None,
            "marks": ", ".join(mark.split("|")[0] for mark in layout.marks),
        }
        for layout in saved_in(_folder(workspace)) + BUILT_IN
    )


def remove_layout(name: str, *, workspace: str | Path | None = None) -> None:
    """Rows that were imported with it stay."""
    saved = {path.stem: path for path in _folder(workspace).glob("*.toml")}
    if name not in saved:
        raise RingtraceError(f"No saved layout is named {name}. `ringtrace layouts list` shows them.")
    saved[name].unlink()


def _folder(workspace: str | Path | None) -> Path:
    return Settings().workspace(workspace) / "layouts"


def _opened(path: Path, password: Password | None) -> Opened:
    first, *others = islice(Walk(password).through([path]), 2)
    if isinstance(first, Refusal):
        raise RingtraceError(first.cause)
    if others:
        raise RingtraceError(f"it holds several files; give one, such as {first.path}")
    return first


def _header(file: Opened, names: Sequence[str]) -> list[str]:
    """All of it, so that another bank's export with a few of the same columns is not taken for this one."""
    sheets = getattr(reader_of(file.path), "sheets", delimited.sheets)(file.path, file.content)
    if not sheets:
        raise RingtraceError("the file is empty")
    wanted = {name: [name] for name in names}
    rows = [*map(likely_header, sheets), *(cells for sheet in sheets for cells in sheet.top)]
    header = max(rows, key=lambda cells: len(places_of(cells, wanted)))
    if lacking := [name for name in names if not plain(name) or name not in places_of(header, wanted)]:
        raise RingtraceError(f"it has no column named {lacking[0]}; its columns are {listed(header)}")
    return [
        " ".join(re.findall(r"[\w()/:₩]+", cell))
        for cell in header
        if plain(cell) and len(cell) <= LONGEST_NAME
    ]


def _toml(values: Mapping[str, object]) -> str:
    return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
