"""Stretches of Latin letters, digits and marks, typed (`abc.com`) or spelled (`에이 비 씨 점 컴`)."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ingest.digits.runs import SPOKEN, UNITS, Cut, figure_at
from ingest.identifiers.found import listed
from ingest.squeezed import Squeezed, is_hangul

_SPELLING = listed("spelling")
SAID_AS = {
    table: {name: written for written, names in entries.items() for name in names}
    for table, entries in _SPELLING.items()
}
_NAMES = SAID_AS["letters"] | SAID_AS["marks"] | SAID_AS["words"]
_NAME = re.compile("|".join(sorted(_NAMES, key=len, reverse=True)))
_ENDING = re.compile("|".join(sorted(SAID_AS["endings"], key=len, reverse=True)))
_TYPED = re.compile(r"[A-Za-z0-9._\-/:@]")
_OPENING = re.compile(f"{_TYPED.pattern}|[{''.join(word[0] for word in [*_NAMES, *SPOKEN, *UNITS])}]")
_NOD = re.compile("(?:[,?]|(?:[네예]|[소대]문자|숫자|영어로?|영문|하고|그리고)\\.?){1,4}")
_PARTICLE = re.compile("이(?:[요고며야죠라랑]|[에예]요|구요|거든)")
_WORD_BEFORE = re.compile("페이지|아이디|사이트|까지|[가-힣]이")
_ALSO_DIGITS = {"이": "2", "오": "5"}
_LONGEST = 120


class Sign(NamedTuple):
    start: int
    end: int
    written: str
    spoken: bool


def stretches(said: Squeezed, low: int, high: int) -> Iterator[list[Sign]]:
    """Those that begin between `low` and `high`."""
    while opening := _OPENING.search(said.text, low, high):
        signs = _signs(said, opening.start())
        low = signs[-1].end if signs else opening.end()
        if signs := _without_words(said, signs):
            yield _with_digits(said, signs)


def written(signs: list[Sign]) -> str:
    return "".join(sign.written for sign in signs)


def _signs(said: Squeezed, place: int) -> list[Sign]:
    signs: list[Sign] = []
    while len(signs) < _LONGEST:
        after_dot = bool(signs) and signs[-1].written == "."
        sign = _sign(said, place, after_dot)
        if not sign and signs and (nod := _NOD.match(said.text, place)):
            sign = _sign(said, nod.end(), after_dot)
        if not sign or (signs and _parts_words(said, signs, sign)):
            break
        signs.append(sign)
        place = sign.end
    return signs


def _sign(said: Squeezed, place: int, after_dot: bool) -> Sign | None:
    text = said.text
    if _TYPED.match(text, place):
        return Sign(place, place + 1, text[place], False)
    if after_dot and (ending := _ENDING.match(text, place)):
        return Sign(place, ending.end(), SAID_AS["endings"][ending[0]], True)
    name, figure = _NAME.match(text, place), figure_at(said, place, Cut.NONE)
    if name and (not figure or name.end() >= figure.end):
        return Sign(place, name.end(), _NAMES[name[0]], True)
    return Sign(place, figure.end, figure.digits, True) if figure else None


def _parts_words(said: Squeezed, signs: list[Sign], sign: Sign) -> bool:
    """`KB abc.com` is two words, and `k b abc.com` is one."""
    last = signs[-2:]
    if not said.gaps[sign.start] or sign.spoken or len(last) < 2 or any(each.spoken for each in last):
        return False
    next_two = said.text[sign.start : sign.start + 2]
    is_word = next_two.isascii() and next_two.isalpha() and not said.gaps[sign.start + 1]
    return is_word and written(last).isalnum() and not said.gaps[last[1].start]


def _without_words(said: Squeezed, signs: list[Sign]) -> list[Sign]:
    """A letter's name may be a syllable of the word on either side: `홈페이지 에이비씨이고요`."""
    if signs and signs[0].spoken and not said.begins_word(signs[0].start):
        opening = next((index for index, sign in enumerate(signs[:4]) if said.begins_word(sign.start)), None)
        if opening is None:
            start = signs[0].start
            ends = [word.end() for back in (2, 1) if (word := _WORD_BEFORE.match(said.text, start - back))]
            opening = sum(sign.start < max(ends, default=0) for sign in signs)
        signs = signs[opening:]
    while signs and signs[-1].spoken:
        last, text = signs[-1], said.text
        in_word = not said.ends_word(last.end) and (
            said.gaps[last.start] or not is_hangul(text[last.start - 1])
        )
        copula = _PARTICLE.match(text, last.start) and not (said.gaps[last.start] and signs[0].spoken)
        if not (in_word or copula or text.startswith("이구요", last.start - 1)):
            break
        signs = signs[:-1]
    return signs


def _with_digits(said: Squeezed, signs: list[Sign]) -> list[Sign]:
    """이 and 오 are letters among letters, and digits beside a spoken digit."""
    signs = list(signs)
    for order in (range(len(signs)), reversed(range(len(signs)))):
        for index in order:
            sign = signs[index]
            beside = signs[max(0, index - 1) : index + 2]
            if (digit := _ALSO_DIGITS.get(said.text[sign.start : sign.end])) and any(
                each.spoken and each.written.isdigit() for each in beside
            ):
                signs[index] = sign._replace(written=digit)
    return signs
