"""Hides resident numbers, card numbers, passwords and one-time codes, keeping the text's length.

All of this is decided on the text without its white space, so that no line break or turn changes what is
hidden, and with it a score.
"""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from ingest.digits.cues import ANY_CUE, NAMED_AFTER, NAMING_ENDS, PASSWORD, REACH, Sort, cues_before
from ingest.digits.numbers import find_numbers
from ingest.digits.runs import FIGURE, JOINT
from ingest.digits.strays import ANY_HINT
from ingest.squeezed import Squeezed, squeeze

# Letters with digits, and no part of a web or mail address.
_TYPED = "[A-Za-z0-9!@#$%^&_]"
_TYPED_WORD = re.compile(rf"(?={_TYPED})(?<!{_TYPED}|/)(?<![a-z]\.){_TYPED}{{4,32}}+(?!{_TYPED}|\.[a-z])")
_MIXED = r"[A-Za-z][!@#$%^&_]*[0-9]|[0-9][!@#$%^&_]*[A-Za-z]"
_NO_PASSWORD = ("검색", "추가", "점", "쩜", "닷")  # what follows an id, or the name of a website
_NEXT = f"{JOINT}*{FIGURE}"
# A secret has a word for one before it, or 13 figures, or else is named afterwards.
_HINT, _LONG = f"(?i:{ANY_HINT})", f"{FIGURE}(?:{_NEXT}){{12}}"
_NAMED_AFTER = f"(?i){FIGURE}{NAMED_AFTER}(?:{NAMING_ENDS})"
_MARK = "\0"
_SPAN = REACH + 40


def mask(texts: pl.Series) -> pl.Series:
    """Each run of white space in the texts must be one character."""
    squeezed = squeeze(texts)
    marked = _marked(squeezed)
    # Reading a whole call is slow, and few have a secret, so its likely places are tried first.
    rows = [
        row
        for row, starts in _likely_places(marked)
        if any(
            True
            for _ in _secret_places(
                Squeezed.unspaced(squeezed[row]), [range(at, at + _SPAN) for at in starts]
            )
        )
    ]
    signed = marked.str.contains(_MARK, literal=True).arg_true()
    rows = sorted({*rows, *signed.filter(squeezed.gather(signed).str.contains(_NAMED_AFTER))})
    return texts.clone().scatter(rows, [masked(texts[row]) for row in rows])


def masked(text: str) -> str:
    """As `mask`, for one text."""
    (said,) = Squeezed.of([text])
    characters = list(text)
    for place in _secret_places(Squeezed.unspaced(said.text)):
        characters[said.origins[place]] = "*"
    return "".join(characters)


def _marked(squeezed: pl.Series) -> pl.Series:
    """With _MARK before each sign. Few have a long number, and one pattern for both signs is slow."""
    plain = squeezed.str.replace_all(_MARK, " ", literal=True)
    long = plain.str.contains(_LONG).arg_true()
    both = plain.gather(long).str.replace_all(f"{_HINT}|{_LONG}", _MARK + "$0")
    return plain.str.replace_all(_HINT, _MARK + "$0").scatter(long, both)


def _likely_places(marked: pl.Series) -> list[tuple[int, list[int]]]:
    """For each row that has any, the places of the signs that figures soon follow."""
    piece, length = pl.col("piece"), pl.col("piece").str.len_chars()
    return (
        pl.DataFrame({"piece": marked.str.split(_MARK)})
        .with_row_index("row")
        .filter(piece.list.len() > 1)
        .explode("piece")
        .with_columns(start=length.cum_sum().over("row") - length)
        .filter(~pl.col("row").is_first_distinct())
        .filter(piece.str.head(_SPAN).str.contains(f"{FIGURE}(?:{_NEXT}){{2}}|{_MIXED}"))
        .group_by("row")
        .agg("start")
        .rows()
    )


def _secret_places(said: Squeezed, spans: Sequence[range] = ()) -> Iterator[int]:
    for number in find_numbers(said, secrets=True, spans=spans):
        if number.sort is Sort.SECRET:
            yield from (place for figure in number.figures for place in range(figure.start, figure.end))
    for word in _TYPED_WORD.finditer(said.text, spans[0].start if spans else 0):
        if re.search(_MIXED, word[0]) and not ANY_CUE.fullmatch(word[0].rstrip("0123456789")):
            cues = (heard.cue for heard in cues_before(said.text, word.start()) if 4 in heard.cue.lengths)
            if next(cues, None) is PASSWORD and not said.text.startswith(_NO_PASSWORD, word.end()):
                yield from range(*word.span())
