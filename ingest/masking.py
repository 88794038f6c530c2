"""Hides resident numbers, card numbers, passwords and one-time codes, keeping the text's length.

All of this is decided on the text without its white space, so that no line break or turn changes what is
hidden, and with it a score.
"""

import re
from collections.abc import Iterator

import polars as pl

from ingest.digits.cues import ANY_CUE, ANY_SECRET, PASSWORD, Sort, cues_before
from ingest.digits.numbers import find_numbers
from ingest.digits.runs import FIGURE, JOINT
from ingest.squeezed import Squeezed, squeeze

# Letters with digits, and no part of a web or mail address.
_TYPED = "[A-Za-z0-9!@#$%^&_]"
_TYPED_WORD = re.compile(rf"(?<!{_TYPED}|/)(?<![a-z]\.){_TYPED}{{4,32}}+(?!{_TYPED}|\.[a-z])")
_MIXED = r"[A-Za-z][!@#$%^&_]*[0-9]|[0-9][!@#$%^&_]*[A-Za-z]"
_NO_PASSWORD = ("검색", "추가", "점", "쩜", "닷")  # what follows an id, or the name of a website
_NEXT = f"{JOINT}*{FIGURE}"


def mask(texts: pl.Series) -> pl.Series:
    """Each run of white space in the texts must be one character."""
    squeezed = squeeze(texts)
    asked = squeezed.str.contains(ANY_SECRET).arg_true()
    asked = asked.filter(squeezed.gather(asked).str.contains(f"{FIGURE}(?:{_NEXT}){{2}}|{_MIXED}"))
    rows = pl.concat([asked, squeezed.str.contains(f"{FIGURE}(?:{_NEXT}){{12}}").arg_true()]).unique().sort()
    return texts.clone().scatter(rows, [masked(text) for text in texts.gather(rows)])


def masked(text: str) -> str:
    """As `mask`, for one text."""
    said = Squeezed(text)
    characters = list(text)
    for place in _secret_places(Squeezed(said.text)):
        characters[said.origin(place)] = "*"
    return "".join(characters)


def _secret_places(said: Squeezed) -> Iterator[int]:
    for number in find_numbers(said, secrets=True):
        if number.sort is Sort.SECRET:
            yield from (place for figure in number.figures for place in range(figure.start, figure.end))
    for word in _TYPED_WORD.finditer(said.text):
        if re.search(_MIXED, word[0]) and not ANY_CUE.fullmatch(word[0].rstrip("0123456789")):
            cues = (heard.cue for heard in cues_before(said.text, word.start()) if 4 in heard.cue.lengths)
            if next(cues, None) is PASSWORD and not said.text.startswith(_NO_PASSWORD, word.end()):
                yield from range(*word.span())
