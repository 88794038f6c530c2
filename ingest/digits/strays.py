"""Digits that nothing accounts for, soon after a word for a code: hidden, since a leak is worse."""

import re
from collections.abc import Iterator

from ingest.digits import forms
from ingest.digits.corrections import Number
from ingest.digits.cues import ANY_SECRET, REACH, Sort, cues_before, is_labelled
from ingest.digits.doubts import plain_figures
from ingest.digits.lists import is_dialled
from ingest.digits.runs import Cut, Figure
from ingest.digits.sorting import ANSWERED, is_said_as_digits
from ingest.squeezed import Squeezed

_COUNT = "(?:자리|자릿수|글자)"
# The words, how many digits they may announce, and from how many characters away.
_HINTS = [
    (
        "비밀번호|비번|암호|패스워드|핀번호|(?:인증|보안|일회용)(?:번호|문자|숫자|카드)|오티피|(?i:otp|password)",
        range(4, 9),
        REACH * 3 // 4,
    ),
    (f"코드|비밀(?:숫자|키)|[네4여덟8]{_COUNT}|숫자(?:네|여덟)개|도어[락록]|잠금", range(4, 9), REACH // 2),
    (f"인증|승인|숫자|문자|메[시세]지|여섯(?:개|{_COUNT})", {6}, REACH // 2),
    (f"[뒷뒤끝]{_COUNT}|(?:일곱|7){_COUNT}", {7}, REACH // 2),
    (f"(?:뒷면|뒤[에쪽]?|서명란)[가-힣]{{0,8}}[세3](?:개|{_COUNT})", {3}, REACH // 2),
]
ANY_HINT = "|".join([ANY_SECRET.removeprefix("(?i)"), *(words for words, _, _ in _HINTS)])
_PATTERNS = [(re.compile(words), lengths, reach) for words, lengths, reach in _HINTS]
_LONGEST_HINT = 14
_ADDRESS_OR_DAY = re.compile(r"[A-Za-z@/]|\.[A-Za-z]|[점쩜닷]|[동호](?![가-힣])|번지|일(?![거걸텐겁])")


def stray_secrets(said: Squeezed, runs: list[list[Figure]], numbers: list[Number]) -> Iterator[Number]:
    """`numbers` are those that were read from the runs."""
    known = [each for each in numbers if each.sort is not Sort.OTHER or len(each.digits) > 8]
    taken = {figure.start for each in known for figure in each.figures}
    # A part of an account or a phone may be said again on its own.
    kept = " ".join(each.digits for each in known if each.sort is not Sort.SECRET)
    for run in runs:
        if not taken.isdisjoint(figure.start for figure in run):
            continue
        figures = _surely_digits(said, run)
        digits = "".join(figure.digits for figure in figures)
        if (
            _is_hinted(said.text, run[0].start, len(digits))
            and digits not in kept
            and _is_bare(said, figures, digits)
        ):
            yield Number(Sort.SECRET, digits, figures[0].start, figures[-1].end, figures, None, run[0].start)


def _is_hinted(text: str, start: int, length: int) -> bool:
    return any(
        start - word.end() <= reach
        for words, lengths, reach in _PATTERNS
        if length in lengths
        for word in words.finditer(text, max(0, start - reach - _LONGEST_HINT), start)
    )


def _surely_digits(said: Squeezed, run: list[Figure]) -> tuple[Figure, ...]:
    """Beside typed digits, a syllable may be a word's. Spoken ones must end as an answer does."""
    if typed := tuple(figure for figure in run if said.text[figure.start].isdigit()):
        return typed if len(run) - len(typed) < 3 else ()
    figures = plain_figures(said, run)
    spelled = figures and all(len(figure.digits) == 1 for figure in figures)
    return figures if spelled and ANSWERED.match(said.text, figures[-1].end) else ()


def _is_bare(said: Squeezed, figures: tuple[Figure, ...], digits: str) -> bool:
    """Neither words, nor an amount, a date, a phone, a part of an address or a labelled number."""
    text, start, end = said.text, figures[0].start, figures[-1].end
    return is_said_as_digits(text, figures, REACH // 8) and not (
        forms.MONEY_AFTER.match(text, end)
        or forms.UNIT_AFTER.match(text, end)
        or forms.CALLING_AFTER.match(text, end)
        or forms.is_measure(text, start, end, digits, [len(digits)])
        or is_dialled(text, digits, end)
        or any(figure.cut is Cut.DOT for figure in figures)
        or _ADDRESS_OR_DAY.match(text, end)
        or re.search("(?:[A-Za-z][-_.]?|[점쩜])$", said.before(start, 2))
        or is_labelled(start, list(cues_before(text, start)))
    )
