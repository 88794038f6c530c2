"""Tells by its header whether a table holds calls or money, and gathers a file's sheets into one result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from ingest.readers import calls
from ingest.readers.loading import refusal_of
from ingest.readers.sheet import HEADER_WITHIN, Sheet, places_of
from ingest.readers.source import Refusal, SourceFile, UnmappedError
from ingest.readers.table import messages
from ingest.readers.unmapped import unmapped
from ingest.statements.layouts import BUILT_IN, Kind, Layout, saved_in
from ingest.statements.tables import HAS_FIGURE, find_header, parts_of, read_money
from ingest.statements.unknown import how_to_map, is_money_header, listed
from records.errors import RingtraceError

_SPEECH = r"[가-힣]+ [가-힣]+ [가-힣]+[^\t]{20}"
# Beside a column headed 내용, only these make a table with amounts in it a table of calls.
_ONLY_CALLS = {
    "": [*calls.SPOKEN, *(name for c in ("speaker", "caller", "callee") for name in calls.COLUMNS[c])]
}


class _NoTableError(UnmappedError):
    """A sheet with nothing that looks like data, such as a cover."""


def read_sheets(path: Path, content: bytes, sheets: Sequence[Sheet], folder: Path | None) -> SourceFile:
    """`folder` holds the user's saved layouts."""
    layouts, empty = saved_in(folder) + BUILT_IN, SourceFile(path, content)
    parts = [part for sheet in sheets for part in _parts(sheet, layouts)]
    found, covers = [], []
    errors: list[tuple[Sheet, RingtraceError]] = []
    for part in parts:
        try:
            found.append(_read_part(empty, part, layouts, folder, several=len(parts) > 1))
        except _NoTableError as error:
            covers.append((part, error))
        except RingtraceError as error:
            errors.append((part, error))
    if not found and len(errors) < 2:
        raise (errors or covers)[0][1] if parts else RingtraceError("the file is empty")
    refusals = [_refused(path, *failure) for failure in errors]
    rows_read = sum(source.rows_read for source in found) + sum(refusal.rows for refusal in refusals)
    for sheet in (sheet for sheet in sheets if sheet.unread):
        unread = pl.DataFrame(sheet.unread, ["row", "cause"], orient="row")
        refusals += messages(path, sheet.name, unread.select("cause", "row"))
    found = found or [empty]
    return SourceFile(
        path,
        content,
        pl.concat(source.calls for source in found),
        refusals + [refusal for source in found for refusal in source.refusals],
        _in_time([source.ledger_rows for source in found]),
        _in_time([source.reports for source in found]),
        [Refusal(path, "the sheet holds no table, and is skipped", None, part.name) for part, _ in covers]
        + [notice for source in found for notice in source.notices],
        holds=tuple(dict.fromkeys(kind for source in found for kind in source.holds)),
        rows_read=rows_read + sum(len(sheet.unread) for sheet in sheets),
        rows_passed_over=sum(sheet.height for sheet in sheets) - rows_read,
        rows_joined=sum(source.rows_joined for source in found),
        places=pl.concat(source.places for source in found),
    )


def _refused(path: Path, part: Sheet, error: RingtraceError) -> Refusal:
    """With no header understood, every row that is not empty may be data."""
    first, filled = part.grid["row"][0], part.lines.str.contains(r"\S") & (part.grid["row"] > 0)
    return replace(
        refusal_of(path, error), row=first if first > 1 else None, sheet=part.name, rows=int(filled.sum())
    )


def holds_money(sheet: Sheet) -> bool:
    return bool(find_header(sheet, BUILT_IN)) or _unknown_money(sheet) is not None


def holds_a_table(sheet: Sheet, folder: Path | None) -> bool:
    """Of plain text, which is otherwise one call."""
    known = (places_of(cells, calls.COLUMNS) for cells in sheet.top if len(cells) > 1)
    has_calls = any("text" in roles and len(roles) > 1 for roles in known)
    return has_calls or holds_money(sheet) or bool(find_header(sheet, saved_in(folder)))


def likely_header(sheet: Sheet) -> list[str]:
    """Of a table in no known layout: the row that speaks of money, else the fullest row of words."""
    return _unknown_money(sheet) or max(
        sheet.top,
        key=lambda cells: sum(bool(cell.strip()) and not cell.strip()[0].isdigit() for cell in cells),
    )


def _parts(sheet: Sheet, layouts: Sequence[Layout]) -> Iterator[Sheet]:
    if (header := find_header(sheet, layouts)) and header[1].kind != Kind.CALLS:
        first = next(
            (index for index, cells in enumerate(sheet.top[: header[0]]) if is_money_header(cells)), header[0]
        )
        # Above a known table, another with rows of its own is no title.
        money = [layout for layout in layouts if layout.kind != Kind.CALLS]
        yield from parts_of(sheet, first if header[0] - first > 2 else header[0], money)
    elif sheet.lines.str.contains(r"\S").any():
        yield sheet


def _read_part(
    empty: SourceFile, sheet: Sheet, layouts: Sequence[Layout], folder: Path | None, several: bool
) -> SourceFile:
    name = sheet.name if several else None
    if header := find_header(sheet, layouts):
        index, layout = header
        if layout.kind == Kind.CALLS:
            return calls.calls_of(empty, calls.table_at(sheet, index, layout.columns), name)
        return read_money(empty, sheet, index, layout)
    if unknown := _unknown_money(sheet):
        raise UnmappedError(how_to_map(empty.path, unknown, folder), unmapped(sheet, unknown))
    if table := calls.find_table(sheet):
        return calls.calls_of(empty, table, name)
    figures = sheet.lines.str.count_matches(HAS_FIGURE)
    has_data = ((figures > 1) | ((figures > 0) & sheet.lines.str.contains(_SPEECH))).sum() > 1
    names = likely_header(sheet)
    raise (UnmappedError if has_data else _NoTableError)(
        f"{calls.NO_TEXT}, or map its columns ({listed(names)}) with `ringtrace layouts add`",
        unmapped(sheet, names),
    )


def _unknown_money(sheet: Sheet) -> list[str] | None:
    """The first header that speaks of money and has figures below it, unless one of calls comes first."""
    for index, cells in enumerate(sheet.top):
        has_text = "text" in places_of(cells, calls.COLUMNS) and sum(map(bool, cells)) > 1
        if is_money_header(cells) and not (has_text and places_of(cells, _ONLY_CALLS)):
            below = sheet.lines.slice(index + 1, HEADER_WITHIN)
            if (below.str.count_matches(HAS_FIGURE) > 1).any():
                return cells
        if has_text:
            break
    return None


def _in_time(frames: list[pl.DataFrame]) -> pl.DataFrame:
    rows = pl.concat(frames)
    return rows if rows["at"].is_sorted() else rows.sort("at", maintain_order=True)
