"""Excel workbooks, and the web pages and text that banks save under the same extensions."""

import zipfile
import zlib
from pathlib import Path

import polars as pl

from ingest.readers.formats import delimited, markup
from ingest.readers.passwords import COMPOUND, is_locked_workbook
from ingest.readers.sheet import Sheet
from ingest.readers.source import decode
from ingest.readers.workbook_size import check_workbook
from records.errors import RingtraceError

SUFFIXES = [".xlsx", ".xlsm", ".xls"]
FORM = "Excel"

_ZIP = b"PK\x03\x04"
_DAMAGED = "the workbook is damaged or cut short; open it in Excel and save it again"
_NO_DAY = r"^1899-12-3[01] "  # what a time of day is put on


def sheets(path: Path, content: bytes) -> list[Sheet]:
    if not content.startswith((_ZIP, COMPOUND)):
        is_markup = decode(content).lstrip().startswith("<")
        return (markup if is_markup else delimited).sheets(path, content)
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
