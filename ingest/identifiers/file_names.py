"""The other party's number and the time, as phones put them in a recording's name."""

import re
import unicodedata
from datetime import datetime

from records.phone import is_phone, normalise_phone

_DAY = r"(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)"
_CLOCK = r"(?P<hour>[0-2]\d)(?P<minute>[0-5]\d)(?P<second>[0-5]\d)"
_TIMES = [
    re.compile(rf"(?<!\d){pattern}(?!\d)", re.IGNORECASE)
    for pattern in (
        rf"(?P<year>20\d\d){_DAY}[-_ T]?{_CLOCK}(?:\d{{3}})?",  # T전화, 에이닷, LG
        rf"(?P<year>[1-9]\d){_DAY}[-_ ]{_CLOCK}",  # Samsung
        r"(?P<year>20\d\d)[-._년] ?(?P<month>\d\d?)[-._월] ?(?P<day>\d\d?)[.일]?(?:[-_ T,]|at)+"  # iPhone
        r"(?P<half>오[전후])? ?(?P<hour>\d\d?)(?:[-._:/]|시 ?)?(?P<minute>\d\d)분?"
        r"(?:[-._:/]?(?P<second>\d\d)|\s(?P<seconds>\d\d?)초)? ?(?P<after>[AP]M)?",
    )
]
_WRITTEN = re.compile(
    r"(?<![\dA-OQ-Za-oq-z])(?:\+\d[\d -]{6,16}\d|"
    r"\d{2,4}[-. ]\d{3,4}[-. ]\d{4}|\d{4}-\d{4}|\d{8,14})(?![\dA-Za-z])"
)
_SHORT_CODE = re.compile(r"(?:통화|통화 ?녹음|call|call recording)[ _](1\d{2,3})[ _]+", re.IGNORECASE)


def numbers_in_name(stem: str) -> tuple[str | None, datetime | None]:
    """The name does not say who rang whom. A name with two different numbers gives neither."""
    name, at = _without_time(unicodedata.normalize("NFKC", stem))
    if at and (short := _SHORT_CODE.fullmatch(name)):
        return short[1], at
    phones = {
        normalise_phone(written)
        for written in _WRITTEN.findall(name)
        if written[0] == "+" or is_phone(re.sub(r"\D", "", written))
    }
    return (phones.pop() if len(phones) == 1 else None), at


def _without_time(name: str) -> tuple[str, datetime | None]:
    for found in (found for pattern in _TIMES for found in pattern.finditer(name)):
        parts = found.groupdict()
        hour = int(parts["hour"])
        if half := parts.get("half") or parts.get("after"):
            hour = hour % 12 + 12 * (half.lower() in ("오후", "pm"))
        year, second = 2000 + int(parts["year"]) % 100, int(parts["second"] or parts.get("seconds") or 0)
        try:
            at = datetime(year, int(parts["month"]), int(parts["day"]), hour, int(parts["minute"]), second)
        except ValueError:
            continue
        return f"{name[: found.start()]}_{name[found.end() :]}", at
    return name, None
