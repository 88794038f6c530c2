"""From a table's rows to calls: one a row, or one for each call id where the rows are turns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from ingest.identifiers.file_names import numbers_in_name
from ingest.readers import limits
from ingest.readers.phones import parse_phones
from ingest.readers.sheet import Sheet, places_of
from ingest.readers.source import PLACES, Refusal, SourceFile, composed
from ingest.readers.table import Table, ragged, table_of
from ingest.readers.times import parse_times
from ingest.readers.turns import are_turns, as_lines, has_offsets
from records.errors import RingtraceError
from records.frames import RAW_CALLS, conform

# Where a table has several names for one column, the first listed wins.
_NAMES = {
    "text": "text transcript script 녹취록 통화내용 content 내용 utterance 발화 발화내용",
    "id": "call_id 통화id id 아이디",
    "at": "start_time started_at 통화일시 시작일시 시작시간 시작시각 통화시각 datetime timestamp 일시 at",
    "date": "date call_date 통화일자 통화일 일자 날짜",
    "time": "time call_time start 시각 시간",
    "caller": "caller caller_number 발신번호 발신자번호",
    "callee": "callee callee_number 수신번호 수신자번호",
    "speaker": "speaker 화자 발화자",
    "turn": "turn turn_id turn_index turn_no 발화순서 발화번호",
    "offset": "start_ms offset_ms offset start begin 시작 time 시간 시각 start_time 시작시간 timestamp",
    "end": "end_ms end 끝 종료 end_time 종료시간",
    "label": "label 라벨 레이블",
    "group": "group 그룹",
    "source": "source 출처",
    "scam_type": "scam_type 사기유형",
}
COLUMNS = {column: names.split() for column, names in _NAMES.items()}
SPOKEN = [name for name in COLUMNS["text"] if name not in ("content", "내용")]  # banks use those two too
NO_TEXT = f"no text column; name one of them {', '.join(COLUMNS['text'][:7])}"

# A time of day, or a turn's place in its recording: neither says when the call was.
_NO_DATE = r"(?i)^(?:\[?(?:오[전후] ?)?\d{1,4}(?::\d\d){0,2}(?:[.,]\d+)?(?: ?[AP]M)?\]?|-|n/?a|null|nan)$"
_TOTAL = r"(?i)^\s*(?:합\s*계|총\s*계|소\s*계|totals?|sum)\s*:?\s*\t[^\p{L}]*$"


def find_table(sheet: Sheet) -> Table | None:
    def likeness(index: int) -> tuple[int, bool]:
        """A title may be the single word `녹취록`, so a fuller row below it wins."""
        places = places_of(cells := sheet.top[index], COLUMNS)
        return min(len(places), 2) * ("text" in places), sum(bool(cell.strip()) for cell in cells) > 1

    index = max(range(len(sheet.top)), key=likeness)
    return table_at(sheet, index, COLUMNS) if likeness(index)[0] else None


def table_at(sheet: Sheet, index: int, columns: Mapping[str, Sequence[str]]) -> Table:
    table = table_of(sheet, index, columns, verbatim={"text"})
    place, cells = table.places["text"][0], pl.col("cells")
    rows = table.rows.filter(~pl.col("line").str.contains(_TOTAL)).with_columns(
        text=pl.col("text").fill_null(""),
        fault=pl.coalesce("fault", ragged(cells.list.len() <= place, table.header)),
    )
    table = replace(table, rows=rows.drop("cells", "line"))
    if rows.is_empty():
        raise RingtraceError("the table has no rows below its header")
    if not are_turns(table):
        return table
    # A line that could not be read at all may be a turn of the call before it, or of the one after.
    lost = pl.Series([row for row, _ in sheet.unread], dtype=pl.Int32)
    places = rows["row"].search_sorted(lost).cast(pl.Int64)
    beside = pl.int_range(pl.len()).is_in(pl.concat([places, places - 1]).implode())
    fault = pl.coalesce("fault", pl.when(beside).then(pl.lit("a turn beside it could not be read")))
    return replace(table, rows=table.rows.with_columns(fault=fault), turns=True)


def calls_of(source: SourceFile, table: Table, sheet: str | None) -> SourceFile:
    """`sheet` goes into the names of calls that have no id."""
    written = _written_time()
    if table.turns and has_offsets(table):
        offset = table.places["offset"][0]
        same = [role for role in ("at", "time") if table.places.get(role, [-1])[0] == offset]
        table = replace(table, rows=table.rows.with_columns(pl.lit(None, pl.String).alias(r) for r in same))
    times = parse_times(table.rows.select(pl.when(~written.str.contains(_NO_DATE)).then(written)).to_series())
    caller, callee = parse_phones(table.rows["caller"]), parse_phones(table.rows["callee"])
    rows = table.rows.with_columns(
        at=times["at"],
        caller=caller["phone"],
        callee=callee["phone"],
        fault=pl.coalesce("fault", times["fault"], caller["fault"], callee["fault"]),
    )
    calls, refusals = gather(source.path, replace(table, rows=rows), sheet)
    notices = []
    if table.turns and "speaker" not in table.places:
        notices.append(Refusal(source.path, "each row is read as one turn of a call", None, table.sheet))
    caller_named, callee_named, at = numbers_in_name(composed(source.path.stem))
    number = caller_named or callee_named
    # A time alone in the name of a table with ids is more likely that of its export.
    if calls.height == 1 and not refusals and sheet is None and (number or "id" not in table.places):
        calls = calls.with_columns(
            pl.col("caller").fill_null(pl.lit(caller_named, pl.String)),
            pl.col("callee").fill_null(pl.lit(callee_named, pl.String)),
            pl.col("at").fill_null(pl.lit(at)),
        )
    return replace(
        source,
        calls=conform(calls, RAW_CALLS),
        places=conform(calls.with_columns(sheet=pl.lit(table.sheet, pl.String)), PLACES),
        refusals=refusals,
        notices=notices,
        holds=("calls",),
        rows_read=rows.height,
        rows_joined=int(calls["turns"].sum()) - calls.height if table.turns else 0,
    )


def gather(path: Path, table: Table, sheet: str | None = None) -> tuple[pl.DataFrame, list[Refusal]]:
    """A named row for each call. Every row of the table is in one of the calls or is refused."""
    rows = as_lines(table) if table.turns else table.rows.with_columns(key="row")
    too_long = pl.col("text").str.len_chars().sum().over("key") > limits.CALL_CHARACTERS
    first_fault = pl.format("row {} of the same call: {}", "row", "fault").drop_nulls().first().over("key")
    rows = rows.with_columns(
        fault=pl.coalesce(
            "fault",
            pl.when(too_long).then(pl.lit(limits.TOO_LONG)),
            first_fault,
        )
    )
    stem = pl.lit(composed(path.stem) + (f"-{sheet}" if sheet else ""))
    unnamed = stem if rows["key"].n_unique() == 1 else pl.format("{}-{}", stem, "row")
    calls = rows.filter(pl.col("fault").is_null())
    if table.turns:
        calls = calls.group_by("key", maintain_order=True).agg(
            pl.col("text").str.join("\n"),
            pl.min("row"),
            pl.exclude("text", "row").drop_nulls().first(),
            turns=pl.len(),
            rows="row",
        )
    else:
        calls = calls.with_columns(rows=pl.concat_list("row"))
    return calls.with_columns(name=pl.coalesce("id", unnamed)), table.messages(path, rows)


def _written_time() -> pl.Expr:
    """Joins a date column to a column of times of day."""
    clock = pl.coalesce("at", "time")
    is_clock = clock.str.contains(r"^(?:오[전후] ?)?\d{1,2}\s?[:시]|^\d{6}$")
    return (
        pl.when(is_clock)
        .then(
            pl.concat_str(
                pl.col("date").str.strip_suffix(" 00:00:00"), clock, separator=" ", ignore_nulls=True
            )
        )
        .otherwise(pl.coalesce("at", "date", "time"))
    )
