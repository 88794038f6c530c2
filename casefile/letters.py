"""Text as search compares it: letters and digits in lower case, whatever stood between them."""

from functools import cache
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint16]

MASK = "*"  # counts as a letter, or the digits on either side of a secret would be read as one number
_LAST = 0xFFFF  # no letter, and it stands for every character beyond it


@cache
def _folded() -> Codes:
    """Zero for what does not count."""
    kept = (c.lower()[0] if c.isalnum() or c == MASK else "\0" for c in map(chr, range(_LAST + 1)))
    return np.array(list(map(ord, kept)), np.uint16)


def folded(text: str) -> Codes:
    """A code for each character of a text that is in NFKC, as every stored transcript is."""
    return _folded().take(np.frombuffer(text.encode("utf-32-le", "replace"), "<u4"), mode="clip")


def letters(text: str) -> str:
    """Of anything typed."""
    return _as_text(folded(normalize("NFKC", text)))


def spans(text: str, wanted: str) -> list[tuple[int, int]]:
    """Each stretch of a transcript whose `letters` are these."""
    codes = folded(text)
    places, said = np.flatnonzero(codes), _as_text(codes)
    found, start = [], 0
    while wanted and (start := said.find(wanted, start)) >= 0:
        found.append((int(places[start]), int(places[start + len(wanted) - 1]) + 1))
        start += len(wanted)
    return found


def _as_text(codes: Codes) -> str:
    return codes[codes != 0].astype("<u2").tobytes().decode("utf-16-le")
