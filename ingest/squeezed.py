"""A text without its white space, since speech engines drop spaces and move them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Self

import numpy as np
import polars as pl

_AT_ONCE = 64  # texts, whose arrays fit the processor's cache
_END = b"\1\0\0"  # a gap, and room to ask about places just outside the text


def squeeze(texts: pl.Series) -> pl.Series:
    """The `text` of each one's Squeezed."""
    return (
        texts.cast(pl.String).str.replace_all(" ", "", literal=True).str.replace_all("\n", "", literal=True)
    )


@dataclass(slots=True)
class Squeezed:
    """Places index `text`. A space, a line break and a change of speaker are all just a gap."""

    original: str
    text: str
    gaps: bytes  # by place: whether white space, or an end of the text, is before it
    origins: Sequence[int]  # by place: where it stands in the original

    @classmethod
    def each(cls, originals: pl.Series, blanks: str = " \n") -> Iterator[Self]:
        for at in range(0, len(originals), _AT_ONCE):
            yield from cls.of(originals.slice(at, _AT_ONCE).cast(pl.String).fill_null("").to_list(), blanks)

    @classmethod
    def of(cls, originals: Sequence[str], blanks: str = " \n") -> Iterator[Self]:
        points = np.frombuffer(" ".join(["", *originals]).encode("utf-32-le", "surrogatepass"), np.uint32)
        blank = reduce(or_, (points == ord(each) for each in blanks))
        kept = np.flatnonzero(~blank[1:])  # counted from after the first space
        text = str(points[1:].take(kept).data, "utf-32-le", "surrogatepass")
        gaps = blank.take(kept).tobytes()
        starts = np.cumsum([0, *(len(original) + 1 for original in originals)])
        bounds = np.searchsorted(kept, starts)
        origins = (kept - np.repeat(starts[:-1], np.diff(bounds))).data
        for original, (low, high) in zip(originals, pairwise(bounds.tolist()), strict=True):
            yield cls(original, text[low:high], gaps[low:high] + _END, origins[low:high])

    @classmethod
    def unspaced(cls, text: str) -> Self:
        """Of a text that has no white space."""
        return cls(text, text, b"\1".ljust(len(text), b"\0")[: len(text)] + _END, range(len(text)))

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where text[start:end] stands in the original."""
        return self.origins[start], self.origins[end - 1] + 1

    def before(self, place: int, length: int) -> str:
        return self.text[max(0, place - length) : place]

    def begins_word(self, place: int) -> bool:
        return bool(self.gaps[place]) or not is_hangul(self.text[place - 1])

    def ends_word(self, place: int) -> bool:
        """Whether a gap follows, or a particle, the copula, or a word such as 계좌."""
        return bool(self.gaps[place] or _PARTICLE.match(self.text, place))


def is_hangul(character: str) -> bool:
    return "가" <= character <= "힣"


A_BANK = "(?:(?:SC)?[가-힣]{1,3}?(?:은행|뱅크|금고)|[농신수]협|우체국)"
_PARTICLE = re.compile(
    "$|[^가-힣]|입니|으?로|이?(?:[요고며야죠라랑란래네]|[예에]요|구요|거든|니까|세요|시[죠고네]|십니|었)"
    "|[이가은는을를에인번과와도만맞]|하고|까지|아니|말고|다시"
    f"|일거|쪽으로|여기|계좌|통장|번호|예금주|추가|검색|입력|접속|{A_BANK}"
)
