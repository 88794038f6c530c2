from datetime import datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.readers.times import parse_time, parse_times


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-14 14:05",
        "2026.03.14 오후 2:05",
        "2026. 3. 14. (토) 오후 2:05:00",
        "2026년 3월 14일 토요일 오후 2시 5분",
        "26년 3월 14일 14시 05분",
        "2026/3/14 2:05 PM",
        "20260314140500",
        "2026-03-14T05:05:00Z",
        "2026-03-13T21:05:00-08:00",
        "2026-03-14 14:05 KST",
        "2026-03-14 14:05 GMT+9",
        "14/03/2026 14:05",
        "3/14/2026 14:05",
        "14 Mar 2026 14:05",
        "46095.586805556",
        "1773464700",
    ],
)
def test_one_moment_however_written(written):
    assert parse_time(written) == datetime(2026, 3, 14, 14, 5)


def test_midnight():
    assert parse_time("2026년 3월 14일") == parse_time("2026.03.14 오전 12:00") == datetime(2026, 3, 14)


def test_an_ambiguous_date_is_not_guessed():
    with pytest.raises(ValueError, match="day first or month first"):
        parse_time("03/04/2026")


@pytest.mark.parametrize(
    "written",
    ["26.03.14", "3월 14일", "Mar 2026", "2026-02-30", "2026-14-03", "2026-03-14 14:05 CST", "어제"],
)
def test_what_is_no_certain_time_is_refused(written):
    with pytest.raises(ValueError, match="cannot read the time"):
        parse_time(written)


def test_precision_is_that_of_the_spelling():
    times = parse_times(pl.Series(["2026-03-14", "2026.3.14 오후 2시", "20260314 140507", "46095", None]))
    assert times["precision"].to_list() == [86_400, 60, 1, 86_400, None]
    assert times["fault"].null_count() == 5


def test_another_row_settles_day_and_month():
    assert parse_times(pl.Series(["03/04/2026", "14/04/2026"]))["at"][0] == datetime(2026, 4, 3)
    assert parse_times(pl.Series(["03/04/2026", "04/14/2026"]))["at"][0] == datetime(2026, 3, 4)
    assert parse_times(pl.Series(["03/04/2026", "14/04/2026", "04/14/2026"]))["at"][0] is None


@given(st.lists(st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)), min_size=1, max_size=4))
def test_a_column_of_mixed_spellings(moments):
    forms = [
        "%Y-%m-%dT%H:%M:%S",
        "%Y%m%d%H%M%S",
        "%Y년 %m월 %d일  %p %I시 %M분 %S초",
        "%a, %d %b %Y %I:%M:%S %p",
    ]
    times = parse_times(pl.Series([moment.strftime(form) for moment in moments for form in forms]))
    assert times["at"].to_list() == [moment.replace(microsecond=0) for moment in moments for _ in forms]
