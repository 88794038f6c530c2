"""Parquet. Its column names are row 1, as they would be in a spreadsheet."""

from io import BytesIO
from pathlib import Path

import polars as pl

from ingest.readers import limits
from ingest.readers.sheet import Rows, Sheet
from records.errors import RingtraceError

SUFFIXES = [".parquet"]
FORM = "Parquet"

_DAMAGE = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)
_DAMAGED = "it is not a Parquet file, or is damaged"


def frame_of(source: Path | bytes) -> pl.DataFrame:
    try:
        return pl.read_parquet(source, glob=False)
    except _DAMAGE:
        raise RingtraceError(_DAMAGED) from None


def sheets(path: Path, content: bytes) -> list[Sheet]:
    try:
        scan = pl.scan_parquet(content)
        limits.check_table(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
    except _DAMAGE:
        raise RingtraceError(_DAMAGED) from None
    frame = frame_of(content)
    # A long text that is stored once may stand in every row.
    lengths = map(_text_bytes, frame.select(pl.col(pl.String, pl.Categorical), pl.selectors.enum()))
    limits.check_size(sum(lengths), limits.UNPACKED_TABLE_BYTES, "its text")
    if not frame.width:
        raise RingtraceError("the file is empty")
    cells = pl.concat_list(
        _as_text(pl.nth(place), dtype).fill_null("") for place, dtype in enumerate(frame.dtypes)
    )
    rows = frame.lazy().select(cells).collect(engine="streaming").to_series()
    return [Sheet.of(None, pl.concat([pl.Series([frame.columns]), rows]))]


def blanked(path: Path, content: bytes, rows: Rows, copy: int) -> bytes:
    # A column's dictionary would keep a text that no row has any more.
    frame = frame_of(content).with_columns((pl.selectors.categorical() | pl.selectors.enum()).cast(pl.String))
    kept = pl.when(~pl.int_range(2, pl.len() + 2).is_in(list(rows[None]))).then(pl.all())
    frame.select(kept).write_parquet(file := BytesIO(), metadata={"redacted copy": str(copy)})
    return file.getvalue()


def _text_bytes(column: pl.Series) -> int:
    if column.dtype == pl.String:
        return int(column.str.len_bytes().cast(pl.Int64).sum())
    counts = column.alias("text").drop_nulls().value_counts()
    return int((counts["text"].cast(pl.String).str.len_bytes().cast(pl.Int64) * counts["count"]).sum())


def _as_text(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.Datetime) and dtype.time_zone:
        column = column.dt.convert_time_zone("Asia/Seoul").dt.replace_time_zone(None)
    if dtype.is_nested() or dtype in (pl.Binary, pl.Duration):
        return pl.repeat("", pl.len())
    return (column.fill_nan(None) if dtype.is_float() else column).cast(pl.String)
