"""Finds the tables of money on a sheet, and reads each by its kind."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from ingest.readers.calls import SPOKEN
from ingest.readers.sheet import HEADER_WITHIN, Sheet, places_of, plain
from ingest.readers.source import Refusal, SourceFile
from ingest.readers.table import table_of
from ingest.statements.labels import TITLE_ROW
from ingest.statements.layouts import SEVERAL, Kind, Layout
from ingest.statements.owner import with_owners
from ingest.statements.payments import read_payments
from ingest.statements.reports import report_rows
from ingest.statements.statement import statement_rows
from ingest.statements.transfers import transfer_rows
from ingest.statements.unknown import is_money_header
from records.errors import RingtraceError
from records.frames import conform
from records.money import LEDGER_ROWS, REPORTS

HAS_FIGURE = r"(?:^|\t)[\s'=\"₩+-]*\d"
_MOST_HEADERS = 1000  # that differ, on one sheet


def find_header(sheet: Sheet, layouts: Sequence[Layout]) -> tuple[int, Layout] | None:
    for index, cells in enumerate(sheet.top):
        wide_enough = (layout for layout in layouts if len(cells) > 1 or layout.kind == Kind.CALLS)
        if layout := next((layout for layout in wide_enough if layout.fits(cells)), None):
            return index, layout
    return None


def parts_of(sheet: Sheet, header_index: int, layouts: Sequence[Layout]) -> Iterator[Sheet]:
    """Cuts a sheet above the title of each table whose header differs from the one before."""
    lines = sheet.lines.to_frame().with_row_index().slice(header_index)
    wordy = lines.filter(~pl.col("line").str.contains(HAS_FIGURE), pl.col("line").str.contains(r"\S"))
    headers = []
    for line in wordy["line"].unique(maintain_order=True).head(_MOST_HEADERS):
        cells = line.split("\t")
        if is_money_header(cells) or any(layout.fits(cells) for layout in layouts):
            headers.append(line)
    start, previous = 0, header_index
    for index, line in wordy.filter(pl.col("line").is_in(headers)).iter_rows():
        if _names(line) != _names(sheet.lines[previous]):
            first = max(previous, index - HEADER_WITHIN) + 1
            above = sheet.lines[first:index]
            data = ((above.str.count_matches(HAS_FIGURE) > 1) & ~above.str.contains(TITLE_ROW)).arg_true()
            cut = first + (data[-1] + 1 if data.len() else 0)
            yield Sheet(sheet.name, sheet.grid[start:cut])
            start, previous = cut, index
    yield Sheet(sheet.name, sheet.grid[start:]) if start else sheet


def _names(line: str) -> list[str]:
    return [plain(cell) for cell in line.rstrip().split("\t")]


def read_money(source: SourceFile, sheet: Sheet, header_index: int, layout: Layout) -> SourceFile:
    path, title = source.path, sheet.top[:header_index]
    table = table_of(sheet, header_index, layout.columns, SEVERAL)
    rows = read_payments(table, title, titled=layout.kind == Kind.STATEMENT)
    if not rows["is_data"].any():
        raise RingtraceError("the table has no rows below its header")
    notices: list[str] = []
    data = int(rows["is_data"].sum())
    if layout.kind == Kind.STATEMENT:
        rows, notices = with_owners(path, table, rows, title, layout)
        rows = statement_rows(table, rows.drop("cells", "line"))
    else:
        rows = rows.drop("cells", "line").filter("is_data")
        rows = report_rows(rows) if layout.kind == Kind.REPORTS else transfer_rows(rows)
    if words := places_of(table.header, {"text": SPOKEN}).get("text"):
        notices.append(f"the column {table.header[words[0]]} is not read; put calls in a table of their own")
    readable = rows.filter(pl.col("fault").is_null())
    source = replace(
        source,
        refusals=table.messages(path, rows),
        notices=[Refusal(path, notice, None, sheet.name) for notice in notices]
        + table.messages(path, readable, "notice"),
        holds=(layout.kind.value,),
        rows_read=data - int((readable["amount"] == 0).sum()),
    )
    kept = readable.filter(pl.col("amount") > 0).with_columns(sheet=pl.lit(sheet.name, pl.String))
    if layout.kind == Kind.REPORTS:
        return replace(source, reports=conform(kept, REPORTS))
    memo = pl.when(pl.col("memo") != "").then(pl.col("memo").str.replace_all("\t", " / ", literal=True))
    return replace(source, ledger_rows=conform(kept.with_columns(memo), LEDGER_ROWS))
