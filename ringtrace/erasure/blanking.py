"""Finding names and numbers in free text, however they are spaced, and putting a mark in their place."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from ahocorasick_rs import AhoCorasick

from casefile.erased import ERASED
from casefile.letters import letters

_MARK = r"(?:[^\w,\n]|_){0,3}"  # no comma, or the amount 1,234,567 would be an account
_DIGITS_APART = r"[ \-‐-—−.·)]{0,3}"


def term_of(identifier: str) -> str:
    """Leading zeros do not count, since a spreadsheet or a country code drops them."""
    said = letters(identifier)
    return said.lstrip("0") if said.isdecimal() else said


class Blanker:
    def __init__(self, terms: Iterable[str]) -> None:
        self._finder = AhoCorasick(list(terms))

    def found(self, text: str) -> list[str]:
        """The longest first, so that a name goes whole with the title that it stands in."""
        near = set(self._finder.find_matches_as_strings(letters(text), overlapping=True))
        spelled = normalize("NFKC", text)
        return sorted((term for term in near if _pattern(term).search(spelled)), key=lambda t: (-len(t), t))

    def blank(self, text: str) -> str:
        terms = self.found(text)
        for term in terms:
            text = _pattern(term).sub(ERASED, text)
        # What is left is in full-width digits, or in Hangul's separate letters.
        return self.blank(normalize("NFKC", text)) if terms and self.found(text) else text


@lru_cache(4096)
def _pattern(term: str) -> re.Pattern[str]:
    """A number is not part of a longer one. A Korean word may have a particle after it."""
    if term.isdecimal():
        before = rf"(?:\+?82{_DIGITS_APART})?(?:0{_DIGITS_APART})*"
        return re.compile(rf"(?<!\d){before}{_DIGITS_APART.join(term)}(?!\d|원)")
    starts = "(?<![a-z0-9])" if term[0].isascii() else r"(?<![^\W_])"
    spaced = starts + _MARK.join(map(re.escape, term))
    run_on = f"|{re.escape(term)}" if len(term) > 2 and not term[0].isascii() else ""
    ends = "(?![a-z0-9])" if term[-1].isascii() else ""
    return re.compile(rf"(?!{re.escape(ERASED[1:])})(?:{spaced}{run_on}){ends}", re.IGNORECASE)
