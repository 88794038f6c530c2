"""Numbers that a speaker takes back, or mends in part: `아니, …`, `끝자리가 칠 아니고 팔`."""

import re
from dataclasses import dataclass, replace

from rapidfuzz.distance import Hamming, Levenshtein

from ingest.digits import forms
from ingest.digits.cues import ANY_CUE, Heard, Sort
from ingest.digits.doubts import doubts
from ingest.digits.runs import FIGURE, Cut, Figure, run_at
from ingest.squeezed import Squeezed

_REACH = 45
_SORRY = re.compile("아니(?!면|시|세|에요)|아뇨|아닙|아냐|아차|말고|잘못|죄송|미안|정정|틀렸|헷갈|실수")
_ONLY_NO = re.compile("[이가요.,?!아어]*(?:아니[요다고라야]?|아뇨|말고)[요.,!아어]*")
_WITHDRAWN = re.compile("(?:[은는]|번호는|계좌는)?(?:잘못|틀린)")
_INSTEAD = re.compile("가?(?:아니[고라구]요?|아닙니다|아니에요|말고요?)[.,]?")
_PART = re.compile("(끝|뒷|뒤|마지막)|(가운데|중간)|(앞|처음|첫)")
_PART_NAMED = re.compile(
    f"(?:{_PART.pattern})(?:에|의)?(?:[한두세네\\d]|다섯|여섯|일곱)?(?:자리|번호|숫자)?[가는은만]?"
)
_FIGURE = re.compile(FIGURE)


@dataclass(frozen=True)
class Number:
    sort: Sort
    digits: str
    start: int
    end: int  # of its first whole saying, or of its correction
    figures: tuple[Figure, ...]  # with every echo, slip and correction
    asked: Heard | None
    opening: int  # its start, or that of the slip that it replaces

    @property
    def last(self) -> int:
        return self.figures[-1].end


def corrected(said: Squeezed, numbers: list[Number]) -> list[Number]:
    """A number that is taken back is of no sort, unless it is a secret."""
    kept: list[Number] = []
    for index, number in enumerate(numbers):
        if kept and number.last <= kept[-1].last:
            continue
        if number.sort is not Sort.OTHER:
            later = next((each for each in numbers[index + 1 : index + 6] if _is_whole(each, number)), None)
            if later and number.sort is not Sort.SECRET and _is_withdrawn(said, number, later):
                numbers[numbers.index(later, index)] = replace(
                    later, sort=number.sort, opening=number.opening
                )
                number = replace(number, sort=Sort.OTHER)
            else:
                number = _mended(said, number, later.start if later else len(said.text))
        kept.append(number)
    return kept


def _is_whole(later: Number, number: Number) -> bool:
    return len(later.digits) >= min(9, len(number.digits))


def _is_withdrawn(said: Squeezed, number: Number, later: Number) -> bool:
    between = said.text[number.last : later.start]
    if len(between) > _REACH or (later.sort is Sort.SECRET and later.asked) or not _SORRY.search(between):
        return False
    plainly = (
        _ONLY_NO.fullmatch(between)
        or _WITHDRAWN.match(between)
        or re.search("잘못(?:불|말|알려)|정정", between)
    )
    return 0 < Levenshtein.distance(number.digits, later.digits) <= 3 or (
        bool(plainly) and later.sort is number.sort and later.digits != number.digits
    )


def _mended(said: Squeezed, number: Number, limit: int) -> Number:
    text, place = said.text, number.last
    limit = min(limit, place + _REACH)
    if not _SORRY.search(text, place, limit):
        return number
    while found := _FIGURE.search(text, place, limit):
        named = [
            part for part in _PART_NAMED.finditer(text, number.last, limit) if part.start() < found.start()
        ]
        if named and named[-1].end() > found.start():
            place = named[-1].end()
            continue
        lead, part = text[number.last : found.start()], named[-1] if named else None
        run = run_at(said, found.start(), Cut.LINK)
        if not run:
            break
        place = run[-1].end
        if any(cue[0] != "번호" for cue in ANY_CUE.finditer(lead)) and not part:
            break
        if instead := _INSTEAD.match(text, place):
            new = run_at(said, instead.end(), Cut.LINK)
            mends = _swaps(said, number.digits, run, new, part) if new else []
        else:
            new, mends = run, _patches(said, number.digits, run, part, lead) if _SORRY.search(lead) else []
        if mends and not (
            forms.MONEY_AFTER.match(text, new[-1].end) or forms.UNIT_AFTER.match(text, new[-1].end)
        ):
            _, digits, figures = min(mends)
            return replace(number, digits=digits, end=figures[-1].end, figures=(*number.figures, *figures))
    return number


Mend = tuple[float, str, list[Figure]]


def _spellings(said: Squeezed, run: list[Figure]) -> list[Mend]:
    """The run's digits, and the same less a closing 이 or 이구, or a leading 이."""
    costs, spellings = doubts(said, run), []
    for front in (0, 1)[: 1 + (said.text[run[0].start] == "이")]:
        for back in range(min(3, len(run) - front)):
            kept = range(front, len(run) - back)
            cost = sum(min(6.0, cost[index not in kept]) for index, cost in enumerate(costs))
            spellings.append(
                (cost, "".join(run[index].digits for index in kept), [run[index] for index in kept])
            )
    return spellings


def _swaps(
    said: Squeezed, digits: str, olds: list[Figure], news: list[Figure], part: re.Match[str] | None
) -> list[Mend]:
    mends = []
    for old_cost, old, old_figures in _spellings(said, olds):
        place = digits.find(old, 3 * bool(part[2])) if part and not part[1] else digits.rfind(old)
        for cost, new, figures in _spellings(said, news) if place >= 0 else []:
            if len(new) == len(old) or min(len(new), len(old)) > 2:
                cost += old_cost + 6 * abs(len(new) - len(old))
                mends.append((cost, digits[:place] + new + digits[place + len(old) :], old_figures + figures))
    return mends


def _patches(
    said: Squeezed, digits: str, run: list[Figure], part: re.Match[str] | None, lead: str
) -> list[Mend]:
    """A part said anew replaces the one that it is most like."""
    mends = []
    for cost, new, figures in _spellings(said, run):
        last = len(digits) - len(new)
        if last < 1 or cost > 4 or (figures[-1] is run[-1] and not said.ends_word(run[-1].end)):
            continue
        beside_part = part is not None and figures[0].start - part.end() < 3
        for place in [last] if part and part[1] else range(last + 1):
            changed = Hamming.distance(digits[place : place + len(new)], new)
            at_once = (
                place == last
                and _ONLY_NO.fullmatch(lead)
                and said.text[figures[0].start : figures[-1].end] != "이"
            )
            if (
                beside_part
                or (at_once and len(new) == 1)
                or (len(new) > 1 and changed <= len(new) / 2 and (len(new) > 2 or place == last))
            ):
                mended = digits[:place] + new + digits[place + len(new) :]
                mends.append((cost + 1.5 * (changed - len(new)) + 1.6 * (place != last), mended, figures))
    return mends
