"""What every table of money has: times, amounts, accounts, and rows that are none of its data."""

import re
from collections.abc import Sequence
from unicodedata import normalize

import polars as pl

from ingest.readers.sheet import UNIT
from ingest.readers.table import Table, ragged
from ingest.readers.times import DAY, MINUTE, parse_times
from ingest.statements.non_data import is_no_data
from records.account import bank_codes, parse_accounts
from records.amount import parse_amounts

_NOTHING = "- -- 없음 미상 불상 모름 해당없음 N/A n/a NA NULL null None nan NaN".split()  # noqa: SIM905


def read_payments(table: Table, title: Sequence[Sequence[str]], titled: bool) -> pl.DataFrame:
    """The table's rows with `at`, `precision`, its columns of money as numbers, and `is_data`."""
    money = [column for column in ("out", "in", "amount") if column in table.places]
    rows = table.rows.with_columns(
        pl.when(~pl.col(column).is_in(_NOTHING)).then(column) for column in table.places
    )
    written = _written_time(table, rows)
    times = parse_times(written)
    faults = [
        pl.col("fault"),
        pl.lit(times["fault"]),
        pl.when(times["at"].is_null()).then(pl.lit("the row has no time")),
    ]
    has_figure = rows.select(
        pl.any_horizontal(pl.col(money).str.contains(r"\d")).fill_null(False)
    ).to_series()
    notice = pl.lit(None, pl.String)
    for column in [*money, "balance"] if "balance" in table.places else money:
        place = table.places[column][0]
        amounts = parse_amounts(rows[column], _unit(table.header[place], title))
        rows = rows.with_columns(amounts["amount"].alias(column))
        faults.append(_cut_at_a_comma(table, place))
        if column == "balance":
            notice = pl.format("{}; the row is kept with no balance", amounts["fault"])
        else:
            faults.append(pl.lit(amounts["fault"]))
    rows = rows.with_columns(times["at"], times["precision"], fault=pl.coalesce(faults), notice=notice)
    if has_figure.all() and not rows["fault"].count():
        return rows.with_columns(is_data=True)
    return rows.with_columns(is_data=~is_no_data(written, has_figure, money, titled))


def coarsened() -> pl.Expr:
    """A spreadsheet's date cell always has seconds. Where every row's are zero, they were never known."""
    seconds = pl.col("at").dt.epoch("s")
    coarsest = pl.when((seconds % DAY == 0).all()).then(DAY).when((seconds % MINUTE == 0).all()).then(MINUTE)
    return pl.max_horizontal("precision", coarsest).alias("precision")


def accounts_of(rows: pl.DataFrame, account: str, bank: str) -> pl.DataFrame:
    """DataFrame[account, fault, masked, notice]. A masked number is no identity, so it is no account."""
    codes = bank_codes(rows[bank])
    found = parse_accounts(rows[account], codes)
    is_masked = pl.col("account").str.contains("*", literal=True)
    unknown = pl.when(codes.is_null(), pl.col("account").is_not_null()).then(rows[bank]).str.slice(0, 40)
    first = pl.when(unknown.is_first_distinct()).then(unknown)
    return found.select(
        pl.when(~is_masked).then("account"),
        "fault",
        masked=pl.when(is_masked).then(rows[account]),
        notice=pl.format(
            "the bank '{}' is not known, so its accounts are kept with no bank; write its code", first
        ),
    )


def noted(*notices: pl.Expr | pl.Series) -> pl.Expr:
    """`notice`, with these added."""
    joined = pl.concat_str("notice", *notices, separator="; ", ignore_nulls=True)
    return pl.when(joined != "").then(joined).alias("notice")


def oldest_first(rows: pl.DataFrame) -> pl.DataFrame:
    """Rows of one time keep the file's order, reversed if the file is newest first."""
    steps = rows["at"].cast(pl.Int64).diff().sign().sum()
    return (rows.reverse() if steps < 0 else rows).sort("at", maintain_order=True)


def _written_time(table: Table, rows: pl.DataFrame) -> pl.Series:
    """Joins a column of days to a column of times of day."""
    columns = [column for column in ("at", "date", "time") if column in table.places]
    if len(columns) == 1:
        return rows[columns[0]]
    day = pl.coalesce("date", "at").str.replace(r"[ T]00:00:00(?:\.0+)?$", "")
    clock = pl.coalesce("time", pl.when(pl.col("date").is_not_null()).then("at")).str.replace(
        r"^(\d+)\.0$", "$1"
    )
    # A spreadsheet drops the zero of 091500, and keeps a time of day as a part of the day.
    figures = pl.when(clock.str.contains(r"^\d{1,6}$")).then(clock)
    padded = figures.str.zfill(pl.when(figures.str.len_bytes().max() > 4).then(6).otherwise(4))
    part = pl.when(clock.str.contains(r"^0\.\d+$")).then(clock).cast(pl.Float64)
    of_day = ((part * DAY).round().cast(pl.Int64) % DAY * 10**9).cast(pl.Time).cast(pl.String)
    whole = r"^\d{4}\D.*\d ?[:시]"
    first = pl.coalesce("at", "date")
    return rows.select(
        pl.when(first.str.contains(whole), ~first.str.contains("[ T]00:00:00") | clock.is_null())
        .then(first)
        .when(clock.str.contains(whole) | day.is_null())
        .then(clock)
        .otherwise(pl.concat_str(day, pl.coalesce(padded, of_day, clock), separator=" ", ignore_nulls=True))
    ).to_series()


def _unit(name: str, title: Sequence[Sequence[str]]) -> str:
    """만, from `금액(만원)` or from a title's `(단위: 만원)`."""
    if own := re.search(UNIT, normalize("NFKC", name).lower()):
        return own["unit"] or ""
    above = re.search(r"단위\W*(천|만|백만|억) ?원", normalize("NFKC", " ".join(map(" ".join, title))))
    return above[1] if above else ""


def _cut_at_a_comma(table: Table, place: int) -> pl.Expr:
    """1,500,000 with no quotes round it may push nothing but empty cells past the header."""
    cells = pl.col("cells")
    if not (table.rows["cells"].list.len() > len(table.header)).any():
        return pl.lit(None, pl.String)
    first, second = (cells.list.get(place + step, null_on_oob=True) for step in (0, 1))
    cut = first.str.contains(r"^-?[1-9]\d{0,2}$") & second.str.contains(r"^\d{3}원?$")
    return ragged(cut & (cells.list.len() > len(table.header)), table.header)


def unless_positive() -> pl.Expr:
    """The fault of a row whose ends already say which way its money went."""
    amount = pl.col("amount")
    return (
        pl.when(amount.is_null())
        .then(pl.lit("the row has no amount"))
        .otherwise(pl.format("the amount {} is not above zero", pl.when(amount <= 0).then(amount)))
    )
