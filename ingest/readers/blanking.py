"""A copy of a table without some of its calls, in which every other row keeps its place."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import polars as pl

from ingest.readers.files import read_opened, reader_for
from ingest.readers.source import Refusal, SourceFile
from ingest.readers.walking import Opened
from records.errors import RingtraceError


def without(
    file: Opened, found: SourceFile, gone: Collection[int], layouts: Path | None, copy: int = 0
) -> bytes:
    """`gone` are places among the calls that were `found` in the file. Each `copy` has other bytes.

    The copy is read back, and refused unless it gives exactly the rest.
    """
    rows: dict[str | None, list[int]] = defaultdict(list)
    for sheet, numbers in found.places[list(gone)].iter_rows():
        rows[sheet] += numbers
    content: bytes = reader_for(file, layouts).blanked(file.path, file.content, rows, copy)
    again = read_opened(Opened(file.path, content), layouts)
    if isinstance(again, Refusal):  # as is right for a table with no row left
        again = SourceFile(file.path, content)
    left = found.calls.filter(~pl.int_range(pl.len()).is_in(list(gone)))
    same = (
        again.calls.select("row", "text").equals(left.select("row", "text"))
        and again.ledger_rows.equals(found.ledger_rows)
        and again.reports.equals(found.reports)
    )
    if not same:
        raise RingtraceError("its other rows would read differently without these")
    return content
