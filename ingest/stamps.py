"""The times that transcribers write beside turns, told from the times that people say."""

import re

STAMP = "\x01"  # free to use, since normalised text holds no control characters

_CLOCK = r"\d\n?\d?\s?:\s?[0-5]\s?\d(?:\s?:\s?[0-5]\s?\d)?(?:[.,]\d{1,3})?"
_SPAN = rf"{_CLOCK}(?:\s?(?:-->|[-~])\s?{_CLOCK})?"
_TIME = re.compile(rf"[\[(【<]\s?(?:오\s?[전후]\s?)?{_SPAN}\s?[\])】>]|(?<![\d:]){_SPAN}(?!\d)")
_SURELY_WRITTEN = re.compile(r"\D|0\s?0?\s?:|.*:.*:", re.DOTALL)
_SURELY_SAID = re.compile(
    r"에|까지|부터|쯤|(?<!0\d:\d\d)(?:[가-힣]|\s(?:에는?|까지|부터|쯤에?|이요|입니다)\b)"
)


def mark_stamps(text: str) -> str:
    """Puts STAMP for each written time. A bare `10:30` is one only in a call that has surer ones."""
    if not any(time.start() == 0 or _SURELY_WRITTEN.match(time[0]) for time in _TIME.finditer(text)):
        return text

    def mark(time: re.Match[str]) -> str:
        said = _SURELY_SAID.match(text, time.end()) and not _SURELY_WRITTEN.match(time[0])
        return time[0] if said else STAMP

    return _TIME.sub(mark, text)
