"""The names and numbers that differ from victim to victim, and so tell two readings of a script apart."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq, Levenshtein

from models.calls.ragged import Indices
from models.similarity.grams import SOUNDS
from models.similarity.passages import Spoken
from records.canonical import FINALS, FIRST_SYLLABLE, INITIALS, VOWELS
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
NOISY = 0.06  # of syllables misheard
MENTIONED = {Mention.PHONE: IDENTIFIER, Mention.ACCOUNT: IDENTIFIER, Mention.AMOUNT: Mention.AMOUNT}
NO_FINAL = b"\x40"
_LETTERS = (
    np.stack(np.unravel_index(SOUNDS, (len(INITIALS), len(VOWELS), len(FINALS))), axis=1)
    + np.array([0, 32, 64])
).astype(np.uint8)


class Particular(NamedTuple):
    kind: str
    value: str
    place: int  # in syllables


def letters(codes: NDArray[np.uint16] | list[int]) -> bytes:
    """Three folded letters for each syllable, of which the last may be NO_FINAL."""
    return _LETTERS.take(codes, axis=0).tobytes()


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
    places = call.offsets.searchsorted([start for *_, start in found]).tolist()
    return [Particular(kind, value, place) for (kind, value, _), place in zip(found, places, strict=True)]


def own(these: list[Particular], those: list[Particular], noise: float) -> list[Particular]:
    """Those that the other call has nowhere, even misheard."""
    values = {each.value for each in those}
    long = {each.value for each in those if each.kind == IDENTIFIER}
    return [
        each
        for each in these
        if each.value not in values
        and not (each.kind == IDENTIFIER and any(_misheard(each.value, other, noise) for other in long))
    ]


def name_others(own_a: list[Particular], own_b: list[Particular]) -> bool:
    """Whether each has a phone or an account that the other lacks."""
    return all(any(each.kind == IDENTIFIER for each in side) for side in (own_a, own_b))


def swapped(own_a: list[Particular], own_b: list[Particular], blocks: Indices, noise: float) -> set[str]:
    """What the first call has where the second has another. `blocks` is [start in a, start in b, size]."""
    if not (own_a and own_b):
        return set()
    places_a = _across([each.place for each in own_a], blocks)
    facing = np.abs(places_a[:, None] - np.array([each.place for each in own_b])) <= NEAR
    return {own_a[i].value for i, j in np.argwhere(facing).tolist() if _differ(own_a[i], own_b[j], noise)}


def renamed(these: list[Particular], other: str, blocks: Indices) -> set[str]:
    """The names that stand against syllables that sound nothing like it.

    An error in a surname or a title hides a name on one side, so this needs to find it on one alone.
    """
    found = set()
    for name in (each for each in these if each.kind == NAME and each.value not in other):
        start, end = np.rint(_across([name.place, name.place + 3], blocks)).astype(int).tolist()
        heard = (other[place : place + 3] for place in range(max(start - NEAR, 0), start + NEAR + 1))
        if 2 <= end - start <= 4 and all(_apart(name.value, each) > FAR for each in heard):
            found.add(name.value)
    return found


def _across(places: list[int], blocks: Indices) -> NDArray[np.float64]:
    """Where places in the first text fall in the second."""
    edges = np.stack([blocks[:, :2], blocks[:, :2] + blocks[:, 2:]], axis=1).reshape(-1, 2)
    return np.interp(places, edges[:, 0], edges[:, 1])


def _misheard(a: str, b: str, noise: float) -> bool:
    """An engine may catch only part of a long number, or miss a digit, and a poor one a quarter of them."""
    return (
        a in b or b in a or Levenshtein.distance(a, b) <= (min(len(a), len(b)) // 4 if noise >= NOISY else 1)
    )


def _differ(a: Particular, b: Particular, noise: float) -> bool:
    if noise >= NOISY and {a.kind, b.kind} <= {Mention.AMOUNT, FIGURE}:
        # A poor engine loses a unit or a figure, or runs two numbers together.
        fewer, more = sorted((a.value.strip("0"), b.value.strip("0")), key=len)
        if LCSseq.similarity(fewer, more) == len(fewer):
            return False
    if {a.kind, b.kind} == {Mention.AMOUNT, FIGURE}:  # one side's unit was misheard
        return (a.value + b.value).isdigit() and a.value.rstrip("0") != b.value.rstrip("0")
    if a.kind != b.kind:
        return False
    if not noise or a.kind == Mention.AMOUNT:
        return True
    return a.kind == NAME and _apart(a.value, b.value) > (1 if noise < NOISY else 2)


def _apart(a: str, b: str) -> int:
    one, other = (letters([ord(each) - FIRST_SYLLABLE for each in name]) for name in (a, b))
    return Levenshtein.distance(one.replace(NO_FINAL, b""), other.replace(NO_FINAL, b""))
