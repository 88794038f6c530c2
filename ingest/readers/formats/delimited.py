"""CSV and TSV, as spreadsheets and people save them."""

import re
from collections import Counter
from pathlib import Path

import polars as pl

from ingest.readers import cutting, limits
from ingest.readers.calls import COLUMNS
from ingest.readers.sheet import HEADER_WITHIN, Rows, Sheet, places_of
from ingest.readers.source import decode, decoded
from ingest.statements.layouts import NAMES

SUFFIXES = [".csv", ".tsv"]
FORM = "Separated text"

_DECLARED = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLE = 50_000  # characters
_DATED_ROW = re.compile(rb"20\d\d[-./]?\d[^\r\n]{0,40}?([\t,;|])[^\r\n]{0,200}?\1")
_FIRST_ROW = re.compile(rb"\t|\A[^\r\n]{1,200}[,;|]")
_TEXT = {"": COLUMNS["text"]}
_KNOWN = {"": [name for columns in NAMES.values() for names in columns.values() for name in names]}
_A_NAME = re.compile(r'[^\W\d][^,;|\t"]{0,40}')


def sheets(path: Path, content: bytes, head: bool = False) -> list[Sheet]:
    """With `head`, only enough rows to find the header in."""
    limits.check(max(content.count(b"\n"), content.count(b"\r")), limits.LINES, "lines")
    limits.check(max(map(content.count, b",;\t|")), limits.CELLS, "cells")
    text = decode(content)
    separator, start = separator_of(path, text)
    limits.check(text.count(separator) if start else 0, limits.CELLS, "cells")
    rows = cutting.split(text[start : start + _SAMPLE if head else None], separator)
    if not head:
        limits.check(rows.list.len().top_k(1).item(), limits.COLUMNS, "cells in a row")
    return [Sheet.of(None, rows)]


def blanked(path: Path, content: bytes, rows: Rows, copy: int) -> bytes:
    """Every other row stays as it was written."""
    text, encoding = decoded(content)
    separator, start = separator_of(path, text)
    lines = cutting.lines(text[start:], separator).to_list()
    for row in rows[None]:
        # With nothing before it, a line feed would join the carriage return above.
        lines[row - 1] = '""' + lines[row - 1][len(lines[row - 1].rstrip("\r\n")) :]
    return (text[:start] + "".join(lines) + "\n" * copy).encode(encoding)


def may_be_a_table(content: bytes) -> bool:
    """A quick look at plain text, for a tab, a first row of cells, or a date with cells after it."""
    sample = content[:_SAMPLE].replace(b"\0", b"")
    return bool(_FIRST_ROW.search(sample) or _DATED_ROW.search(sample))


def separator_of(path: Path, text: str) -> tuple[str, int]:
    """The separator that best cuts some row into a header, and where the table starts."""
    if declared := _DECLARED.match(text):
        return declared[1], declared.end()
    sample = text[:_SAMPLE]
    usual = "\t" if path.suffix.lower() == ".tsv" else ","
    present = [separator for separator in dict.fromkeys(usual + ",\t;|") if separator in sample]

    if present in ([], [usual]):
        return usual, 0
    return max(
        dict.fromkeys([usual, *present]), key=lambda separator: _fit(cutting.split(sample, separator))
    ), 0


def _fit(rows: pl.Series) -> tuple[int, int, int]:
    """How many known names a row has or, with none, how many rows are as wide as a row of other names."""
    top = rows.head(HEADER_WITHIN).to_list()
    known = max((len(places_of(cells, _KNOWN).get("", [])), len(cells)) for cells in top)
    if known[0] > 1 or any(len(cells) == 1 and places_of(cells, _TEXT) for cells in top[:1]):
        return known[0], 0, known[1] * (known[0] > 1)
    widths = Counter(len(cells) for cells in top)
    headers = [
        len(cells)
        for cells in top
        if sum(bool(_A_NAME.fullmatch(cell.strip())) for cell in cells) > max(1, sum(map(bool, cells)) / 2)
    ]
    # Rows may end in one more separator than their header.
    return known[0], *max(((widths[width] + widths[width + 1], width) for width in headers), default=(0, 0))
