"""CSV and TSV, as spreadsheets and people save them."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ingest.readers.calls import calls_of
from ingest.readers.source import SourceFile, decode
from ingest.readers.table import HEADER_WITHIN, Table, columns_in, table_of
from records.errors import RingtraceError

SUFFIXES = [".csv", ".tsv"]

_MOST_COLUMNS = 20_000  # more than a spreadsheet holds
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
# A cell in proper quotes, or else whatever stands before the next separator.
_CELL = r' *"((?:[^"]++|"")*+)" *(?=[{0}\r\n]|\Z)|([^{0}\r\n]*+)'


def read(path: Path, content: bytes) -> SourceFile:
    return calls_of(path, content, read_table(path, content))


def read_table(path: Path, content: bytes) -> Table:
    text = decode(content)
    if declared := _DECLARED.match(text):
        return table_of(path, _rows(text, declared[1], declared.end()))
    top = text[: _MOST_COLUMNS - 1]

    def columns_found(separator: str) -> int:
        return max(len(columns_in(cells)) for cells in islice(_rows(top, separator), HEADER_WITHIN))

    separator = max("\t,;|" if path.suffix.lower() == ".tsv" else ",\t;|", key=columns_found)
    return table_of(path, _rows(text, separator))


def _rows(text: str, separator: str, position: int = 0) -> Iterator[list[str]]:
    """Where `csv` and Polars let a stray quote swallow the rows below, this keeps it as a character."""
    cell = re.compile(_CELL.format(re.escape(separator)))
    cells = []
    while position <= len(text) and (found := cell.match(text, position)):
        cells.append(found[2] if found[1] is None else found[1].replace('""', '"'))
        if len(cells) > _MOST_COLUMNS:
            raise RingtraceError(f"a row has more than {_MOST_COLUMNS:,} cells")
        position = found.end()
        if not text.startswith(separator, position):
            yield cells
            cells = []
            position += text.startswith("\r\n", position)
        position += 1
