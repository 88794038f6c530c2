"""Tells by its header whether a table holds calls or money, and gathers a file's sheets into one result."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from ingest.readers import calls
from ingest.readers.sheet import Sheet, places_of
from ingest.readers.source import Refusal, SourceFile
from ingest.statements.layouts import BUILT_IN, Layout, saved_in
from ingest.statements.tables import find_header, parts_of, read_money
from ingest.statements.unknown import how_to_map, is_money_header, listed
from records.errors import RingtraceError

# Banks head a column 내용 too, so only these make a table with amounts in it a table of calls.
_ONLY_CALLS = {
    "": [
        "text",
        "transcript",
        "script",
        "녹취록",
        "통화내용",
        "utterance",
        "발화",
        "발화내용",
        "speaker",
        "화자",
    ]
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
        [Refusal(path, f"the sheet is skipped: {sheet.cause}", None, sheet.sheet) for sheet in skipped]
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
    has_data = sheet.lines.str.count_matches(r"(?:^|\t)\d").gt(1).sum() > 1
    raise (RingtraceError if has_data else _NoTableError)(
        f"{calls.NO_TEXT}, or for a table of money map its columns ({listed(likely_header(sheet))}) "
        "with `ringtrace layouts add`"
    )


def _unknown_money(sheet: Sheet) -> list[str] | None:
    headers = [cells for cells in sheet.top if is_money_header(cells)]
    if not headers or any(len(cells) > 1 and places_of(cells, _ONLY_CALLS) for cells in sheet.top):
        return None
    return max(headers, key=lambda cells: sum(map(bool, cells)))


def _in_time(frames: list[pl.DataFrame]) -> pl.DataFrame:
    rows = pl.concat(frames)
    return rows if rows["at"].is_sorted() else rows.sort("at", maintain_order=True)
