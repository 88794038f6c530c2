"""A whole recording, window by window."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from ingest.readers.segments import Segment
from ingest.speech.inventions import Phrase, before_loop, invented
from ingest.speech.voices import FRAME, MARGIN, PER_SECOND, Track, windows

Model = Callable[[np.ndarray], list[Phrase]]
WORTH_HEARING = 1.0  # seconds of voice that the model passed over
HALVINGS = 2
SHORT_REPLY = 5  # characters
SHORTEST_HALVED = 4 * PER_SECOND


@dataclass
class Heard:
    segments: list[Segment] = field(default_factory=list)
    unheard: list[tuple[float, float]] = field(default_factory=list)  # a voice, and no words to be trusted


def hear(
    blocks: Iterator[np.ndarray], tracks: list[Track], model: Model, tell: Callable[[int], None]
) -> Heard:
    """`tell` is given the seconds done."""
    heard, offset, kept = Heard(), 0, next(blocks)
    for start, end, track in windows(tracks):
        tell(int(start / PER_SECOND))
        while True:
            passed = min(start * FRAME - offset, kept.shape[1])
            kept, offset = kept[:, passed:], offset + passed
            if offset + kept.shape[1] >= end * FRAME:
                break
            kept = np.hstack([kept, next(blocks)])
        samples = kept[list(track.channels), : (end - start) * FRAME].mean(axis=0)
        _Window(samples, start, track, model, heard).listen(start, end, HALVINGS)
    heard.segments.sort(key=lambda segment: segment.start or 0)
    heard.unheard = _joined(heard.unheard)
    return heard


@dataclass
class _Window:
    samples: np.ndarray
    first: int  # frame
    track: Track
    model: Model
    heard: Heard

    def listen(self, start: int, end: int, halvings: int) -> None:
        """What follows the last good phrase is heard afresh. What gives none is heard in halves."""
        while span := self.track.trimmed(start, end):
            start, end = span
            reached = self._take(start, end)
            if reached == start:
                if halvings and end - start > SHORTEST_HALVED:
                    middle = self.track.pause(start + (end - start) // 3, end - (end - start) // 3)
                    self.listen(start, middle, halvings - 1)
                    self.listen(middle, end, halvings - 1)
                else:
                    self._leave_out(start, end)
                return
            if self.track.seconds(reached, end) < WORTH_HEARING:
                return
            start = reached

    def _take(self, start: int, end: int) -> int:
        """Returns the frame at which the last phrase that was kept ends."""
        phrases = self.model(self.samples[(start - self.first) * FRAME : (end - self.first) * FRAME])
        reached = start
        for phrase in phrases[: before_loop(phrases)]:
            opens, closes = (min(start + round(at * PER_SECOND), end) for at in (phrase.start, phrase.end))
            span = self.track.trimmed(opens, closes)
            if not span or invented(phrase, self.track.seconds(opens - MARGIN, closes + MARGIN)):
                if len(phrase.text) > SHORT_REPLY:
                    break  # the model goes on to echo its own invention, and is sure of the echo
                continue
            if self.track.seconds(reached, opens) >= 2 * WORTH_HEARING:
                self._leave_out(reached, opens)
            self.heard.segments.append(
                Segment(round(span[0] / PER_SECOND, 2), self.track.speaker, phrase.text)
            )
            reached = closes
        return reached

    def _leave_out(self, start: int, end: int) -> None:
        self.heard.unheard.append((round(start / PER_SECOND, 2), round(end / PER_SECOND, 2)))


def _joined(spans: list[tuple[float, float]]) -> list[tuple[float, float]]:
    joined: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] + WORTH_HEARING:
            start, earlier_end = joined.pop()
            end = max(end, earlier_end)
        joined.append((start, end))
    return joined
