"""The one text that the extractor and the models read: a call's Hangul syllables and nothing else.

Spaces, line breaks, punctuation, digits and masks say which engine or typist made a transcript, not
what was said, so they are gone before anything that leads to a score.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

FIRST_SYLLABLE = 0xAC00
SYLLABLES = 11172
# Unicode orders syllables as (initial * 21 + vowel) * 28 + final, over these letters.
INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
FINALS = "-ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"


@dataclass(frozen=True)
class Canonical:
    """A batch of calls laid end to end. Call i is codes[bounds[i]:bounds[i + 1]]."""

    codes: NDArray[np.uint16]  # each syllable's number, from 0 to 11,171
    bounds: NDArray[np.int64]
    offsets: NDArray[np.int32]  # where each syllable stands in its own call's text

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        points = np.frombuffer("".join(texts).encode("utf-32-le"), dtype=np.uint32) - FIRST_SYLLABLE
        kept = np.flatnonzero(points < SYLLABLES)  # unsigned, so what lies below wraps round
        starts = np.cumsum([0, *map(len, texts)])
        bounds = np.searchsorted(kept, starts)
        offsets = kept - np.repeat(starts[:-1], np.diff(bounds))
        return cls(points[kept].astype(np.uint16), bounds, offsets.astype(np.int32))


def spell(codes: NDArray[np.uint16]) -> str:
    return (codes + FIRST_SYLLABLE).astype("<u2").tobytes().decode("utf-16-le")


def folding(initials: str = "", vowels: str = "", finals: str = "") -> NDArray[np.uint16]:
    """A table from each syllable to the one that stands for all that sound like it.

    Each argument lists groups of letters, such as "ㅔㅐ ㅣㅢ". A group folds to its first letter.
    """

    def fold(letters: str, groups: str) -> NDArray[np.int64]:
        first = {letter: group[0] for group in groups.split() for letter in group}
        return np.array([letters.index(first.get(letter, letter)) for letter in letters])

    initial, vowel, final = np.ix_(fold(INITIALS, initials), fold(VOWELS, vowels), fold(FINALS, finals))
    return ((initial * len(VOWELS) + vowel) * len(FINALS) + final).ravel().astype(np.uint16)
