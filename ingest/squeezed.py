"""A text without its white space, since speech engines drop spaces and move them."""

import re
from bisect import bisect_right
from collections.abc import Container
from functools import cached_property
from itertools import accumulate

import polars as pl


def squeeze(texts: pl.Series) -> pl.Series:
    """The `text` of each one's Squeezed."""
    return (
        texts.cast(pl.String).str.replace_all(" ", "", literal=True).str.replace_all("\n", "", literal=True)
    )


class Squeezed:
    """Places index `text`. A space, a line break and a change of speaker are all just a gap."""

    def __init__(self, original: str) -> None:
        """Each run of white space in `original` must be one character."""
        self.original = original
        self._words = original.replace("\n", " ").split(" ")
        self.text = "".join(self._words)

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self._words)))

    @cached_property
    def gaps(self) -> Container[int]:
        """The places that have white space before them."""
        return {0, *self._ends}

    def origin(self, place: int) -> int:
        return place + bisect_right(self._ends, place)

    def before(self, place: int, length: int) -> str:
        return self.text[max(0, place - length) : place]

    def begins_word(self, place: int) -> bool:
        return place in self.gaps or not is_hangul(self.text[place - 1])

    def ends_word(self, place: int) -> bool:
        """Whether a gap follows, or a particle, the copula, or a word such as 계좌."""
        return place in self.gaps or bool(_PARTICLE.match(self.text, place))


def is_hangul(character: str) -> bool:
    return "가" <= character <= "힣"


A_BANK = "(?:(?:SC)?[가-힣]{1,3}?(?:은행|뱅크|금고)|[농신수]협|우체국)"
_PARTICLE = re.compile(
    "$|[^가-힣]|입니|으?로|이?(?:[요고며야죠라랑란래네]|[예에]요|구요|거든|니까|세요|시[죠고네]|십니|었)"
    "|[이가은는을를에인번과와도만맞]|하고|까지|아니|말고|다시"
    f"|일거|쪽으로|여기|계좌|통장|번호|예금주|추가|검색|입력|접속|{A_BANK}"
)
