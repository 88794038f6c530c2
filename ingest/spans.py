"""Carries a fact's place in the canonical text back to a readable span of the masked text."""

from collections.abc import Sequence

import numpy as np

from ingest.stretches import Ints, Partition, Stretches
from records.canonical import Canonical

# Text that has lost its spaces has no word edge in sight, and is cut where the clause is.
LONGEST_WORD = 15


def spans(
    texts: Sequence[str], text: Canonical, calls: Partition, cues: Stretches, low: Ints, high: Ints
) -> tuple[Ints, Ints]:
    """Syllables low to high, in whole words, and no further than the lines on which the cue stands."""
    points = np.frombuffer("\n".join(["", *texts, ""]).encode("utf-32-le"), dtype=np.uint32)
    origin = np.cumsum([1, *(len(each) + 1 for each in texts)])[calls.part[cues.start]]
    blanks = np.flatnonzero(points <= ord(" "))
    breaks = blanks[points[blanks] == ord("\n")]

    line_start = breaks[np.searchsorted(breaks, origin + text.offsets[cues.start]) - 1] + 1
    line_end = breaks[np.searchsorted(breaks, origin + text.offsets[cues.end - 1])]
    first = np.maximum(origin + text.offsets[low], line_start)
    last = np.minimum(origin + text.offsets[high - 1], line_end - 1)

    start = blanks[np.searchsorted(blanks, first, side="right") - 1] + 1
    end = blanks[np.searchsorted(blanks, last)]
    return (
        np.where(first - start <= LONGEST_WORD, start, first) - origin,
        np.where(end - last <= LONGEST_WORD, end, last + 1) - origin,
    )
