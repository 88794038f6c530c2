"""The times that transcribers write beside turns, told from the times that people say."""

import re
from collections.abc import Sequence

STAMP = "\x01"  # free to use, since normalised text holds no control characters
MILLISECONDS_FROM = 200  # turns that last this long, in whole numbers, are not timed in seconds
_LATEST_START = 300  # seconds; a transcript that starts at `14:05` may be timed by the clock on the wall

_CLOCK = r"\d\n?\d?\s?:\s?[0-5]\s?\d(?:\s?:\s?[0-5]\s?\d)?(?:[.,]\d{1,3})?"
_SPAN = rf"{_CLOCK}(?:\s?(?:-->|[-~])\s?{_CLOCK})?"
_TIME = re.compile(rf"[\[(【<]\s?(?:오\s?[전후]\s?)?{_SPAN}\s?[\])】>]|(?<![\d:]){_SPAN}(?!\d)")
# What the readers of timed formats write. In their transcripts, any other time was spoken.
_EXACT = re.compile(r"\[\d\d:\d\d:\d\d\.\d{3}\]")
_FIELDS = re.compile(r"(?:(\d+):)?(\d+):(\d+)(?:[.,](\d+))?")
_SURELY_WRITTEN = re.compile(r"\D|0\s?0?\s?:|.*:.*:", re.DOTALL)
_BARE = re.compile(r"[\d\s:]+")
_PARTICLE = re.compile(r"(?:[경쯤]?에[는도]?|까지[는만]?|부터[는요]?|[경쯤]|이?요|입니다)(?![가-힣])")
_SURELY_SAID = re.compile(
    r"에|까지|부터|쯤|(?<!0\d:\d\d)(?:[가-힣]|\s(?:에는?|까지|부터|쯤에?|이요|입니다)\b)"
)


def mark_stamps(text: str) -> tuple[str, list[str]]:
    """Puts STAMP for each written time, and gives them as written.

    A bare `10:30` is one only in a call that has surer ones.
    """
    times = _EXACT if _EXACT.match(text) else _TIME
    unsaid = (time for time in times.finditer(text) if not _has_particle(time))
    if not any(time.start() == 0 or _SURELY_WRITTEN.match(time[0]) for time in unsaid):
        return text, []
    written = []

    def mark(time: re.Match[str]) -> str:
        if _has_particle(time) or (
            _SURELY_SAID.match(text, time.end()) and not _SURELY_WRITTEN.match(time[0])
        ):
            return time[0]
        written.append(time[0])
        return STAMP

    return times.sub(mark, text), written


def _has_particle(time: re.Match[str]) -> bool:
    """`08:13에` was said, however it is spelled. `00:13에` is a stamp before a hesitation."""
    bare = _BARE.fullmatch(time[0]) and not re.match(r"0\s?0?\s?:", time[0])
    return bool(bare and _PARTICLE.match(time.string, time.end()))


def offsets(written: Sequence[str]) -> list[float | None]:
    """One call's times as seconds into its recording. None for all, where they may be times of day."""
    fields = [_FIELDS.search("".join(time.split())) for time in written]
    seconds: list[float | None] = [
        int(found[1] or 0) * 3600 + int(found[2]) * 60 + float(f"{found[3]}.{found[4] or 0}")
        if found
        else None
        for found in fields
    ]
    if not fields or not (first := fields[0]):
        return seconds
    sure = first[4] or (first[1] and not int(first[1])) or (seconds[0] or 0) < _LATEST_START
    return seconds if sure and "오" not in written[0] else [None] * len(written)
