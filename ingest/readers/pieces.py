"""Reads a large table of calls a piece at a time, so that memory does not grow with the file.

Only a CSV or Parquet file on the disk, with one call a row, is read so. Its first piece decides that. The
turns of one call may lie anywhere in a table, so a table of turns is read whole, like any other file.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import polars as pl

from ingest.readers import calls, slices
from ingest.readers.contents import read_sheets
from ingest.readers.files import read_opened
from ingest.readers.loading import refusal_of
from ingest.readers.passwords import Password
from ingest.readers.secrets import masked
from ingest.readers.sheet import Sheet
from ingest.readers.source import Refusal, SourceFile, composed
from ingest.readers.table import Table
from ingest.readers.walking import Opened, Walk
from ingest.statements.layouts import BUILT_IN, saved_in
from ingest.statements.tables import find_header
from records.errors import RingtraceError

_BESIDE_PARTITIONS = {"_SUCCESS", "_metadata", "_common_metadata"}  # as Spark and Dask leave them


@dataclass(frozen=True)
class _LargeTable(Opened):
    pieces: Iterable[SourceFile | Refusal] = ()


@dataclass
class _Walk(Walk):
    layouts: Path | None = None

    def _visit(self, path: Path, depth: int) -> Iterator[Opened | Refusal]:
        if pieces := self._pieces(path):
            self._seen.add(path.resolve())
            yield _LargeTable(path, b"", pieces=pieces)
        elif not (depth and path.name in _BESIDE_PARTITIONS):
            yield from super()._visit(path, depth)

    def _pieces(self, path: Path) -> Iterator[SourceFile | Refusal] | None:
        try:
            if not slices.is_large(path) or path.resolve() in self._seen:
                return None
            rows = slices.rows_of(path)
            first = Sheet.of(None, next(rows))
            table = _table_of_whole_calls(path, first, self.layouts)
        except (OSError, RingtraceError, StopIteration):  # reading it whole will say what is wrong
            return None
        return _pieces(path, table, first, rows) if table else None


def read_in_pieces(
    paths: Sequence[Path],
    layouts: Path | None = None,
    password: Password | None = None,
    on_skip: Callable[[Refusal], object] | None = None,
) -> Iterator[SourceFile | Refusal]:
    """As `read`, but a file may come as several, which have no `content` to keep as evidence."""
    for file in _Walk(password, on_skip, layouts=layouts).through(paths):
        if isinstance(file, _LargeTable):
            yield from file.pieces
        else:
            yield file if isinstance(file, Refusal) else read_opened(file, layouts)


def _table_of_whole_calls(path: Path, sheet: Sheet, layouts: Path | None) -> Table | None:
    if read_sheets(path, b"", [sheet], layouts).holds != ("calls",):
        return None
    header = find_header(sheet, saved_in(layouts) + BUILT_IN)
    table = calls.table_at(sheet, header[0], header[1].columns) if header else calls.find_table(sheet)
    return None if table is None or table.turns or "turn" in table.places else table


def _pieces(
    path: Path, table: Table, first: Sheet, rest: Iterator[pl.Series]
) -> Iterator[SourceFile | Refusal]:
    columns = {name: [table.header[at] for at in table.places.get(name, [])] for name in calls.COLUMNS}
    unnamed = pl.format("{}-{}", pl.lit(composed(path.stem)), "row")
    done = first.top.index(table.header) + 1
    try:
        for rows in chain([first.grid["cells"][done:]], rest):
            grid = Sheet.of(None, pl.concat([pl.Series([table.header]), rows])).grid
            sheet = Sheet(None, grid.with_columns(pl.col("row") + (done - 1)))
            if piece := _unless_empty(sheet, columns):
                piece = replace(
                    piece, rows=piece.rows.with_columns(id=pl.coalesce("id", unnamed)), turns=False
                )
                yield masked(calls.calls_of(SourceFile(path, b""), piece, None))
            done += len(rows)
    except (OSError, RingtraceError) as error:
        refusal = refusal_of(path, error)
        yield replace(refusal, cause=f"nothing from this row on is read: {refusal.cause}", row=done + 1)


def _unless_empty(sheet: Sheet, columns: dict[str, list[str]]) -> Table | None:
    """A piece may hold nothing but empty rows and totals. Any other fault would lose calls, and is raised."""
    try:
        return calls.table_at(sheet, 0, columns)
    except RingtraceError as error:
        if "no rows below its header" in str(error):
            return None
        raise
