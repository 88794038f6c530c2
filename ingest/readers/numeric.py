"""A table of numbers, for the scorers of transactions. Polars parses a clean one with no step between."""

import re
from collections import Counter
from pathlib import Path

import polars as pl

from ingest.readers.formats import delimited, parquet
from ingest.readers.loading import load, reader_of, refusal_of
from ingest.readers.sheet import HEADER_WITHIN, Sheet
from ingest.readers.source import Refusal, decode
from ingest.readers.table import RAGGED
from records.errors import RingtraceError

_SAMPLE = 1 << 16  # bytes
_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "-"]
_A_NUMBER = re.compile(r"\s*[-+]?[\d.,]+(?:[eE][-+]?\d+)?\s*")
_TOTAL = r"(?i)^\s*(?:합\s*계|총\s*계|소\s*계|totals?|sum)\s*:?\s*$"
# By decimal mark: a number that it can be the mark of, and the mark of thousands that goes with it.
_SPELLINGS = {
    ".": (r"^[-+]?(?:\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?(?:[eE][-+]?\d+)?$", ","),
    ",": (r"^[-+]?(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?(?:[eE][-+]?\d+)?$", "."),
}


def read_numbers(path: Path, *, strict: bool = True) -> pl.DataFrame:
    """The rows in the file's order, and the columns as it names them. An empty cell is null.

    A column that is mostly text stays text. So does one with a stray word among its numbers, unless
    `strict`, which raises RingtraceError with the cell's row and column.
    """
    try:
        frame, rows = _cells(path)
        if frame.is_empty():
            raise RingtraceError("the table has no rows below its header")
    except (OSError, RingtraceError) as error:
        raise RingtraceError(str(refusal_of(path, error))) from None
    texts = frame.select(pl.col(pl.String))
    if not texts.width:
        return frame
    totals = texts.select(pl.any_horizontal(pl.all().str.contains(_TOTAL))).to_series().fill_null(False)
    if totals[-1]:
        frame, texts = frame.head(-1), texts.head(-1)
    spelled = texts.select(_cleaned(pl.all()))
    usual = max(_SPELLINGS, key=lambda mark: sum(_fits(column.head(1000), mark) for column in spelled))
    for written, column in zip(texts, spelled, strict=True):
        numbers = _numbers(column, usual)
        stray = (numbers.is_null() & column.is_not_null()).arg_true()
        if stray.is_empty():
            frame = frame.with_columns(numbers)
        elif strict and stray.len() <= numbers.count():
            cause = f"'{written[stray[0]][:40]}' in the column {column.name} is not a number"
            more = f" ({stray.len():,} such cells in all)" if stray.len() > 1 else ""
            raise RingtraceError(str(Refusal(path, cause + more, rows[stray[0]])))
    return frame


def _cells(path: Path) -> tuple[pl.DataFrame, pl.Series]:
    """The table, and each row's number."""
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
        raise RingtraceError(
            f"it has tables on several sheets ({', '.join(str(s.name) for s in sheets)}); keep one"
        )
    if not sheets:
        raise RingtraceError("it has no header; put a row of column names above the numbers")
    return _from_sheet(sheets[0])


def _regular(path: Path) -> tuple[pl.DataFrame, pl.Series] | None:
    """None for a file that Polars' reader does not take as it stands."""
    with path.open("rb") as file:
        sample = file.read(_SAMPLE) + file.readline(_SAMPLE)
    try:
        text = decode(sample)
        separator, start = delimited.separator_of(path, text)
        top = delimited.split(text[start:], separator).head(HEADER_WITHIN).to_list()
        if (index := _header_index(top)) is None or not sample.removeprefix(b"\xef\xbb\xbf").startswith(
            text.encode()
        ):
            return None
        names = _names(top[index])
        # Whole numbers at the top say nothing of the rows below, and a second pass would double the time.
        head = pl.DataFrame([row for row in top[index + 1 :] if len(row) == len(names)], names, orient="row")
        types = {c.name: pl.Float64 if _is_plain(c.cast(pl.String)) else pl.String for c in head}
        frame = pl.read_csv(
            path,
            separator=separator,
            has_header=False,
            skip_rows=index + 1 + bool(start),
            schema=pl.Schema(types),
            null_values=_MISSING,
            glob=False,
        )
    except (RingtraceError, pl.exceptions.PolarsError, ValueError):
        return None
    # A row that ends early, or is empty, needs the closer reading.
    if frame[:, -1].has_nulls() and frame.select(pl.all_horizontal(pl.all().is_null()).any()).item():
        filled = frame.select(~pl.all_horizontal(pl.all().is_null())).to_series()
        return _whole(frame.filter(filled)), filled.arg_true() + index + 2
    return _whole(frame), pl.int_range(index + 2, frame.height + index + 2, eager=True)


def _is_plain(column: pl.Series) -> bool:
    filled = column.filter(~column.is_in(_MISSING))
    return (
        not filled.cast(pl.Float64, strict=False).has_nulls()
        and not filled.str.contains(r"^[1-9]\d{0,2}\.\d{3}$").all()
    )


def _whole(frame: pl.DataFrame) -> pl.DataFrame:
    def is_whole(column: pl.Series) -> bool:
        return bool(((column == column.floor()) & (column.abs() < 2**53)).all())

    floats = frame.select(pl.col(pl.Float64))
    return frame.cast({c.name: pl.Int64 for c in floats if is_whole(c.head(100)) and is_whole(c)})


def _header_index(top: list[list[str]]) -> int | None:
    """The row of names nearest above the first row that is as full as most and holds a number."""
    filled = [[cell for cell in cells if cell.strip()] for cells in top]
    widths = Counter(len(cells) for cells in filled if any(map(_A_NUMBER.fullmatch, cells)) or len(cells) > 1)
    width = max(widths, key=lambda width: (widths[width] * width, width), default=1)
    best = None
    for index, cells in enumerate(filled):
        numbers = sum(bool(_A_NUMBER.fullmatch(cell)) for cell in cells)
        counting = (
            cells[: len(cells) - 1] == [str(n) for n in range(len(cells) - 1)]
            and len(cells) > 3
            and best is None
        )
        if cells and (not numbers or counting):
            best = (
                index if best is None or len(cells) > len(filled[best]) or len(cells) == width == 1 else best
            )
        elif numbers and len(cells) >= width:
            break
    return best if best is not None and len(filled[best]) >= width - 1 else None


def _names(header: list[str]) -> list[str]:
    names = [cell.strip() or f"column_{place}" for place, cell in enumerate(header, start=1)]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise RingtraceError(f"two columns are named {twice[0]}; rename one")
    return names


def _from_sheet(sheet: Sheet) -> tuple[pl.DataFrame, pl.Series]:
    index = _header_index(sheet.top) or 0
    header, lines = sheet.top[index], sheet.lines.slice(index + 1)
    body = sheet.grid.slice(index + 1).filter(lines.str.contains(r"\S") & (lines != sheet.lines[index]))
    cells = pl.col("cells")
    if (ragged := body.filter(cells.list.slice(len(header)).list.join("").str.contains(r"\S"))).height:
        row, found = ragged.row(0)
        raise RingtraceError(f"row {row}: {RAGGED.format(len(header), len(found))}")
    frame = body.select(
        cells.list.get(place, null_on_oob=True).alias(name) for place, name in enumerate(_names(header))
    )
    return frame, body["row"]


def _cleaned(text: pl.Expr) -> pl.Expr:
    text = text.str.normalize("NFKC").str.replace_all(r"[\s'₩$€£]|원$", "").str.replace(r"^−", "-")
    return pl.when(~text.is_in(_MISSING)).then(text.str.replace(r"^\((.+)\)$", "-$1"))


def _fits(column: pl.Series, mark: str) -> int:
    return int(column.str.contains(_SPELLINGS[mark][0]).sum())


def _numbers(column: pl.Series, mark: str) -> pl.Series:
    """Null where a cell is no number with that decimal mark."""
    pattern, thousands = _SPELLINGS[mark]
    text = pl.first()
    figures = text.str.replace_many([thousands, mark], ["", "."])
    truth = text.str.to_lowercase().replace_strict(
        {"true": "1", "false": "0", "nan": "nan", "inf": "inf", "-inf": "-inf"}, default=None
    )
    numbers = (
        pl.when(text.str.contains(pattern)).then(figures).otherwise(truth).cast(pl.Float64, strict=False)
    )
    return _whole(column.to_frame().select(numbers.alias(column.name))).to_series()
