"""Case numbers: a year, a word for the kind of case, and a serial number, each typed or spoken."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ingest.details.speech import Detail, Spans
from ingest.details.words import PHRASES, one_of
from ingest.digits.doubts import plain_figures
from ingest.digits.runs import SPOKEN, Cut, run_at
from ingest.squeezed import Squeezed
from records.amount import spelled_amount
from records.links import Mention

_CASE = PHRASES["case"]
ANCHORS = {"case": [*_CASE["cues"], *_CASE["marks"]]}
_REACH = 30  # characters from an anchor back to the year
_FULL, _DOUBTFUL = 0.9, 0.7  # doubtful: only three digits, or other words where the mark should be
_TEXTBOOK = 0.3  # any crew might make up such a serial number
_NOT_AFTER = (*_CASE["units"], *"*XxOo○")  # a mask hides the rest of the number

_DIGITS = "일이삼사오육칠팔구"
_DIGIT = f"[1-9{_DIGITS}]"
_YEAR = re.compile(
    rf"20[0-3]\d|이[공영][공영일이삼][공영{_DIGITS}]|[이2]천(?:[이삼]?십{_DIGIT}?|[12]\d|{_DIGIT})"
)
_COUNTED = re.compile(rf"(?:{_DIGIT}?[만천백십]){{1,4}}+(?:\d{{1,3}}|이(?=호|번|안건)|(?!이){_DIGIT})?")
_TYPED = re.compile(r"\d++(?:-\d++)*+")
_MARK, _CUE = re.compile(one_of(_CASE["marks"])), re.compile(one_of(_CASE["cues"]))
_PAUSES = re.compile(f"{one_of(_CASE['fillers'] + _CASE['marks'])}{{0,12}}")
_MISHEARD = 12  # characters that may stand for the mark


def find_cases(text: str, spans: Spans) -> Iterator[Detail]:
    years = {
        year.start(): year
        for begin, end in spans["case"]
        for year in _YEAR.finditer(text, max(0, begin - _REACH), end + _REACH)
    }
    for start in sorted(years):
        # The end of a window may have cut a spoken year short.
        year = _YEAR.match(text, start)
        if year and (case := _case(text, year)):
            yield case


def _case(text: str, year: re.Match[str]) -> Detail | None:
    pauses = _PAUSES.match(text, year.end())
    plain = pauses.end() if pauses else year.end()
    cued = _CUE.search(text, max(0, year.start() - _REACH // 2), year.end() + _REACH)
    for start in range(plain, plain + (_MISHEARD if cued else 0) + 1):
        mark = _MARK.search(text, year.end(), start)
        if not mark and (not cued or _in_longer_number(text, year, start)):
            return None
        serial, end = _serial(text, start)
        if serial == _value(year[0]) or (serial and text.startswith(_NOT_AFTER, end)):
            return None
        if serial:
            value = f"{_value(year[0])}{mark[0] if mark else '-'}{serial}"
            key = f"{_value(year[0])}-{int(serial)}" if len(set(serial)) > 1 else None
            sure = len(serial) > 3 and (mark or start == plain)
            weight = _TEXTBOOK if _is_textbook(serial) else _FULL if sure else _DOUBTFUL
            return Detail(Mention.CASE, value, key, weight if key else 0.0, year.start(), end)
        if text[start : start + 1].isdigit():
            return None
    return None


def _in_longer_number(text: str, year: re.Match[str], start: int) -> bool:
    """Or beside another year. Without a mark, nothing else tells a case number from a phone's."""
    return (
        text[max(0, year.start() - 2) : year.start()].rstrip("-")[-1:].isdigit()
        or _YEAR.match(text, start) is not None
    )


def _serial(text: str, start: int) -> tuple[str, int]:
    """Three to six digits that begin here, and their end. Empty where there are none."""
    said = Squeezed.unspaced(text[start : start + 24].partition(".")[0])
    if (counted := _COUNTED.match(text, start)) and len(counted[0]) > 1:
        digits, end = _value(counted[0]), counted.end()
    elif typed := _TYPED.match(text, start):
        digits, end = typed[0].replace("-", ""), typed.end()
    elif _TYPED.match(text, start + 1):  # what seems a digit ends a misheard mark: `주사 7746`
        return "", start
    elif spoken := plain_figures(said, run) if (run := run_at(said, 0, Cut.COMMA)) else ():
        digits, end = "".join(figure.digits for figure in spoken), start + spoken[-1].end
    else:
        return "", start
    half = digits[: len(digits) // 2]
    digits = half if len(half) > 3 and digits == half * 2 else digits
    return (digits if 3 <= len(digits) <= 6 else ""), end


def _value(written: str) -> str:
    """The digits of `2026`, `이공이육` or `이천이십육`."""
    typed = "".join(SPOKEN.get(figure, figure) for figure in written)
    try:
        return typed if typed.isdigit() else str(spelled_amount(written, ""))
    except ValueError:  # units out of order
        return ""


def _is_textbook(serial: str) -> bool:
    """A run such as 1234, 9876 or 2468, a repeat such as 1212 or 1122, or a round number."""
    digits = serial.lstrip("0")
    steps = {(int(after) - int(before)) % 10 for before, after in pairwise(digits)}
    patterned = re.fullmatch(r"(\d\d)\1+|(?:(\d)\2)+|\d0+", digits)
    return bool(patterned) or (len(digits) > 2 and steps in ({1}, {9}, {2})) or len(digits) == 1
