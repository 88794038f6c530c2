"""Finds the header among a table's rows, and the columns that Ringtrace knows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from unicodedata import normalize

import polars as pl

from ingest.readers.source import Refusal
from records.errors import RingtraceError

HEADER_WITHIN = 50  # rows
_BATCH = 2000
_QUOTE_IT = "put text that has separators or line breaks in quotes"

# Where a table has several names for one column, the first listed wins.
COLUMNS = {
    "text": "text transcript script 녹취록 통화내용 content 내용 utterance 발화 발화내용",
    "id": "call_id 통화id id 아이디",
    "at": "start_time started_at 통화일시 시작일시 시작시간 시작시각 통화시각 datetime timestamp 일시 at",
    "date": "date call_date 통화일자 통화일 일자 날짜",
    "time": "time call_time start 시각 시간",
    "caller": "caller caller_number 발신번호 발신자번호",
    "callee": "callee callee_number 수신번호 수신자번호",
    "speaker": "speaker 화자 발화자",
    "label": "label 라벨 레이블",
    "group": "group 그룹",
    "source": "source 출처",
    "scam_type": "scam_type 사기유형",
}


@dataclass(frozen=True)
class Table:
    rows: (
        pl.DataFrame
    )  # `row`, `fault` (null, or why the row cannot be read), and every one of COLUMNS as text
    columns: set[str]  # those that the file has

    def refusals(self, path: Path) -> list[Refusal]:
        return [Refusal(path, *fault) for fault in self.rows.select("fault", "row").drop_nulls().iter_rows()]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", normalize("NFKC", name)).lower()


_NAMES = {column: [_plain(name) for name in names.split()] for column, names in COLUMNS.items()}


def columns_in(cells: list[str]) -> dict[str, list[int]]:
    """Where each known column stands, or nothing if this row is no header."""
    places: dict[str, list[int]] = {}
    for place, cell in enumerate(cells):
        if len(cell) < 50:
            places.setdefault(_plain(cell), []).append(place)
    found = {
        column: places[name]
        for column, names in _NAMES.items()
        if (name := next((name for name in names if name in places), None))
    }
    return found if "text" in found else {}


def _header_likeness(cells: list[str]) -> tuple[int, bool]:
    """A title may be the single word `녹취록`, so a fuller row below it wins."""
    return min(len(columns_in(cells)), 2), sum(bool(cell.strip()) for cell in cells) > 1


def table_of(path: Path, rows: Iterable[list[str]]) -> Table:
    """Rows above the header, empty rows and repeats of the header are no data."""
    numbered: Iterator[tuple[int, list[str]]] = enumerate(rows, start=1)
    top = list(islice(numbered, HEADER_WITHIN))
    header_row, header = max(top, key=lambda row: _header_likeness(row[1]))
    if not columns_in(header):
        raise RingtraceError(f"no text column; name one of them {', '.join(COLUMNS['text'].split()[:7])}")
    numbered = chain(top[header_row:], numbered)
    places = columns_in(header)
    for first, *others in places.values():
        if others:
            raise RingtraceError(f"two columns are named {header[first].strip()}; rename one")
    width, needed = len(header), places["text"][0] + 1

    def record(row: int, cells: list[str]) -> list[int | str | None]:
        fault = None
        if len(cells) < needed or any(cell.strip() for cell in cells[width:]):
            fault = f"the header has {width} cells and this row has {len(cells)}; {_QUOTE_IT}"
        return [row, fault, *(cells[place] if place < len(cells) else None for (place,) in places.values())]

    records = (
        record(row, cells) for row, cells in numbered if cells != header and any(map(str.strip, cells))
    )
    schema = {"row": pl.Int32, "fault": pl.String} | dict.fromkeys(places, pl.String)
    batches = [
        pl.DataFrame(batch, schema, orient="row") for batch in iter(lambda: list(islice(records, _BATCH)), [])
    ]
    if not batches:
        raise RingtraceError("the table has no rows below its header")
    rows_read = pl.concat(batches).with_columns(
        pl.col("text").fill_null(""),
        pl.col(set(places) - {"text"}).str.normalize("NFC").str.strip_chars().replace("", None),
        *(pl.lit(None, pl.String).alias(column) for column in COLUMNS if column not in places),
    )
    return Table(rows_read, set(places))
