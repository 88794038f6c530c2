"""Excel workbooks, and the web pages and text that banks save under the same extensions."""

import re
import zipfile
import zlib
from io import BytesIO
from pathlib import Path

import polars as pl

from ingest.readers.formats import delimited, markup
from ingest.readers.sheet import Sheet
from ingest.readers.source import MAX_FILE_BYTES, decode
from records.errors import RingtraceError

SUFFIXES = [".xlsx", ".xlsm", ".xls"]

MOST_CELLS = 100_000_000  # from A1 to a sheet's last cell, since the empty ones take memory too
_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# An xlsx is locked inside a stream of this name, and an xls by a FILEPASS record after its first record.
_LOCKED = re.compile(
    re.escape("EncryptedPackage".encode("utf-16-le")) + rb"|\x09\x08\x10\x00.{16}(?:\x86\0\0\0)?\x2f\0",
    re.DOTALL,
)
_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d+)"')
_DAMAGED = "the workbook is damaged or cut short; open it in Excel and save it again"
_NO_DAY = r"^1899-12-3[01] "  # what a time of day is put on


def sheets(path: Path, content: bytes) -> list[Sheet]:
    if not content.startswith((_ZIP, _COMPOUND)):
        is_markup = decode(content).lstrip().startswith("<")
        return (markup if is_markup else delimited).sheets(path, content)
    if content.startswith(_COMPOUND) and _LOCKED.search(content):
        raise RingtraceError(
            "the workbook is protected by a password; open it in Excel, clear the password under "
            "File > Info > Protect Workbook, and save a copy"
        )
    import fastexcel

    try:
        if content.startswith(_ZIP):
            _check_size(content)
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
    ):
        raise RingtraceError(_DAMAGED) from None
    except BaseException as error:
        # A panic in the Rust reader is no Exception, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise RingtraceError(_DAMAGED) from None
        raise
    cells = pl.concat_list(pl.all().fill_null("").str.replace(_NO_DAY, ""))
    return [Sheet.of(name, frame.select(cells).to_series()) for name, frame in frames.items() if frame.width]


def _check_size(content: bytes) -> None:
    with zipfile.ZipFile(BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > 2 * MAX_FILE_BYTES:
            raise RingtraceError("the workbook is too large once unpacked; save it as CSV")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as part:
                    last = _LAST_CELL.search(part.read(4096))
                columns = (
                    sum((letter - 64) * 26**power for power, letter in enumerate(last[1][::-1]))
                    if last
                    else 0
                )
                if last and columns * int(last[2]) > MOST_CELLS:
                    raise RingtraceError(
                        f"a sheet reaches cell {last[1].decode()}{last[2].decode()}; "
                        "delete the rows and columns beyond the table, or save it as CSV"
                    )
