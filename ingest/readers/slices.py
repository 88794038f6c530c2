"""The rows of a CSV or Parquet file, a few megabytes at a time, exactly as its reader would cut them."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import polars as pl

from ingest.readers import cutting, limits
from ingest.readers.formats import delimited, parquet
from ingest.readers.source import decoded
from records.errors import RingtraceError

SLICE = cutting.SLICE  # characters of CSV, or bytes of Parquet once unpacked
_LARGE = 3  # slices
_ROWS_AT_ONCE = 64  # of Parquet, where a row's size is not known until it is read
_LONGEST_ROW = 4 * limits.CALL_CHARACTERS


def is_large(path: Path) -> bool:
    sliced = path.suffix.lower() in (*delimited.SUFFIXES, *parquet.SUFFIXES)
    return sliced and path.is_file() and path.stat().st_size > _LARGE * SLICE


def rows_of(path: Path) -> Iterator[pl.Series]:
    """Each is a list of cells for each row. Raises RingtraceError where the file stops being readable."""
    return _parquet_rows(path) if path.suffix.lower() in parquet.SUFFIXES else _delimited_rows(path)


def _delimited_rows(path: Path) -> Iterator[pl.Series]:
    with path.open("rb") as file:
        head = file.read(SLICE)
    # Cut after a line, so as not to split a character. UTF-16 has a second byte to its line feed.
    head = head[: head.rfind(b"\n") + 1 + head.startswith(b"\xff\xfe")]
    sample, encoding = decoded(head)
    if sample.isascii():
        raise RingtraceError("its start does not tell its encoding")
    separator, start = delimited.separator_of(path, sample)
    with path.open(encoding=encoding, newline="") as text:
        try:
            text.read(start)
            held = ""
            while more := text.read(SLICE):
                if "\0" in more:
                    raise RingtraceError("it holds NUL bytes, so it is binary or damaged")
                held += more
                if end := cutting.end_of_sure_rows(held, separator, _LONGEST_ROW):
                    yield _split(held[:end], separator)
                    held = held[end:]
                limits.check(len(held), 2 * _LONGEST_ROW, "characters in a row")
        except UnicodeError:
            raise RingtraceError("it changes its encoding, or is damaged") from None
    if held:
        yield _split(held, separator)


def _split(text: str, separator: str) -> pl.Series:
    rows = cutting.split(text, separator)
    limits.check(rows.list.len().top_k(1).item(), limits.COLUMNS, "cells in a row")
    return rows


def _parquet_rows(path: Path) -> Iterator[pl.Series]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def cells(batches: list[pa.RecordBatch]) -> pl.Series:
        pl.DataFrame(pa.Table.from_batches(batches)).write_parquet(
            piece := BytesIO(), compression="uncompressed", statistics=False
        )
        return parquet.sheets(path, piece.getvalue())[0].grid["cells"]

    held: list[pa.RecordBatch] = []
    size = headers = 0
    try:
        with pq.ParquetFile(path, buffer_size=SLICE, pre_buffer=False) as file:
            for batch in file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                if size > SLICE:
                    yield cells(held)[headers:]
                    held, size, headers = [], 0, 1
                held.append(batch)
                size += batch.nbytes
        if held:
            yield cells(held)[headers:]
    except (pa.ArrowException, pl.exceptions.PolarsError, OSError):
        raise RingtraceError("it is damaged") from None
