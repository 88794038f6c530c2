"""Parquet. Its column names are row 1, as they would be in a spreadsheet."""

from pathlib import Path

import polars as pl

from ingest.readers.sheet import Sheet
from records.errors import RingtraceError

SUFFIXES = [".parquet"]


def frame_of(source: Path | bytes) -> pl.DataFrame:
    try:
        return pl.read_parquet(source, glob=False)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise RingtraceError("it is not a Parquet file, or is damaged") from None


def sheets(path: Path, content: bytes) -> list[Sheet]:
    frame = frame_of(content)
    if not frame.width:
        raise RingtraceError("the file is empty")
    cells = pl.concat_list(
        _as_text(pl.nth(place), dtype).fill_null("") for place, dtype in enumerate(frame.dtypes)
    )
    rows = frame.lazy().select(cells).collect(engine="streaming").to_series()
    return [Sheet.of(None, pl.concat([pl.Series([frame.columns]), rows]))]


def _as_text(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.Datetime) and dtype.time_zone:
        column = column.dt.convert_time_zone("Asia/Seoul").dt.replace_time_zone(None)
    if dtype.is_nested() or dtype in (pl.Binary, pl.Duration):
        return pl.repeat("", pl.len())
    return (column.fill_nan(None) if dtype.is_float() else column).cast(pl.String)
