"""A table with one turn a row: how to tell one, and its rows as the lines of transcripts."""

import polars as pl

from ingest.readers.segments import written_turn
from ingest.readers.sheet import normalized, plain
from ingest.readers.table import Table
from ingest.stamps import MILLISECONDS_FROM, offsets

_FIRST_DATE = 19_000_000  # 19000101; in milliseconds, over five hours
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


def has_offsets(table: Table) -> bool:
    written = table.rows["offset"].drop_nulls()
    return 2 * (_figures(written).is_not_null() | written.str.contains(_CLOCK)).sum() > written.len()


def _figures(written: pl.Series) -> pl.Series:
    """Null for what is no offset, as a date written in figures is not."""
    text = normalized(written, "NFKC").str.replace_all(r"[, ](\d{3})\b", "$1").str.replace(",", ".")
    figure = pl.first().cast(pl.Float64, strict=False)
    return text.to_frame().select(pl.when(figure.is_between(0, _FIRST_DATE)).then(figure)).to_series()


def _is_timed(table: Table) -> bool:
    """The rows start and end at offsets, and none before the row above."""
    if not table.rows["end"].count() or not has_offsets(table):
        return False
    start = table.rows["offset"]
    if (clocks := start.filter(start.str.contains(_CLOCK))).len():
        return clocks.is_sorted() and offsets([clocks[0]]) != [None]
    return _figures(start).drop_nulls().is_sorted()


def _counts_segments(table: Table) -> bool:
    """Whisper's `id` numbers the segments of one call."""
    ids = table.rows["id"].cast(pl.Int64, strict=False)
    counts = (
        ids.len() > 1 and ids[0] in (0, 1) and (ids.diff().drop_nulls() == 1).all() and not ids.has_nulls()
    )
    return counts and _is_timed(table) and table.rows["offset"].n_unique() > 1


def _seconds(table: Table, rows: pl.DataFrame) -> pl.Series:
    if not has_offsets(table):
        return pl.repeat(None, rows.height, dtype=pl.Float64, eager=True)
    written = pl.col("offset")
    rows = rows.with_columns(figure=_figures(rows["offset"]), end=_figures(rows["end"]))
    figure, last = pl.col("figure"), pl.max_horizontal("figure", "end")
    in_milliseconds = pl.lit(plain(table.header[table.places["offset"][0]]).endswith("ms")) | (
        (figure == figure.floor()).all() & ((last.max() / pl.len()).over("key").median() >= MILLISECONDS_FROM)
    )
    clocks = rows.with_row_index().filter(written.str.contains(_CLOCK))
    calls = clocks.group_by("key", maintain_order=True).agg("offset")["offset"].to_list()
    seconds = rows.select(pl.when(in_milliseconds).then(figure / 1000).otherwise(figure)).to_series()
    read = pl.Series([second for call in calls for second in offsets(call)], dtype=pl.Float64)
    return seconds.scatter(clocks["index"], read)
