"""Dates and times as Korean users write them, turned into Korean time.

A column has a million times but few shapes, such as `0000.00.00 오후 0:00`. The grammar finds the fields
in each shape once, and Polars cuts them out of every row.
"""

import re
from datetime import datetime

import polars as pl

from ingest.readers.sheet import normalized

SECOND, MINUTE, DAY = 1, 60, 86_400
_KOREA = 9 * 60  # minutes ahead of UTC
_LONGEST = 60
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAMED = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]*\.?"
_WEEKDAY = r"(?:\(?(?:[월화수목금토일](?:요일)?|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)\)?,? ?)?"
_CLOCK = (
    r"(?P<half>오전|오후|새벽|아침|저녁|am|pm)? ?(?P<hour>00?)"
    r"(?:(?: ?[:시.] ?|(?<=00))(?P<minute>00?)(?:(?: ?[:분.] ?|(?<=0000))(?P<second>00?)"
    r"(?:[.,](?P<fraction>0{1,6})0*| ?초)?| ?분)?| ?시|(?= ?[ap]\.?m))"
    r"(?: ?(?:경|쯤))?(?: ?(?P<half_after>오전|오후|[ap]\.?m\.?))?"
    r" ?(?:\(?[kj]st\)?|(?P<utc>z|utc|gmt)? ?(?:(?P<sign>[+-])(?P<zone_hour>00?)(?::?(?P<zone_minute>00))?)?)"
)
_DATES = [
    r"(?P<year>0000|00(?= ?년)) ?[-./년] ?(?P<month>00?) ?[-./월] ?(?P<day>00?)(?!0)(?: ?일|\.)?",
    r"(?P<year>0000)(?P<month>00)(?P<day>00)(?:\.0(?!0))?",
    r"(?P<one>00?)[-./](?P<other>00?)[-./](?P<year>0000)(?!0)",
    rf"(?P<day>00?)[- ]{_NAMED}[-, ]+(?P<year>0000)(?!0)",
    rf"{_NAMED} (?P<day>00?)(?:st|nd|rd|th)?,? (?P<year>0000)(?!0)",
    r"(?P<serial>0{5}(?:[.,]0+)?)(?!0)",  # a spreadsheet's count of days
]
_FORMS = [
    re.compile(r"(?P<unix>0{10})(?:000|\.0+)?"),
    *(re.compile(rf"{_WEEKDAY}{date} ?{_WEEKDAY}(?:[t_,/-]? ?{_CLOCK})?") for date in _DATES),
]
_FIELDS = ["year", "month", "day", "one", "other", "hour", "minute", "second", "fraction"]
_FIELDS += ["zone_hour", "zone_minute", "serial", "unix"]
_AFTERNOON = ("오후", "저녁", "p")


def parse_time(written: str) -> datetime:
    """Raises ValueError with the cause, and never guesses between two dates."""
    at, _, fault = parse_times(pl.Series([written])).row(0)
    if fault:
        raise ValueError(fault)
    return at


def parse_times(written: pl.Series) -> pl.DataFrame:
    """DataFrame[at, precision, fault]. `precision` is that of the spelling, in seconds."""
    text = normalized(written, "NFKC").str.strip_chars(" \t\r\n'=\"")
    rows = pl.DataFrame(
        {"written": written, "text": text, "shape": text.str.replace_many(list("123456789"), ["0"])}
    )
    shapes = _shapes(rows["shape"].drop_nulls().unique())
    rows = rows.join(shapes, on="shape", how="left", maintain_order="left").with_columns(
        _field(name) if f"{name}_start" in shapes else pl.lit(None, pl.Int32).alias(name) for name in _FIELDS
    )
    one, other = pl.col("one"), pl.col("other")
    day_first, month_first = rows.select(a=(one > 12).any(), b=(other > 12).any()).row(0)
    # Another row of the column may settle which comes first.
    swapped = (one > 12) | ((other <= 12) & day_first)
    two_ways = (one != other) & (one <= 12) & (other <= 12) & (day_first == month_first)
    rows = rows.with_columns(
        month=pl.coalesce("month", "named_month", pl.when(swapped).then(other).otherwise(one)),
        day=pl.coalesce("day", pl.when(swapped).then(one).otherwise(other)),
    )
    rows = rows.select("written", "precision", at=_moment(), two_ways=two_ways.fill_null(False))
    shown = pl.when(pl.col("at").is_null() | pl.col("two_ways")).then(pl.col("written").str.slice(0, 40))
    fault = (
        pl.when("two_ways")
        .then(pl.format("the date '{}' could be day first or month first; write the year first", shown))
        .otherwise(pl.format("cannot read the time '{}'; write it as 2026-03-14 14:05", shown))
    )
    return rows.select(pl.when(~pl.col("two_ways")).then("at"), "precision", fault=fault)


def _shapes(shapes: pl.Series) -> pl.DataFrame:
    """Where each field starts in each shape that is a time, how long it is, and what the words say."""
    found = []
    for shape in shapes.filter(
        (shapes.str.len_chars() <= _LONGEST) & shapes.str.contains("00", literal=True)
    ):
        squeezed = re.sub(r"\s+", " ", shape.lower())
        places = [part.start() for part in re.finditer(r"\s+|\S", shape)]
        if not (match := next(filter(None, (form.fullmatch(squeezed) for form in _FORMS)), None)):
            continue
        parts = {name: part for name, part in match.groupdict().items() if part}
        half = parts.get("half") or parts.get("half_after")
        exact = parts.keys() & {"second", "unix"} or len(parts.get("serial", "")) > 5
        found.append(
            {
                "shape": shape,
                "precision": SECOND if exact else MINUTE if "hour" in parts else DAY,
                "named_month": _MONTHS.index(parts["name"]) + 1 if "name" in parts else None,
                "half": None if half is None else 12 * half.startswith(_AFTERNOON),
                "zone": {"+": 1, "-": -1}.get(parts.get("sign", ""), 0 if "utc" in parts else None),
            }
            | {f"{name}_start": places[match.start(name)] for name in _FIELDS if name in parts}
            | {f"{name}_length": len(parts[name]) for name in _FIELDS if name in parts}
        )
    small = [
        "named_month",
        "half",
        "zone",
        *{key for shape in found for key in shape if key.endswith(("_start", "_length"))},
    ]
    return pl.DataFrame(found, {"shape": pl.String, "precision": pl.Int32} | dict.fromkeys(small, pl.Int8))


def _field(name: str) -> pl.Expr:
    text = pl.col("text").str.slice(pl.col(f"{name}_start"), pl.col(f"{name}_length"))
    if name == "serial":
        return text.str.replace(",", ".", literal=True).cast(pl.Float64).alias(name)
    if name == "fraction":
        text = text.str.pad_end(6, "0")
    return text.cast(pl.Int64 if name == "unix" else pl.Int32).alias(name)


def _moment() -> pl.Expr:
    """Null where the fields make no time."""
    month, day, half, serial, unix = map(pl.col, ["month", "day", "half", "serial", "unix"])
    hour, minute, second, fraction, zone_hour, zone_minute = (
        pl.col(name).fill_null(0)
        for name in ["hour", "minute", "second", "fraction", "zone_hour", "zone_minute"]
    )
    year = pl.when(pl.col("year") < 100).then(pl.col("year") + 2000).otherwise("year")
    date = pl.date(year, month.clip(1, 12), 1).cast(pl.Int32) + day - 1
    real = (date.cast(pl.Date).dt.day() == day) & month.is_between(1, 12) & year.is_between(1970, 2199)
    seconds = pl.coalesce(
        pl.when(real).then(date.cast(pl.Int64) * DAY),
        pl.when(serial.is_between(30_000, 60_000)).then(((serial - 25_569) * DAY).round().cast(pl.Int64)),
        pl.when(unix.is_between(10**9, 2 * 10**9)).then(unix + _KOREA * 60),
    )
    hour = pl.when(half.is_null() | (hour > 12)).then(hour).otherwise(hour % 12 + half)
    clock = hour * 3600 + minute * 60 + second
    ahead = (_KOREA - pl.col("zone") * (zone_hour * 60 + zone_minute)).fill_null(0)
    at = ((seconds + clock + ahead * 60) * 10**6 + fraction).cast(pl.Datetime("us"))
    return pl.when(clock <= DAY, minute < 60, second < 60, zone_hour < 15).then(at)
