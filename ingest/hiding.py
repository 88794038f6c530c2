"""Masks secrets in what is no transcript: a memo, a note, a name or a message. Spacing stays as typed."""

import re
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from unicodedata import is_normalized, normalize

import polars as pl

from ingest.digits.cues import ANY_SECRET
from ingest.digits.runs import FIGURE
from ingest.masking import masked

# A secret with no word before it has at least 13 figures.
_MAY_HOLD = f"{ANY_SECRET}|(?:{FIGURE}.{{0,3}}){{13}}"
_MAY_HOLD_ONE = re.compile(_MAY_HOLD)
_UNUSUAL = r"[^\x00-\x7f가-힣]"
_NUMBER = re.compile(r"\d(?:[-. ]?\d){9,}")


def hide(texts: pl.Series, accounts: Collection[str] = ()) -> pl.Series:
    """`accounts` are digits that are known to be an account's, and stay whatever they look like."""
    distinct = texts.unique().drop_nulls()
    doubted = distinct.filter(distinct.str.replace_all(r"\s", "").str.contains(f"{_MAY_HOLD}|{_UNUSUAL}"))
    changed = {old: new for old in doubted if (new := _hidden(old, accounts)) != old}
    return texts.replace(changed) if changed else texts


@lru_cache(maxsize=64)
def hidden(text: str, accounts: frozenset[str] = frozenset()) -> str:
    """A text with no secret comes back exactly as it was."""
    return _hidden(text, accounts)


def hidden_path(path: Path, accounts: frozenset[str] = frozenset()) -> Path:
    """Keeps the suffix, by which the file is read."""
    if not path.name:
        return path
    return Path(*map(hidden, path.parent.parts), hidden(path.stem, accounts) + path.suffix)


def _hidden(text: str, accounts: Collection[str]) -> str:
    shown = normalize("NFC", text.encode(errors="replace").decode())
    read = shown if shown.isprintable() and is_normalized("NFKC", shown) else "".join(map(_plain, shown))
    read = read.replace("_", " ")  # which stands for a space in a file's name
    words = read.split()
    if not _MAY_HOLD_ONE.search("".join(words)) or (starred := masked(spaced := " ".join(words))) == spaced:
        return text
    places = (place for place, letter in enumerate(read) if not letter.isspace())
    secret = {at for at, letter in zip(places, starred.replace(" ", ""), strict=True) if letter != read[at]}
    for number in _NUMBER.finditer(read):
        if re.sub(r"\D", "", number[0]) in accounts:
            secret -= set(range(*number.span()))
    return "".join("*" if at in secret else one for at, one in enumerate(shown)) if secret else text


def _plain(character: str) -> str:
    """One for one."""
    read = normalize("NFKC", character)
    return " " if not read.isprintable() else read if len(read) == 1 else character
