"""What a speech engine and a late start do to a transcript."""

import numpy as np

from records.canonical import FINALS, FIRST_SYLLABLE, SYLLABLES, VOWELS


def crop(text: str, characters: int, rng: np.random.Generator) -> str:
    """A third of crops are openings, because a warning in a call's first minute is worth most."""
    start = 0 if rng.random() < 1 / 3 else int(rng.integers(max(1, len(text) - characters + 1)))
    return text[start : start + characters]


def mishear(text: str, rate: float, rng: np.random.Generator) -> str:
    """Drops a syllable, or takes one of its three letters from another syllable of the same text."""
    points = np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32).astype(np.int64) - FIRST_SYLLABLE
    syllables = np.flatnonzero((points >= 0) & (points < SYLLABLES))
    struck = syllables[rng.random(len(syllables)) < rate]
    if not len(struck):
        return text
    shape = (SYLLABLES // (len(VOWELS) * len(FINALS)), len(VOWELS), len(FINALS))
    letters = np.stack(np.unravel_index(points[struck], shape))
    others = np.stack(np.unravel_index(points[rng.choice(syllables, len(struck))], shape))
    fault = rng.integers(4, size=len(struck))  # which letter; 3 drops the syllable
    points[struck] = np.ravel_multi_index(
        tuple(np.where(np.arange(3)[:, None] == fault, others, letters)), shape
    )
    return (
        (np.delete(points, struck[fault == 3]) + FIRST_SYLLABLE).astype("<u4").tobytes().decode("utf-32-le")
    )
