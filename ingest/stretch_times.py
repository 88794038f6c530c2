"""Cuts a transcript at its labels, and gives each stretch the time that was written beside it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from ingest.label_edges import Label
from ingest.stamps import STAMP, offsets

Stretch = tuple[str | None, float | None, str]  # speaker, second, words


def timed_stretches(
    text: str, start: int, labels: Sequence[Label], times: Sequence[str]
) -> Iterable[Stretch]:
    """From `start` on. `times` are what the text's STAMPs stand for.

    The words before the first label have no speaker, and are cut at their times.
    """
    ends = [label.start for label in labels] + [len(text)]
    if times:
        return _timed(text, start, labels, ends, times)
    spoken = [
        (label.speaker, None, text[label.end : end]) for label, end in zip(labels, ends[1:], strict=True)
    ]
    return [(None, None, text[start : ends[0]]), *spoken]


def _timed(
    text: str, start: int, labels: Sequence[Label], ends: list[int], times: Sequence[str]
) -> Iterator[Stretch]:
    places = [stamp.start() for stamp in re.finditer(STAMP, text)]
    heading = bisect_left(places, start)
    places, seconds = places[heading:], offsets(times[heading:])
    # Some transcribers write the time after the words.
    first_words = labels[0].end + 2 if labels else start + 1
    after = text.endswith(STAMP) and bool(places) and places[0] >= first_words

    for index, words in enumerate(text[start : ends[0]].split(STAMP), start=0 if after else -1):
        yield None, seconds[index] if 0 <= index < len(seconds) else None, words
    free = 0  # the first time that no label has taken
    for label, end in zip(labels, ends[1:], strict=True):
        low, high = (label.end, end) if after else (label.start - 2, min(label.end + 2, end))
        own = bisect_left(places, label.start)
        if not (own < len(places) and places[own] < label.end):
            own = bisect_left(places, low, free)
        timed = own < len(places) and places[own] < high
        free = own + 1 if timed else free
        yield label.speaker, seconds[own] if timed else None, text[label.end : end]
