"""Measures an xlsx before it is loaded. Its reader aborts the process when it cannot have the memory."""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ingest.readers import limits
from records.errors import RingtraceError

_CHUNK = 4 * limits.MB
_AS_CSV = "save it as CSV"
# The size that a sheet declares may be wrong, and cells that hold only a style do not count.
_FILLED = re.compile(rb"""r=["']([A-Za-z]{1,9})(\d{1,18})["'][^<>]{0,200}(?<!/)>""")
_SHARED = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,10})""")
_DECLARED = re.compile(rb"""uniqueCount\s*=\s*["']\+?0*(\d{1,20})""")
_STRING = re.compile(rb"<(?:\w+:)?si[\s/>]")


def check_workbook(content: bytes) -> None:
    limits.check(content.count(b"PK\x01\x02"), limits.ZIP_MEMBERS, "parts", _AS_CSV)
    with ZipFile(BytesIO(content)) as archive:
        parts = archive.infolist()
        most = min(limits.UNPACKED_TABLE_BYTES, limits.unpacked_from(len(content)))
        limits.check_size(sum(part.file_size for part in parts), most, "unpacked, the workbook", _AS_CSV)
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
            raise BadZipFile
        shared = [part for part in parts if part.filename.lower().endswith("sharedstrings.xml")]
        lengths = _lengths(archive, shared[0]) if shared else []
        cells = text = 0
        for part in (part for part in parts if part not in shared):
            column, row = b"", 0
            for chunk in _chunks(archive, part):
                if found := _FILLED.findall(chunk):
                    columns, rows = map(set, zip(*found, strict=True))
                    column = max(column, *map(bytes.upper, columns), key=_number)
                    row = max(row, *map(int, rows))
                    text += sum(lengths[n] for n in map(int, _SHARED.findall(chunk)) if n < len(lengths))
                limits.check_size(text, limits.UNPACKED_TABLE_BYTES, "its text", _AS_CSV)
                if cells + _number(column) * row > limits.WORKBOOK_CELLS:
                    raise RingtraceError(
                        f"a sheet reaches cell {column.decode()}{row}, which makes more than "
                        f"{limits.WORKBOOK_CELLS:,} cells; delete what lies beyond the table, or {_AS_CSV}"
                    )
            cells += _number(column) * row


def _lengths(archive: ZipFile, part: ZipInfo) -> list[int]:
    """Of each shared string, since a long one that is stored once may stand in every cell."""
    lengths = [0]
    for chunk in _chunks(archive, part):
        # The reader reserves room for as many as the workbook declares.
        declared = max(map(int, _DECLARED.findall(chunk)), default=0)
        rest, *others = map(len, _STRING.split(chunk))
        lengths[-1] += rest
        lengths += others
        limits.check(max(declared, len(lengths)), limits.WORKBOOK_CELLS, "texts", _AS_CSV)
    return lengths[1:]


def _chunks(archive: ZipFile, part: ZipInfo) -> Iterator[bytes]:
    """Cut after a cell or a string."""
    with archive.open(part) as file:
        held = b""
        while chunk := file.read(_CHUNK):
            whole = held + chunk
            cut = max(whole.rfind(b"</c>"), whole.rfind(b"</si>"), len(whole) - _CHUNK // 2, 0)
            yield whole[:cut]
            held = whole[cut:]
        yield held


def _number(column: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(column[::-1]))
