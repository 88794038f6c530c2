"""The stretches that two calls share, through a speech engine's errors."""

from typing import NamedTuple

import numpy as np

from models.similarity.grams import SOUNDS, hashed
from records.canonical import Canonical


class Passage(NamedTuple):
    """text_a[start_a:end_a] and text_b[start_b:end_b] say the same."""

    start_a: int
    end_a: int
    start_b: int
    end_b: int


def shared_passages(text_a: str, text_b: str) -> list[Passage]:
    """In the order of the first text. No two overlap on either side."""
    a, b = Canonical.of([text_a]), Canonical.of([text_b])
    _, i, j = np.intersect1d(hashed(SOUNDS[a.codes], 8), hashed(SOUNDS[b.codes], 8), return_indices=True)
    if not len(i):
        return []
    x, y = i[i.argmin()], j[i.argmin()]
    return [
        Passage(int(a.offsets[x]), int(a.offsets[x + 7]) + 1, int(b.offsets[y]), int(b.offsets[y + 7]) + 1)
    ]
