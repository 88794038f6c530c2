"""Tables in HTML, and in the XML that Excel 2003 writes."""

import re
from html import escape
from html.parser import HTMLParser
from pathlib import Path

import polars as pl

from ingest.readers import limits
from ingest.readers.sheet import Rows, Sheet
from ingest.readers.source import decode
from records.errors import RingtraceError

SUFFIXES = [".html", ".htm"]
FORM = "Web page"

_MOST_SPANNED = 256
_A_CELL = re.compile(r"<(?:td|th|cell)\b[^<>]*>(?<!<br>)", re.IGNORECASE)
_AS_CSV = "save it as CSV"
_DAMAGED = "the page is damaged; open it in Excel and save it as .xlsx"
_ROWS, _CELLS = {"tr", "row"}, {"td", "th", "cell"}
_UNSEEN = {
    "script",
    "style",
    "title",
    "xml",
    "documentproperties",
    "excelworkbook",
    "worksheetoptions",
    "comment",
}
_BLOCKS = {"p", "div", "br", "li", "dd", "caption", "h1", "h2", "h3", "h4", "h5", "h6"}


def sheets(path: Path, content: bytes) -> list[Sheet]:
    limits.check(content.count(b"<") // 4, limits.PAGE_CELLS, "cells", _AS_CSV)
    page = _Page()
    try:
        # Closing the parser takes quadratic time on tags that never end, so a last tag flushes it instead.
        page.feed(decode(content) + "<br>")
    except (AssertionError, ValueError):  # on `<![x`, and on a character's number of thousands of digits
        raise RingtraceError(_DAMAGED) from None
    if _A_CELL.search(page.rawdata):
        raise RingtraceError(_DAMAGED)
    page.end_row()
    if not page.has_cells:
        raise RingtraceError("it is a web page with no table in it; open it in Excel and save it as .xlsx")
    return [
        Sheet.of(name, pl.Series(rows, dtype=pl.List(pl.String)))
        for name, rows in page.sheets.items()
        if rows
    ]


def blanked(path: Path, content: bytes, rows: Rows, copy: int) -> bytes:
    """A new page of the cells' text alone, since scripts, comments and attributes may repeat a row."""
    lines = ['<html><head><meta charset="utf-8"></head><body>']
    for sheet in sheets(path, content):
        named = "" if sheet.name is None else f'<worksheet ss:name="{escape(sheet.name)}"></worksheet>'
        cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in sheet.without(rows))
        lines += [f"{named}<table>", *(f"<tr>{row}</tr>" for row in cells), "</table>"]
    return "\n".join([*lines, "</body></html>", *[""] * copy]).encode()


class _Page(HTMLParser):
    """Lays every table on one sheet, as Excel does. A line of text outside them is a row of one cell."""

    def __init__(self) -> None:
        super().__init__()
        self.sheets: dict[str | None, list[list[str]]] = {None: []}
        self.has_cells = False
        self._rows = self.sheets[None]
        self._cells: list[str] = []
        self._text: list[str] = []
        self._span: tuple[int, int] | None = None  # the open cell's rows and columns
        self._covered: dict[int, int] = {}  # a column, and the last row that a cell above reaches in it
        self._unseen: str | None = None
        self._in_row = False
        self._count = 0  # of cells and rows, the empty ones that spans make included

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        numbers = {
            name: int(value) for name, value in attrs if value and value.isdecimal() and len(value) < 8
        }
        if tag in _UNSEEN:
            self._unseen = self._unseen or tag
        elif tag == "worksheet":
            self._rows = self.sheets.setdefault(dict(attrs).get("ss:name"), [])
        elif tag in _ROWS:
            self.end_row()
            empty = max(0, min(numbers.get("ss:index", 0) - 1 - len(self._rows), _MOST_SPANNED))
            self._rows += [[]] * empty
            self._count += empty
            self._in_row = True
        elif tag in _CELLS:
            self._end_cell()
            self._cells += [""] * (min(numbers.get("ss:index", 0), _MOST_SPANNED) - 1 - len(self._cells))
            while self._covered.get(len(self._cells), -1) >= len(self._rows):
                self._cells.append("")
            columns = numbers.get("colspan", numbers.get("ss:mergeacross", 0) + 1)
            self._span, self.has_cells = (numbers.get("rowspan", 1), min(columns, _MOST_SPANNED)), True
        elif tag == "table":
            self.end_row()
            self._covered.clear()
        elif tag in _BLOCKS:
            self._break()

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = None
        elif tag in _CELLS:
            self._end_cell()
        elif tag in _ROWS or tag == "table":
            self.end_row()
        elif tag in _BLOCKS:
            self._break()

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._text.append(data)

    def end_row(self) -> None:
        self._end_cell()
        if self._cells or self._in_row:
            self._rows.append(self._cells)
            self._count += len(self._cells)
            limits.check(self._count, limits.PAGE_CELLS, "cells", _AS_CSV)
        self._cells, self._in_row = [], False

    def _break(self) -> None:
        if self._span:
            self._text.append(" ")
        elif not self._in_row:
            self.end_row()

    def _end_cell(self) -> None:
        text = " ".join("".join(self._text).split())
        if self._span:
            rows, columns = self._span
            if rows > 1:
                places = range(len(self._cells), len(self._cells) + columns)
                self._covered |= dict.fromkeys(places, len(self._rows) + rows - 1)
            self._cells += [text] + [""] * (columns - 1)
            limits.check(len(self._cells), limits.COLUMNS, "cells in a row")
        elif text and not self._in_row:
            self._cells.append(text)
        self._text, self._span = [], None
