"""What a reader gives back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from unicodedata import normalize

import charset_normalizer
import polars as pl

from records.errors import RingtraceError
from records.frames import RAW_CALLS
from records.money import LEDGER_ROWS, REPORTS

PLACES = pl.Schema({"sheet": pl.String(), "rows": pl.List(pl.Int32)})


@dataclass(frozen=True)
class Unmapped:
    """A table whose columns are unknown, for a person to map."""

    header: list[str]
    rows: list[list[str]] = field(repr=False)  # the first few, as wide as the header, with secrets masked
    kind: str  # this and `columns` are a guess, as `add_layout` takes them
    columns: dict[str, list[str]]


class UnmappedError(RingtraceError):
    def __init__(self, cause: str, table: Unmapped) -> None:
        super().__init__(cause)
        self.table = table


class LockedError(RingtraceError):
    def __init__(self, wrong: bool, files: int = 0) -> None:
        """`files` counts the members of a zip that stay unread."""
        cause = "the one given is wrong" if wrong else "none was given"
        unread = f" ({files:,} of its files not read)" if files else ""
        super().__init__(f"it is protected by a password, and {cause}{unread}")
        self.wrong = wrong


@dataclass(frozen=True)
class Refusal:
    path: Path
    cause: str
    row: int | None = None
    sheet: str | None = None
    rows: int = field(default=1, compare=False)  # how many of a SourceFile's rows it stands for
    password: Literal["missing", "wrong"] | None = None  # set where a password would open the file
    unmapped: Unmapped | None = field(default=None, compare=False)  # set where a saved layout would read it

    def __post_init__(self) -> None:
        """A cause may quote a cell, and a cell or a name may hold a secret."""
        from ingest.hiding import hidden, hidden_path

        sheet, cause = self.sheet and hidden(self.sheet), self.cause if self.password else hidden(self.cause)
        vars(self).update(path=hidden_path(self.path), sheet=sheet, cause=cause)

    def __str__(self) -> str:
        where = composed(str(self.path)) + ("" if self.sheet is None else f", sheet {self.sheet}")
        where += "" if self.row is None else f", row {self.row}"
        return "".join(c if c.isprintable() else " " for c in f"{where}: {self.cause}")


@dataclass(frozen=True)
class SourceFile:
    """rows_read = rows_kept + rows_refused. A file that is one call counts as one row."""

    path: Path
    content: bytes = field(repr=False)  # the evidence
    calls: pl.DataFrame = field(default_factory=RAW_CALLS.to_frame)
    refusals: list[Refusal] = field(default_factory=list)  # of single rows or sheets
    ledger_rows: pl.DataFrame = field(default_factory=LEDGER_ROWS.to_frame)
    reports: pl.DataFrame = field(default_factory=REPORTS.to_frame)
    notices: list[Refusal] = field(default_factory=list)  # what the user should know of rows that were kept
    form: str = ""  # what it was read as: `Excel`, `WebVTT`
    holds: tuple[str, ...] = ()  # of calls, statement, transfers and reports
    encrypted: bool = False  # a password opened it, and `content` is still locked
    rows_read: int = 0  # of data
    rows_passed_over: int = 0  # titles, headers, totals, empty rows, and rows that move no money
    rows_joined: int = 0  # turns after the first of each call, where a row is a turn
    places: pl.DataFrame = field(default_factory=PLACES.to_frame)  # of each call, if the file is a table

    @property
    def rows_kept(self) -> int:
        return self.calls.height + self.rows_joined + self.ledger_rows.height + self.reports.height

    @property
    def rows_refused(self) -> int:
        return sum(refusal.rows for refusal in self.refusals)


def composed(name: str) -> str:
    """A file name as text: macOS decomposes Hangul, and Linux allows bytes that are no text at all."""
    return normalize("NFC", name.encode(errors="replace").decode())


def decode(content: bytes) -> str:
    return decoded(content)[0]


def decoded(content: bytes) -> tuple[str, str]:
    """The text, and an encoding that writes it as it came."""
    matches = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp949"], threshold=1.0)
    # Accented letters in UTF-8 are also syllables in CP949, which the library may think likelier.
    match = next((match for match in matches if "utf_8" in match.could_be_from_charset), matches.best())
    if match is None:
        raise RingtraceError("it is not text in UTF-8, UTF-16 or CP949; if it is text, save it as UTF-8")
    if "\0" in (text := str(match)):
        raise RingtraceError(
            "it holds NUL bytes, so it is binary or damaged; if it is text, save it as UTF-8"
        )
    if not text or text.isspace():
        raise RingtraceError("the file is empty")
    return text, "utf_8_sig" if match.bom and match.encoding == "utf_8" else match.encoding
