"""Where somebody speaks, and on which channel. Whisper hears nothing else: it finds words in silence."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import label, maximum_filter1d, uniform_filter1d

from ingest.speech import RATE

FRAME = 512  # samples
PER_SECOND = RATE / FRAME
_BAND = slice(5, 110)  # a telephone's, in bins of 31 Hz
_TAPER = np.hanning(FRAME).astype(np.float32)

QUIETEST = -65  # dB of full scale
ABOVE_NOISE = 6  # dB
APART = 12  # dB by which a speaker's own channel is the louder
# The share of a frame's power in its eight strongest bins is under this range in hiss, and over it in a tone.
VOICE = (0.45, 0.99)
MARGIN = 8  # frames on each side of a sound, for its soft start and end
FEWEST_VOICED = 4  # frames
LONG_PAUSE = round(3 * PER_SECOND)
WINDOW = round(29 * PER_SECOND)


@dataclass(frozen=True)
class Track:
    """One speaker's channel, or everybody's sound together. The arrays have a value for each frame."""

    speaker: str | None
    channels: tuple[int, ...]  # whose mean it is
    level: np.ndarray
    spoken: np.ndarray

    def seconds(self, start: int, end: int) -> float:
        return float(self.spoken[max(start, 0) : end].sum() / PER_SECOND)

    def trimmed(self, start: int, end: int) -> tuple[int, int] | None:
        heard = np.flatnonzero(self.spoken[start:end])
        return (start + int(heard[0]), start + int(heard[-1]) + 1) if len(heard) else None

    def pause(self, start: int, end: int) -> int:
        """The quietest moment, at which a cut is least likely to part a word."""
        return start + int(uniform_filter1d(self.level[start:end], MARGIN).argmin())


def tracks(blocks: Iterable[np.ndarray]) -> list[Track]:
    level, peaked = np.concatenate([_measured(block) for block in blocks], axis=2)  # each [signals, frames]
    if not level.size:
        return [Track(None, (0,), level[0], level[0] > 0)]
    loud = level > np.maximum(QUIETEST, np.percentile(level, 5, axis=1, keepdims=True) + ABOVE_NOISE)
    if len(level) == 1:
        return [Track(None, (0,), level[0], _spoken(loud[0], peaked[0]))]
    lead = level[:2] - level[1::-1]
    alone = (loud[:2] & (lead > APART)).sum(axis=1)
    if alone.sum() > 0.6 * loud[:2].any(axis=0).sum() and alone.min() >= FEWEST_VOICED:
        own = loud[:2] & (lead > -APART)  # the rest is the other speaker's echo
        return [Track(f"화자 {n + 1}", (n,), level[n], _spoken(own[n], peaked[n])) for n in (0, 1)]
    # Channels in opposite phase cancel out in their mean.
    cancelled = level[2].max() < level[:2].max() - APART
    n = int(level[:2].max(axis=1).argmax()) if cancelled else 2
    return [Track(None, (n,) if cancelled else (0, 1), level[n], _spoken(loud[n], peaked[n]))]


def windows(found: list[Track]) -> list[tuple[int, int, Track]]:
    """What to hear at one go, in order of start. None runs on past the other speaker's turn."""
    cut = []
    for track in found:
        others = [start for other in found if other is not track for start, _ in _runs(other.spoken)]
        joined: list[list[int]] = []
        for start, end in _runs(track.spoken):
            first, last = joined[-1] if joined else (0, -LONG_PAUSE)
            answered = np.diff(np.searchsorted(others, [last - 2 * MARGIN, start]))[0] > 0
            if start - last < LONG_PAUSE and end - first <= WINDOW and not answered:
                joined[-1][1] = end
                continue
            while end - start > WINDOW:
                joined.append([start, start := track.pause(start + WINDOW // 2, start + WINDOW - 2 * MARGIN)])
            joined.append([start, end])
        cut += [(start, end, track) for start, end in joined]
    return sorted(cut, key=lambda window: window[0])


def _measured(block: np.ndarray) -> np.ndarray:
    """[2, signals, frames]. The signals of a stereo block are its channels and their mean."""
    signals = np.vstack([block, block.mean(axis=0)]) if len(block) > 1 else block
    count = block.shape[1] // FRAME
    frames = signals[:, : count * FRAME].reshape(len(signals), count, FRAME)
    power = np.abs(np.fft.rfft(frames * _TAPER)[..., _BAND] / (FRAME / 2)) ** 2
    total = power.sum(axis=2) + 1e-12
    return np.stack([10 * np.log10(total), np.sort(power)[..., -8:].sum(axis=2) / total])


def _spoken(loud: np.ndarray, peaked: np.ndarray) -> np.ndarray:
    """Steady noise, clicks and ringing tones are not speech."""
    voiced = loud & (peaked > VOICE[0]) & (peaked < VOICE[1])
    tonal = loud & (peaked >= VOICE[1])
    sounds, count = label(maximum_filter1d(voiced | tonal, 2 * MARGIN + 1))
    voice, tone = (np.bincount(sounds, weights, count + 1) for weights in (voiced, tonal))
    return ((voice >= FEWEST_VOICED) & (3 * voice > tone))[sounds]


def _runs(marked: np.ndarray) -> list[list[int]]:
    return np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2).tolist()
