"""The rows below a header, under the names that Ringtrace knows their columns by."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ingest.readers.sheet import Sheet, normalized, places_of, plain
from ingest.readers.source import Refusal
from records.errors import RingtraceError

MOST_MESSAGES = 1000  # of one kind, about one table
RAGGED = (
    "the header has {} cells and this row has {}; put a cell that has separators or line breaks in quotes"
)


@dataclass(frozen=True)
class Table:
    # `row`, `cells`, `line`, `fault` (null, or why the row cannot be read), and every known column as text
    rows: pl.DataFrame
    places: dict[str, list[int]]  # of the columns that the file has
    header: list[str]
    sheet: str | None
    turns: bool = False  # whether a row of a table of calls is one turn

    def messages(self, path: Path, rows: pl.DataFrame, column: str = "fault") -> list[Refusal]:
        """One for each of these rows that has something in that column."""
        return messages(path, self.sheet, rows.select(column, "row"))


def messages(path: Path, sheet: str | None, causes: pl.DataFrame) -> list[Refusal]:
    """`causes` has a column of them, with nulls, and then `row`."""
    found = causes.drop_nulls().sort("row")
    listed = [Refusal(path, cause, row, sheet) for cause, row in found.head(MOST_MESSAGES).iter_rows()]
    if (left := found.height - MOST_MESSAGES) > 0:
        cause, row = found.row(MOST_MESSAGES)
        more = f"{left:,} more rows, up to row {found['row'][-1]}, are not listed"
        listed.append(Refusal(path, f"{cause} ({more})", row, sheet, rows=left))
    return listed


def table_of(
    sheet: Sheet,
    header_index: int,
    columns: Mapping[str, Sequence[str]],
    several: Collection[str] = (),
    verbatim: Collection[str] = (),
) -> Table:
    """Empty rows are no data. A column in `several` joins all that bear one of its names, with tabs.

    Cells are trimmed and composed, except in the columns that are `verbatim`.
    """
    header = sheet.top[header_index]
    places = places_of(header, columns)
    for column, (first, *others) in places.items():
        if column not in several and others and plain(header[others[0]]) == plain(header[first]):
            raise RingtraceError(f"two columns are named {header[first].strip()}; rename one")
    rows = sheet.grid.with_columns(sheet.lines).slice(header_index + 1)
    rows = rows.filter(pl.col("line").str.contains(r"\S"), pl.col("line") != "\t".join(header))
    if rows.is_empty():
        raise RingtraceError("the table has no rows below its header")
    cells = pl.col("cells")

    def named(column: str) -> pl.Expr:
        if column in verbatim:
            return cells.list.get(places[column][0], null_on_oob=True)
        texts = [cells.list.get(place, null_on_oob=True).str.strip_chars() for place in places[column]]
        if column in several:
            return pl.concat_str(texts, separator="\t", ignore_nulls=True).str.strip_chars()
        return texts[0]

    found = rows.select(named(column).alias(column) for column in places)
    rows = rows.with_columns(
        column if column.name in verbatim else normalized(column, "NFC") for column in found
    ).with_columns(
        *(pl.when(pl.col(column) != "").then(column) for column in places),
        *(pl.lit(None, pl.String).alias(column) for column in columns if column not in places),
    )
    beyond = pl.when(cells.list.len() > len(header)).then(cells.list.slice(len(header)))
    surplus = rows.select(beyond.list.join("").str.contains(r"\S")).to_series()
    return Table(rows.with_columns(fault=ragged(surplus, header)), places, header, sheet.name)


def ragged(which: pl.Expr | pl.Series, header: Sequence[str]) -> pl.Expr:
    return pl.when(which).then(
        pl.format(RAGGED, len(header), pl.when(which).then(pl.col("cells").list.len()))
    )
