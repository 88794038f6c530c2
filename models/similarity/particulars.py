"""The names and numbers that differ from victim to victim, and so tell two readings of a script apart."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from models.calls.ragged import Indices
from models.similarity.grams import SOUNDS
from models.similarity.passages import Spoken
from records.canonical import FINALS, FIRST_SYLLABLE, VOWELS
from records.links import Mention

NAME, FIGURE = "name", "figure"
# The victim's name is no mention, and an engine's digits need not make a valid phone or account.
_NAME = re.compile(
    r"(?<![가-힣])[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남"
    r"심노하곽성차주우구민나진지엄채원천방공현함변염여추도]"
    r"[가-힣]{2}(?<!고객|선생|사장|사모|담당|상담|회원|여사)"
    r"(?= ?(?:씨|님|고객|선생|사장|회원|여사|어르신|명의|대리|과장|팀장|주임|수사관|검사)"
    r"| 본인|입니다|이?라[고는]|이요|이에요)"
)
_NUMBER = re.compile(r"\d(?:[,.\- ]{0,3}\d)*(?: ?(?P<unit>[십백천]?만|[천억])|(?P<won> ?원))?")
_UNITS = {"천": 3, "만": 4, "십만": 5, "백만": 6, "천만": 7, "억": 8}
IDENTIFIER = "identifier"
FEWEST_DIGITS = 8  # of a phone or an account
NEAR = 3  # syllables
FAR = 3  # letters
NOISY = 0.08  # of syllables misheard
MENTIONED = {Mention.PHONE: IDENTIFIER, Mention.ACCOUNT: IDENTIFIER, Mention.AMOUNT: Mention.AMOUNT}
_LETTERS = {
    FIRST_SYLLABLE + code: chr(sound // (len(VOWELS) * len(FINALS)))
    + chr(32 + sound // len(FINALS) % len(VOWELS))
    + (chr(64 + sound % len(FINALS)) if sound % len(FINALS) else "")
    for code, sound in enumerate(SOUNDS.tolist())
}


class Particular(NamedTuple):
    kind: str
    value: str
    place: int  # in syllables


def letters(syllables: str) -> str:
    """One character for each folded letter."""
    return syllables.translate(_LETTERS)


def particulars(call: Spoken, mentions: Iterable[tuple[str, str, int]]) -> list[Particular]:
    found = [(NAME, match[0], match.start()) for match in _NAME.finditer(call.text)]
    for match in _NUMBER.finditer(call.text):
        digits = re.sub(r"\D", "", match[0])
        if not digits.strip("0"):
            continue
        if match["unit"] or match["won"]:
            found.append((Mention.AMOUNT, digits + "0" * _UNITS.get(match["unit"], 0), match.start()))
        else:
            found.append((IDENTIFIER if len(digits) >= FEWEST_DIGITS else FIGURE, digits, match.start()))
    # Mentions add the numbers that were spoken.
    found += [(MENTIONED[Mention(kind)], value, start) for kind, value, start in mentions]
    found += [(FIGURE, match[0].lower(), match.start()) for match in re.finditer("[A-Za-z]+", call.text)]
    places = call.syllables.offsets.searchsorted([start for *_, start in found]).tolist()
    return [Particular(kind, value, place) for (kind, value, _), place in zip(found, places, strict=True)]


def name_others(a: list[Particular], b: list[Particular]) -> bool:
    """Whether each has a phone or an account that the other lacks."""
    return all(any(each.kind == IDENTIFIER for each in own) for own in (_own(a, b), _own(b, a)))


def swapped(a: list[Particular], b: list[Particular], blocks: Indices, noise: float) -> set[int]:
    """Where in `a` each has a particular, and not the same. `blocks` is [start in a, start in b, size]."""
    own_a, own_b = _own(a, b), _own(b, a)
    places_a = _across([each.place for each in own_a], blocks)
    facing = np.abs(places_a[:, None] - np.array([each.place for each in own_b])) <= NEAR
    return {own_a[i].place for i, j in np.argwhere(facing).tolist() if _differ(own_a[i], own_b[j], noise)}


def renamed(these: list[Particular], other: str, blocks: Indices) -> set[int]:
    """Where a name stands against syllables that sound nothing like it.

    An error in a surname or a title hides a name on one side, so this needs to find it on one alone.
    """
    places = set()
    for name in (each for each in these if each.kind == NAME and each.value not in other):
        start, end = np.rint(_across([name.place, name.place + 3], blocks)).astype(int).tolist()
        heard = (other[place : place + 3] for place in range(max(start - NEAR, 0), start + NEAR + 1))
        if 2 <= end - start <= 4 and min(_apart(name.value, each) for each in heard) > FAR:
            places.add(name.place)
    return places


def _across(places: list[int], blocks: Indices) -> NDArray[np.float64]:
    """Where places in the first text fall in the second."""
    edges = np.stack([blocks[:, :2], blocks[:, :2] + blocks[:, 2:]], axis=1).reshape(-1, 2)
    return np.interp(places, edges[:, 0], edges[:, 1])


def _own(these: list[Particular], those: list[Particular]) -> list[Particular]:
    """Those that the other call has nowhere. An engine may catch only part of a long number."""
    values = {each.value for each in those}
    long = [each.value for each in those if each.kind == IDENTIFIER]
    return [
        each
        for each in these
        if each.value not in values
        and not (
            each.kind == IDENTIFIER and any(each.value in other or other in each.value for other in long)
        )
    ]


def _differ(a: Particular, b: Particular, noise: float) -> bool:
    if {a.kind, b.kind} == {Mention.AMOUNT, FIGURE}:  # one side's unit was misheard
        return (a.value + b.value).isdigit() and a.value.rstrip("0") != b.value.rstrip("0")
    if a.kind != b.kind:
        return False
    if not noise or a.kind == Mention.AMOUNT:
        return True
    return a.kind == NAME and _apart(a.value, b.value) > (1 if noise < NOISY else 2)


def _apart(a: str, b: str) -> int:
    return Levenshtein.distance(letters(a), letters(b))
