"""What a reader gives back, and the limits that every format shares."""

from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

import charset_normalizer
import polars as pl

from records.errors import RingtraceError
from records.frames import RAW_CALLS
from records.money import LEDGER_ROWS, REPORTS

MAX_FILE_BYTES = 1024**3
MAX_CALL_CHARACTERS = 1_000_000  # about two days of speech
TOO_LONG = f"the call is longer than {MAX_CALL_CHARACTERS:,} characters; split it into separate calls"


@dataclass(frozen=True)
class Refusal:
    path: Path
    cause: str
    row: int | None = None
    sheet: str | None = None

    def __str__(self) -> str:
        where = composed(str(self.path)) + ("" if self.sheet is None else f", sheet {self.sheet}")
        where += "" if self.row is None else f", row {self.row}"
        return "".join(c if c.isprintable() else " " for c in f"{where}: {self.cause}")


@dataclass(frozen=True)
class SourceFile:
    path: Path
    content: bytes
    calls: pl.DataFrame = field(default_factory=RAW_CALLS.to_frame)
    refusals: list[Refusal] = field(default_factory=list)  # of single rows or sheets
    ledger_rows: pl.DataFrame = field(default_factory=LEDGER_ROWS.to_frame)
    reports: pl.DataFrame = field(default_factory=REPORTS.to_frame)
    notices: list[Refusal] = field(default_factory=list)  # what the user should know of rows that were kept


def composed(name: str) -> str:
    """A file name as text: macOS decomposes Hangul, and Linux allows bytes that are no text at all."""
    return normalize("NFC", name.encode(errors="replace").decode())


def decode(content: bytes) -> str:
    match = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp949"], threshold=1.0
    ).best()
    if match is None:
        raise RingtraceError("it is not text in UTF-8, UTF-16 or CP949; if it is text, save it as UTF-8")
    if "\0" in (text := str(match)):
        raise RingtraceError(
            "it holds NUL bytes, so it is binary or damaged; if it is text, save it as UTF-8"
        )
    if not text or text.isspace():
        raise RingtraceError("the file is empty")
    return text
