"""From free text to the pseudonyms that its names and numbers would have."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

import polars as pl

from casefile.folder import Casefile
from records.links import Mention
from records.phone import normalise_phone
from ringtrace.minimal.disguise import Disguise

_WORD = re.compile(r"\w(?:[\w./-]{0,98}\w)?")
_GROUPS = re.compile(r"\d+(?:[ .)\-‐-—]{1,3}\d+)*")
_MOST_GROUPS = 5  # of digits, in one number
_LONGEST_PARTICLE = 3
_KINDS = ("call", "case", Mention.WEBSITE, Mention.MESSENGER, Mention.SUSPECT)


def stood_for(casefile: Casefile, texts: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs of a pseudonym and what was typed. Most are of words that no evidence has."""
    disguise, text = Disguise.of(casefile), normalize("NFKC", "\n".join(texts))
    found = []
    for digits in set(_numbers(text)):
        found += [(disguise.account(digits), digits), (disguise.phone(normalise_phone(digits) or ""), digits)]
    cuts = range(_LONGEST_PARTICLE + 1)
    words = list({word[: len(word) - cut] for word in set(_WORD.findall(text)) for cut in cuts})
    found += [(disguise.word(kind, word), word) for word in words for kind in _KINDS]
    names = disguise.names(pl.Series(words, dtype=pl.String))
    return found + [(name, word) for name, word in zip(names, words, strict=True) if name]


def _numbers(text: str) -> Iterator[str]:
    """Two numbers may stand side by side, so every run of groups is tried."""
    for run in _GROUPS.findall(text):
        groups = re.findall(r"\d+", run)
        for first in range(len(groups)):
            yield from ("".join(groups[first : first + count + 1]) for count in range(_MOST_GROUPS))
