from datetime import datetime

import pytest

from ingest.readers.times import parse_time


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
