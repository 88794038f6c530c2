"""Dates and times as Korean users write them, turned into Korean time."""

import re
from datetime import datetime, timedelta, timezone
from unicodedata import normalize

from dateutil import parser

_KOREA = timezone(timedelta(hours=9))
_ZONES = {"KST": _KOREA, "JST": _KOREA}
_SERIAL = re.compile(r"[345]\d{4}(?:[.,]\d+)?")  # a spreadsheet's count of days
_UNIX = re.compile(r"1\d{9}(?:\d{3})?")
_WEEKDAY = re.compile(r"\([월화수목금토일](?:요일)?\)|[월화수목금토일]요일|(?<=\s)[월화수목금토일](?=\s|$)")
_KOREAN_CLOCK = re.compile(r"(\d+)\s*시\s*(?:(\d+)\s*분)?\s*(?:(\d+)\s*초)?")
_YEAR_FIRST = re.compile(
    r"(\d{4}|\d\d(?=\s*년))\s*[-./년]\s*(\d\d?)\s*[-./월]\s*(\d\d?)(?:\s*일|\.)?|(\d{4})(\d\d)(\d\d)_?"
)
_YEAR_LAST = re.compile(r"(\d\d?)[-./](\d\d?)[-./](\d{4})")
_MONTH_NAME = re.compile(
    r"(?=.*\b\d{4}\b)(?=.*(?<![\d:])\d\d?(?![\d:])).*(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)", re.I
)


def parse_time(written: str) -> datetime:
    """Raises ValueError with the cause, and never guesses between two dates."""
    unreadable = ValueError(f"cannot read the time '{written[:40]}'; write it as 2026-03-14 14:05")
    if len(written) > 60:
        raise unreadable
    text = _WEEKDAY.sub(" ", normalize("NFKC", written)).strip()
    if _SERIAL.fullmatch(text):
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if _UNIX.fullmatch(text):
        return datetime.fromtimestamp(int(text[:10]), _KOREA).replace(tzinfo=None)
    if date := _YEAR_FIRST.match(text):
        year, month, day = filter(None, date.groups())
        text = f"{('20' + year)[-4:]}-{month:0>2}-{day:0>2} {_clock(text[date.end() :])}"
        if int(month) > 12:  # dateutil would take it for the day
            raise unreadable
    elif date := _YEAR_LAST.match(text):
        low, high = sorted(map(int, date.groups()[:2]))
        if low != high <= 12:
            raise ValueError(f"the date '{written}' could be day first or month first; write the year first")
        text = f"{date[3]}-{low:02}-{high:02} {_clock(text[date.end() :])}"
    elif not _MONTH_NAME.match(text):
        raise unreadable
    try:
        # dateutil reads GMT+9 as POSIX does, nine hours behind.
        at = parser.parse(re.sub(r"(?:GMT|UTC)\s*(?=[+-])", "", text), tzinfos=_zone)
        return at.astimezone(_KOREA).replace(tzinfo=None) if at.tzinfo else at
    except (ValueError, OverflowError):
        raise unreadable from None


def _clock(text: str) -> str:
    text = _KOREAN_CLOCK.sub(
        lambda clock: ":".join(part or "00" for part in clock.groups()), text.lstrip("T, ")
    )
    text = re.sub(r"^(\d\d)(\d\d)(\d\d)?\b", lambda clock: ":".join(filter(None, clock.groups())), text)
    return re.sub(r"(오전|오후|AM|PM)\s*([\d:]+)", r"\2 \1", text).replace("오전", "AM").replace("오후", "PM")


def _zone(name: str | None, offset: int | None) -> timezone | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name and name not in _ZONES:
        raise ValueError(name)
    return _ZONES.get(name or "")
