"""The numbers and the time, as phones and exchanges put them in a recording's name."""

import re
import unicodedata
from datetime import datetime
from typing import NamedTuple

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
_WHOSE = re.compile("(?P<callee>피해자|신고[인자]|수신|착신)|(?P<caller>발신|사기범|피의자|용의자)")


class Named(NamedTuple):
    caller: str | None
    callee: str | None
    at: datetime | None


def numbers_in_name(stem: str) -> Named:
    """A number is the caller's, unless a word says otherwise or it is the second of two beside a time."""
    name, at = _without_time(unicodedata.normalize("NFKC", stem))
    if at and (short := _SHORT_CODE.fullmatch(name)):
        return Named(short[1], None, at)
    whose = _whose(name)
    unsaid = [phone for phone, party in whose.items() if not party]
    vacant = [party for party in ("caller", "callee") if party not in whose.values()]
    if len(unsaid) <= len(vacant) and (at or len(unsaid) < 2):
        whose.update(zip(unsaid, vacant, strict=False))
    callers, callees = ([phone for phone in whose if whose[phone] == each] for each in ("caller", "callee"))
    return Named(callers[0] if len(callers) == 1 else None, callees[0] if len(callees) == 1 else None, at)


def _whose(name: str) -> dict[str, str | None]:
    """Each phone, in order, with the party that the last word before it names."""
    whose: dict[str, str | None] = {}
    done = 0
    for written in _WRITTEN.finditer(name):
        phone = normalise_phone(written[0])
        if phone and (written[0][0] == "+" or is_phone(re.sub(r"\D", "", written[0]))):
            words = list(_WHOSE.finditer(name, done, written.start()))
            whose[phone] = whose.get(phone) or (words[-1].lastgroup if words else None)
            done = written.end()
    return whose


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
