"""A table of numbers, for the scorers of transactions. Polars parses a clean one with no step between."""

import re
from collections import Counter
from pathlib import Path

import polars as pl

from ingest.readers import cutting
from ingest.readers.figures import MISSING, decimal_mark, narrowed, parse_figures
from ingest.readers.formats import delimited, parquet
from ingest.readers.loading import load, reader_of, refusal_of, regular
from ingest.readers.sheet import HEADER_WITHIN, Sheet
from ingest.readers.source import Refusal, decode
from ingest.readers.table import table_of
from records.errors import RingtraceError

_SAMPLE = 1 << 16  # bytes
_A_NUMBER = re.compile(r"\s*[-+(]?[₩$]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?[원)]?\s*")
_TOTAL = re.compile(r"\s*(?:합\s*계|총\s*계|소\s*계|totals?|sum)\s*:?\s*", re.IGNORECASE)
_A_UNIT = re.compile(r"\s*(?:[(\[][^\d]*[)\]]|[-%₩$€£원])?\s*")

Numbered = tuple[pl.DataFrame, pl.Series]  # a table, and each row's number


def read_numbers(path: Path, *, strict: bool = True) -> pl.DataFrame:
    """The rows in the file's order, and the columns as it names them. An empty cell is null.

    A column that is mostly text stays text. So does one with a stray word among its numbers, unless
    `strict`, which raises RingtraceError with the cell's row and column.
    """
    try:
        frame, rows = _without_extras(*_cells(path))
    except (OSError, RingtraceError) as error:
        raise RingtraceError(str(refusal_of(path, error))) from None
    texts = frame.select(pl.col(pl.String))
    mark = decimal_mark(texts)
    for written in texts:
        if (parsed := parse_figures(written, mark)) is None:
            continue
        numbers, stray = parsed
        if stray.is_empty():
            frame = frame.with_columns(numbers)
        elif strict:
            cause = f"'{written[stray[0]][:40]}' in the column {written.name} is not a number"
            more = f" ({stray.len():,} such cells in all)" if stray.len() > 1 else ""
            raise RingtraceError(str(Refusal(path, cause + more, rows[stray[0]])))
    return frame


def _cells(path: Path) -> Numbered:
    regular(path)
    reader = reader_of(path)
    if reader is parquet:
        frame = parquet.frame_of(path)
        return frame, pl.int_range(2, frame.height + 2, eager=True)
    if not hasattr(reader, "sheets"):
        reader = delimited
    if reader is delimited and (parsed := _regular(path)):
        return parsed
    sheets = [sheet for sheet in reader.sheets(path, load(path)[1]) if _header_index(sheet.top) is not None]
    if len(sheets) > 1:
        sheets = [sheet for sheet in sheets if sheet.lines.str.contains(r"(?:^|\t)-?\d").sum() > 1] or sheets
    if len(sheets) > 1:
        names = ", ".join(str(sheet.name) for sheet in sheets)
        raise RingtraceError(f"it has tables on several sheets ({names}); keep one")
    if not sheets:
        raise RingtraceError("it has no header; put a row of column names above the numbers")
    return _from_sheet(sheets[0])


def _regular(path: Path) -> Numbered | None:
    """None for a file that Polars' own reader does not take as it stands."""
    with path.open("rb") as file:
        sample = file.read(_SAMPLE) + file.readline(_SAMPLE)
    try:
        text = decode(sample)
        separator, start = delimited.separator_of(path, text)
        top = cutting.split(text[start:], separator).head(HEADER_WITHIN).to_list()
        if (
            (index := _header_index(top)) is None
            or re.search(r"\r(?!\n)", text)
            or text.encode() not in sample
        ):
            return None
        names = _names(top[index])
    except RingtraceError:
        return None
    below = [row for row in top[index + 1 :] if len(row) == len(names)]
    head = pl.DataFrame(below, dict.fromkeys(names, pl.String), orient="row")
    # Whole numbers at the top say nothing of the rows below, and a second pass would double the time.
    plain = [
        c.name for c in head if (c.cast(pl.Float64, strict=False).is_not_null() | c.is_in(MISSING)).all()
    ]
    for floats in [plain, []] if plain and decimal_mark(head) == "." else [[]]:
        schema = pl.Schema({name: pl.Float64() if name in floats else pl.String() for name in names})
        skipped = index + 1 + bool(start)
        try:
            frame = pl.read_csv(
                path,
                separator=separator,
                has_header=False,
                skip_rows=skipped,
                schema=schema,
                glob=False,
                null_values=MISSING,
            )
        except pl.exceptions.PolarsError:
            continue
        texts = frame.select(pl.col(pl.String))
        if any(
            column.str.contains("\n", literal=True).any() or (column == column.name).any() for column in texts
        ):
            return None  # a stray quote may have swallowed rows, or the header is repeated
        rows = pl.int_range(index + 2, frame.height + index + 2, eager=True)
        if all(column.has_nulls() for column in frame):
            filled = frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
            frame, rows = frame.filter(filled), rows.filter(filled)
        return frame.with_columns(narrowed(frame[name]) for name in floats), rows
    return None


def _from_sheet(sheet: Sheet) -> Numbered:
    index = _header_index(sheet.top) or 0
    table = table_of(sheet, index, {})
    if faults := table.messages(Path(), table.rows):
        raise RingtraceError(f"in row {faults[0].row}, {faults[0].cause}")
    cells = [pl.col("cells").list.get(place, null_on_oob=True) for place in range(len(table.header))]
    return table.rows.select(map(pl.Expr.alias, cells, _names(table.header))), table.rows["row"]


def _without_extras(frame: pl.DataFrame, rows: pl.Series) -> Numbered:
    """Drops a row of units, a row of totals, and the empty column after a closing separator."""
    if frame.height > 1:
        first, last = frame.row(0), frame.row(-1)
        units = any(first) and all(
            isinstance(cell, str | None) and _A_UNIT.fullmatch(cell or "") for cell in first
        )
        totals = any(isinstance(cell, str) and _TOTAL.fullmatch(cell) for cell in last)
        frame, rows = frame[int(units) : frame.height - totals], rows[int(units) : frame.height - totals]
    if frame.is_empty():
        raise RingtraceError("the table has no rows below its header")
    unnamed = frame.select(pl.col(r"^column_\d+$"))
    empty = [c.name for c in unnamed if not c.count() or (c.dtype == pl.String and (c == "").all())]
    return frame.drop(empty), rows


def _header_index(top: list[list[str]]) -> int | None:
    """The fullest row of names above the first row that holds a number and is as full as most."""
    filled = [[cell for cell in cells if cell.strip()] for cells in top]
    widths = Counter(len(cells) for cells in filled if any(map(_A_NUMBER.fullmatch, cells)) or len(cells) > 1)
    width = max(widths, key=lambda width: (widths[width] * width, width), default=1)
    best = None
    for index, cells in enumerate(filled):
        has_number = any(map(_A_NUMBER.fullmatch, cells))
        # pandas names its columns 0, 1, 2, and a label may follow them.
        counting = best is None and len(cells) > 3 and cells[:-1] == [str(n) for n in range(len(cells) - 1)]
        if cells and (counting or not has_number):
            if best is None or len(cells) > len(filled[best]) or len(cells) == width == 1:
                best = index
        elif has_number and len(cells) >= width:
            break
    return best if best is not None and len(filled[best]) >= width - 1 else None


def _names(header: list[str]) -> list[str]:
    names = [cell.strip() or f"column_{place}" for place, cell in enumerate(header, start=1)]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise RingtraceError(f"two columns are named {twice[0]}; rename one")
    return names
