"""Runs of digits in a text with no white space, typed (`1234`) or spoken (`일이삼사`)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ingest.speakers import any_of

_SINO = dict(zip("공영일이삼사오육륙칠팔구", "001234566789", strict=True))
_NATIVE = dict(
    zip(["하나", "둘", "셋", "넷", "다섯", "여섯", "일곱", "여덟", "아홉"], "123456789", strict=True)
)
_SPOKEN = _NATIVE | _SINO
# For Polars to find, in text with its white space, wherever `find_numbers` could.
ANY_DIGIT = rf"(?:{any_of([*_SPOKEN, *'0123456789'])}(?:[\s\-–.,/에의]|다\s?시)*)"

_DIGIT = re.compile("|".join([*_NATIVE, f"[0-9{''.join(_SINO)}]"]))
_RUN = re.compile(rf"(?:{_DIGIT.pattern})(?:(?:[-–.,/에의]|,?다시,?)?(?:{_DIGIT.pattern})){{2,}}+")
# A digit syllable at the edge of a run may belong to the word beside it: `감사 일이삼사 이고요`.
_WORD_BEFORE = re.compile("감사|검사|수사|회사|내일|같이|없이|많이|친구|시오|[하이]구|[가-힣][이일]")
_WORD_AFTER = re.compile(
    "이[가-힣]|사[실용건기람장무고]|일[단치반부]|오[늘전후류케]|구[요매체]|공[인공유문]|영[업수]|하나[은카]"
)
_USUAL_LENGTHS = {4, 6, 8, 13, 16}
# `이 사이 일이` and `삼사일 이내` are words, unless they are said as an answer.
_EVERYDAY = re.compile("(?:하나|둘|[공영일이사오구,.에]|다시)+|[일이삼사오육칠팔,]{1,3}일(?:이|사이|에)+.?")
_ANSWERED = re.compile("$|[^가-힣]|이?(?:요|에요|예요|고요|구요|라고)|입니|맞|번")


@dataclass(frozen=True)
class Number:
    start: int
    end: int
    written: str
    digits: str
    places: list[int]  # of every character that spells a digit

    @property
    def groups(self) -> list[int]:
        """The lengths of the parts between its dashes."""
        return [len(_DIGIT.findall(part)) for part in re.split("[-–]|다시", self.written)]

    @property
    def said_once(self) -> str:
        """Its digits, less the second half where that is the listener reading them back."""
        half = self.digits[: len(self.digits) // 2]
        return half if len(half) in (6, 7, 13, 16) and self.digits == half * 2 else self.digits


def find_numbers(text: str) -> Iterator[Number]:
    """Digits may be joined by a dash, a comma, `다시` or `에`. Runs of one or two are passed over."""
    for run in _RUN.finditer(text):
        digits = _without_neighbours(text, list(_DIGIT.finditer(text, *run.span())))
        start, end = digits[0].start(), digits[-1].end()
        if len(digits) < 6 and _EVERYDAY.fullmatch(text, start, end) and not _ANSWERED.match(text, end):
            continue
        value = "".join(_SPOKEN.get(digit[0], digit[0]) for digit in digits)
        places = [place for digit in digits for place in range(*digit.span())]
        yield Number(start, end, text[start:end], value, places)


def _without_neighbours(text: str, digits: list[re.Match[str]]) -> list[re.Match[str]]:
    typed = [index for index, digit in enumerate(digits) if digit[0].isascii()]
    if typed:
        # Beside typed digits, one or two digit syllables are a word's: `1234이구요`.
        first = typed[0] if typed[0] <= 2 else 0
        last = typed[-1] + 1 if len(digits) - typed[-1] <= 3 else len(digits)
        return digits[first:last]
    fronts = [1, 0] if digits[0].start() and _WORD_BEFORE.match(text, digits[0].start() - 1) else [0]
    backs = [back for back in (1, 2) if _WORD_AFTER.match(text, digits[-back].start())]
    if text.startswith("이구요", digits[-2].start()):
        backs.reverse()
    elif 2 in backs and len(digits) in _USUAL_LENGTHS:
        backs.remove(2)
    for back in [*backs, 0]:
        for front in fronts:
            if len(digits) - front - back in _USUAL_LENGTHS:
                return digits[front : len(digits) - back]
    return digits
