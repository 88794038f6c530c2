"""Tells by its header whether a table holds calls or money, and gathers a file's sheets into one result."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from ingest.readers import calls
from ingest.readers.sheet import HEADER_WITHIN, Sheet, places_of
from ingest.readers.source import Refusal, SourceFile
from ingest.statements.layouts import BUILT_IN, Layout, saved_in
from ingest.statements.tables import HAS_FIGURE, find_header, parts_of, read_money
from ingest.statements.unknown import how_to_map, is_money_header, listed
from records.errors import RingtraceError

# Beside a column headed 내용, only these make a table with amounts in it a table of calls.
_ONLY_CALLS = {
    "": [*calls.SPOKEN, *(name for c in ("speaker", "caller", "callee") for name in calls.COLUMNS[c])]
}


class _NoTableError(RingtraceError):
    """A sheet with nothing that looks like data, such as a cover."""


def read_sheets(path: Path, content: bytes, sheets: Sequence[Sheet], folder: Path | None) -> SourceFile:
    """`folder` holds the user's saved layouts."""
    layouts, empty = saved_in(folder) + BUILT_IN, SourceFile(path, content)
    parts = [part for sheet in sheets for part in _parts(sheet, layouts)]
    found, refusals, skipped = [], [], []
    for part in parts:
        try:
            found.append(_read_part(empty, part, layouts, folder, several=len(parts) > 1))
        except _NoTableError as error:
            skipped.append(Refusal(path, str(error), None, part.name))
        except RingtraceError as error:
            first_row = part.grid["row"][0]
            refusals.append(Refusal(path, str(error), first_row if first_row > 1 else None, part.name))
    if not found and len(refusals) < 2:
        raise RingtraceError((refusals or skipped)[0].cause if parts else "the file is empty")
    found = found or [empty]
    return SourceFile(
        path,
        content,
        pl.concat(source.calls for source in found),
        refusals + [refusal for source in found for refusal in source.refusals],
        _in_time([source.ledger_rows for source in found]),
        _in_time([source.reports for source in found]),
        [Refusal(path, "the sheet holds no table, and is skipped", None, sheet.sheet) for sheet in skipped]
        + [notice for source in found for notice in source.notices],
    )


def holds_money(sheet: Sheet, folder: Path | None = None) -> bool:
    return bool(find_header(sheet, saved_in(folder) + BUILT_IN)) or _unknown_money(sheet) is not None


def likely_header(sheet: Sheet) -> list[str]:
    """Of a table in no known layout: the row that speaks of money, else the fullest row of words."""
    return _unknown_money(sheet) or max(
        sheet.top,
        key=lambda cells: sum(bool(cell.strip()) and not cell.strip()[0].isdigit() for cell in cells),
    )


def _parts(sheet: Sheet, layouts: Sequence[Layout]) -> Iterator[Sheet]:
    if header := find_header(sheet, layouts):
        first = next(
            (index for index, cells in enumerate(sheet.top[: header[0]]) if is_money_header(cells)), header[0]
        )
        # Above a known table, another with rows of its own is no title.
        yield from parts_of(sheet, first if header[0] - first > 2 else header[0], layouts)
    elif sheet.lines.str.contains(r"\S").any():
        yield sheet


def _read_part(
    empty: SourceFile, sheet: Sheet, layouts: Sequence[Layout], folder: Path | None, several: bool
) -> SourceFile:
    if header := find_header(sheet, layouts):
        return read_money(empty, sheet, *header)
    if unknown := _unknown_money(sheet):
        raise RingtraceError(how_to_map(empty.path, unknown, folder))
    if table := calls.find_table(sheet):
        return calls.calls_of(empty, table, sheet.name if several else None)
    has_data = sheet.lines.str.count_matches(HAS_FIGURE).gt(1).sum() > 1
    raise (RingtraceError if has_data else _NoTableError)(
        f"{calls.NO_TEXT}, or for a table of money map its columns ({listed(likely_header(sheet))}) "
        "with `ringtrace layouts add`"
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
