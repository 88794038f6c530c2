"""Runs of figures, typed (`1234`) or spoken (`일이삼사`, `천이백삼십사`), and what joins them."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from ingest.squeezed import Squeezed

_NATIVE = ["하나", "둘", "셋", "넷", "다섯", "여섯", "일곱", "여덟", "아홉", "제로"]
SPOKEN = dict(zip([*_NATIVE, *"빵공영일이삼사오육륙칠팔구"], "1234567890" + "0001234566789", strict=True))
UNITS = {"천": 1000, "백": 100, "십": 10}
DASHES = r"\-‐‑‒–—―−ㅡᅳ"

# These patterns are also read by Polars, which has no look-around.
FIGURE = f"(?:{'|'.join(_NATIVE)}|[0-9빵공영일이삼사오육륙칠팔구천백십])"
_LINK = "에|의|다시|하이픈|[대데]시|빼기|국에?"
_NOD = (
    "[네예넵응음어아요고]|번에?|그리고|하고|그?다음[에은]?|마지막[은에]?|잠[시깐]만|계속|말씀하세요"
    "|적[었으][셨]?(?:어요|나요|습니다|죠)|맞[아나]요|맞습니다|맞고요|[뒷끝]자리[는가]|뒤[에는]|가운데[는가]"
    "|뭐냐|뭐더라|보자|저기|이제|그니까|그러니까|그"
)
_REDO = "가?아니[요다고라야]?|말고|죄송(?:합니다|해요)"
JOINT = f"(?:[{DASHES}.,/_?!~·()]|{_REDO}|{_NOD}|{_LINK})"

_FIGURE = re.compile(FIGURE)
_JOINT = re.compile(rf"(?:{JOINT}{{1,12}}?|만(?=[일이삼사오육칠팔구]?[천백십]))(?={FIGURE})")
_START = re.compile(rf"{FIGURE}(?={JOINT}{{0,12}}{FIGURE}{JOINT}{{0,12}}{FIGURE})")
_ONE = "[일이삼사오육칠팔구]"
_COUNTED = re.compile(rf"(?={_ONE}?[천백십])(?:{_ONE}?천)?(?:{_ONE}?백)?(?:{_ONE}?십)?({_ONE}(?!곱))?")
_THOUSANDS = re.compile(r",(?:000(?!\d)|(?:\d{3},)*\d{3}[원만])")
_DAY = re.compile(
    rf"(?<=\d)일(?:(?!곱|{FIGURE})|(?=오[전후]|이[내후전]|\d\d?일(?!곱|{FIGURE})))|(?:(?<=월\d)|(?<=월\d\d))일"
)
_IS_REDO, _IS_LINK = re.compile(_REDO), re.compile(f",?(?:{_LINK}),?")
_WHOLE = 10  # a slip in fewer digits than these is mended in mid-number


class Cut(IntEnum):
    """What stands before a figure, from the tightest to the loosest."""

    NONE = 0
    DASH = 1
    DOT = 2
    GAP = 3
    LINK = 4
    COMMA = 5
    PAUSE = 6
    REDO = 7


_NONE, _GAP = Cut.NONE, Cut.GAP  # which Python 3.11 is slow to look up


class Figure(NamedTuple):
    start: int
    end: int
    digits: str
    cut: Cut


def find_runs(said: Squeezed, spans: Sequence[range] = ()) -> Iterator[list[Figure]]:
    """With `spans`, in order, only the runs that have their first three figures in one."""
    place = 0
    for span in spans or [range(len(said.text))]:
        while found := _START.search(said.text, max(place, span.start), span.stop):
            run = run_at(said, found.start())
            if run:
                yield run
            place = run[-1].end if run else found.end()


def run_at(said: Squeezed, place: int, loosest: Cut = Cut.REDO, dots: bool = True) -> list[Figure]:
    """Empty if no figure stands there."""
    run: list[Figure] = []
    text, gaps, cut, length = said.text, said.gaps, _NONE, 0
    while figure := figure_at(said, place, cut):
        run.append(figure)
        length += len(figure.digits)
        place = figure.end
        if text.startswith("일", place) and not gaps[place] and _DAY.match(text, place):
            break
        filler = gaps[place] and text.startswith("이제", place) and not gaps[place + 1]
        if _FIGURE.match(text, place) and not filler:
            cut = _GAP if gaps[place] else _NONE
        elif (joint := _JOINT.match(text, place)) and (
            "에요" not in joint[0] or _goes_on(said, joint, length)
        ):
            cut, place = _cut(said, joint), joint.end()
            if (not dots and cut is Cut.DOT) or (length >= _WHOLE and cut is Cut.REDO):
                break
        else:
            break
        if cut > loosest:
            break
    return run


def _goes_on(said: Squeezed, joint: re.Match[str], length: int) -> bool:
    """`에요` ends a number, unless it is still too short and a typed group follows."""
    return length < _WHOLE and said.text[joint.end() : joint.end() + 2].isdigit()


def figure_at(said: Squeezed, start: int, cut: Cut) -> Figure | None:
    text, gaps = said.text, said.gaps
    if "0" <= (digit := text[start : start + 1]) <= "9":
        return Figure(start, start + 1, digit, cut)
    if text.startswith(("하나은행", "하나카드"), start):
        return None
    if counted := _COUNTED.match(text, start):
        end = counted.end()
        # In `천이백삼십 사천오백`, only the gap says which group has the 사.
        if counted[1] and gaps[end - 1] and not gaps[end] and text[end : end + 1] != "이":
            end -= bool(_FIGURE.match(text, end)) or (not gaps[end - 2] and end - start > 2)
        for place in range(start + 1, end):
            if gaps[place] and _stands_apart(said, start, place):
                end = place
                break
        digits = str(_count(text[start:end]))
        return Figure(start, end, digits.zfill(4) if text[start - 1 : start] == "만" and cut else digits, cut)
    if found := _FIGURE.match(text, start):
        return Figure(start, found.end(), SPOKEN.get(found[0], found[0]), cut)
    return None


def without_copula(figure: Figure) -> Figure | None:
    """칠십 for 칠십이, whose 이 may begin `이고요`."""
    if len(figure.digits) > 1 and figure.digits[-1] == "2":
        return figure._replace(end=figure.end - 1, digits=figure.digits[:-1] + "0")
    return None


def _stands_apart(said: Squeezed, start: int, gap: int) -> bool:
    """`팔 백십` is two groups, and `팔 백 십` is one."""
    return gap == start + 1 and said.text[start] not in UNITS and not said.gaps[gap + 1]


def _count(words: str) -> int:
    parts = re.findall(f"({_ONE}?)([천백십]?)", words)
    return sum(int(SPOKEN.get(one, 1)) * UNITS.get(unit, 1) for one, unit in parts if one or unit)


def _cut(said: Squeezed, joint: re.Match[str]) -> Cut:
    words = joint[0]
    if not words.strip(DASHES + "()_만") or _THOUSANDS.match(said.text, joint.start()):
        return Cut.DASH
    if words in ".·" and not said.gaps[joint.end()]:
        return Cut.DOT
    if _IS_REDO.search(words):
        return Cut.REDO
    if _IS_LINK.fullmatch(words):
        return Cut.LINK
    return Cut.COMMA if words in ",/" else Cut.PAUSE
