"""A table with one turn a row: how to tell one, and its rows as the lines of transcripts."""

import polars as pl

from ingest.readers.segments import written_turn
from ingest.readers.sheet import plain
from ingest.readers.table import Table
from ingest.stamps import MILLISECONDS_FROM, offsets

OFFSET = r"^\d{1,8}(?:\.\d+)?$"
_CLOCK = r"^\[?\d{1,2}(?::[0-5]\d){1,2}(?:[.,]\d{1,6})?\]?$"


def are_turns(table: Table) -> bool:
    """With no speaker column: the rows are timed stretches of speech, or most share an id with others."""
    if "speaker" in table.places:
        return True
    rows = table.rows
    if "id" not in table.places or _counts_segments(table):
        return _is_timed(table)
    one_day = pl.coalesce("at", "date").str.extract(r"^(\d{4}\D+\d+\D+\d+)").drop_nulls().n_unique() <= 1
    shared = ((pl.col("text").n_unique() > 1) & one_day).over("id") & pl.col("id").is_not_null()
    return rows.select(shared.mean() > 0.5).item()


def as_lines(table: Table) -> pl.DataFrame:
    """The rows in the order spoken, with `key` for their call, and their time and speaker in `text`."""
    has_ids = "id" in table.places and not _counts_segments(table)
    rows = table.rows if has_ids else table.rows.with_columns(id=pl.lit(None, pl.String))
    orphan = pl.when(pl.col("id").is_null() & has_ids).then(pl.lit("the turn has no call id"))
    rows = rows.with_columns(key=pl.col("row").min().over("id"), fault=pl.coalesce("fault", orphan))
    order = pl.col("turn").cast(pl.Float64, strict=False)
    numbered = (order.is_not_null().all() & (order.n_unique() == pl.len())).over("key")
    rows = rows.sort("key", pl.when(numbered).then(order), maintain_order=True)
    rows = rows.with_columns(second=_seconds(table, rows))
    return rows.with_columns(text=written_turn("speaker" in table.places))


def _is_timed(table: Table) -> bool:
    """Each row starts and ends at an offset, and none before the row above."""
    start, end = (table.rows[name].drop_nulls() for name in ("offset", "end"))
    if start.is_empty() or end.is_empty():
        return False
    if start.str.contains(OFFSET).all():
        seconds = start.cast(pl.Float64, strict=False).drop_nulls()
        return seconds.len() > 0 and seconds.is_sorted() and seconds[0] < 10**6
    return start.str.contains(_CLOCK).all() and start.is_sorted() and offsets([start[0]]) != [None]


def _counts_segments(table: Table) -> bool:
    """Whisper's `id` numbers the segments of one call."""
    ids = table.rows["id"].cast(pl.Int64, strict=False)
    counts = (
        ids.len() > 1 and ids[0] in (0, 1) and (ids.diff().drop_nulls() == 1).all() and not ids.has_nulls()
    )
    return counts and _is_timed(table) and table.rows["offset"].n_unique() > 1


def _seconds(table: Table, rows: pl.DataFrame) -> pl.Series:
    if "offset" not in table.places:
        return pl.repeat(None, rows.height, dtype=pl.Float64, eager=True)
    written = pl.col("offset")
    figure = pl.when(written.str.contains(OFFSET)).then(written).cast(pl.Float64, strict=False)
    last = pl.max_horizontal(figure, pl.col("end").cast(pl.Float64, strict=False))
    in_milliseconds = pl.lit(plain(table.header[table.places["offset"][0]]).endswith("ms")) | (
        (figure == figure.floor()).all() & ((last.max() / pl.len()).over("key").median() >= MILLISECONDS_FROM)
    )
    clocks = rows.with_row_index().filter(written.str.contains(_CLOCK))
    calls = clocks.group_by("key", maintain_order=True).agg("offset")["offset"].to_list()
    seconds = rows.select(pl.when(in_milliseconds).then(figure / 1000).otherwise(figure)).to_series()
    read = pl.Series([second for call in calls for second in offsets(call)], dtype=pl.Float64)
    return seconds.scatter(clocks["index"], read)
