"""Excel workbooks, and the web pages and text that banks save under the same extensions."""

import zipfile
import zlib
from io import BytesIO
from pathlib import Path
from types import ModuleType

import polars as pl

from ingest.readers.formats import delimited, markup
from ingest.readers.passwords import COMPOUND, is_locked_workbook
from ingest.readers.sheet import Rows, Sheet
from ingest.readers.source import decode
from ingest.readers.workbook_size import check_workbook
from records.errors import RingtraceError

SUFFIXES = [".xlsx", ".xlsm", ".xls"]
FORM = "Excel"

_ZIP = b"PK\x03\x04"
_DAMAGED = "the workbook is damaged or cut short; open it in Excel and save it again"
_NO_DAY = r"^1899-12-3[01] "  # what a time of day is put on


def sheets(path: Path, content: bytes) -> list[Sheet]:
    if reader := _in_disguise(content):
        return reader.sheets(path, content)
    if is_locked_workbook(content):
        raise RingtraceError(
            "the workbook is protected by a password; open it in Excel, clear the password under "
            "File > Info > Protect Workbook, and save a copy"
        )
    import fastexcel

    try:
        if content.startswith(_ZIP):
            check_workbook(content)
        book = fastexcel.read_excel(content)
        frames = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in book.sheet_names
        }
    except (
        fastexcel.FastExcelError,
        pl.exceptions.PolarsError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
    ):
        raise RingtraceError(_DAMAGED) from None
    except BaseException as error:
        # A panic in the Rust reader is no Exception, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise RingtraceError(_DAMAGED) from None
        raise
    cells = pl.concat_list(pl.all().fill_null("").str.replace(_NO_DAY, ""))
    return [Sheet.of(name, frame.select(cells).to_series()) for name, frame in frames.items() if frame.width]


def blanked(path: Path, content: bytes, rows: Rows, copy: int) -> bytes:
    """A new .xlsx of the cells' text alone, since comments, caches and unused strings may repeat a row."""
    if reader := _in_disguise(content):
        return reader.blanked(path, content, rows, copy)
    import xlsxwriter

    with xlsxwriter.Workbook(file := BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"comments": f"Redacted copy {copy}"})
        for sheet in sheets(path, content):
            page = book.add_worksheet(sheet.name)
            for row, cells in enumerate(sheet.without(rows)):
                for column, cell in enumerate(cells):
                    if cell:
                        page.write_string(row, column, cell)
    return file.getvalue()


def _in_disguise(content: bytes) -> ModuleType | None:
    if content.startswith((_ZIP, COMPOUND)):
        return None
    return markup if decode(content).lstrip().startswith("<") else delimited
