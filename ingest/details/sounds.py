"""Spellings that speech engines confuse, folded to one."""

import re
import unicodedata

import numpy as np

from records.canonical import FIRST_SYLLABLE, SYLLABLES, folding, spell

# benchmarks/details.py compares this with lighter and heavier foldings.
GROUPS = {
    "initials": "ㄱㄲㅋ ㄷㄸㅌ ㅂㅃㅍ ㅅㅆ ㅈㅉㅊ",
    "vowels": "ㅐㅔㅒㅖ ㅚㅙㅞ ㅣㅢㅟ ㅓㅗ ㅕㅛ",
    "finals": "ㄴㅇㅁ",
}
_N_BEFORE_L = re.compile("\u11ab(?=\u1105)")


def table(groups: dict[str, str]) -> dict[int, int]:
    """For str.translate."""
    syllables = map(ord, spell(np.arange(SYLLABLES, dtype=np.uint16)))
    return dict(zip(syllables, (folding(**groups) + FIRST_SYLLABLE).tolist(), strict=True))


_TABLE = table(GROUPS)


def fold(word: str) -> str:
    """Keeps the word's length."""
    return word.translate(_TABLE)


def as_said(place: str) -> str:
    """Folded, with ㄴ before ㄹ as it is pronounced: an engine writes 신림 as 실림."""
    return fold(unicodedata.normalize("NFC", _N_BEFORE_L.sub("\u11af", unicodedata.normalize("NFD", place))))


def letters(word: str) -> str:
    return unicodedata.normalize("NFD", fold(word))
