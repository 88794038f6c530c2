"""Calls as sounds, and the hashes of runs of sounds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models.calls.ragged import Indices, Ragged
from records.canonical import FIRST_SYLLABLE, SYLLABLES, Canonical, folding

Hashes = NDArray[np.uint32]
Keys = NDArray[np.uint64]

# Letters that speakers barely tell apart, and then those that a telephone line does.
SPELLINGS = folding(initials="ㄱㄲ ㄷㄸ ㅂㅃ ㅅㅆ ㅈㅉ", vowels="ㅔㅐㅖㅒ ㅚㅙㅞ ㅣㅢ")
SOUNDS = folding(
    initials="ㄱㄲㅋ ㄷㄸㅌ ㅂㅃㅍ ㅅㅆ ㅈㅉㅊ ㅇㅎ",
    vowels="ㅔㅐㅖㅒㅚㅙㅞ ㅣㅢㅟ ㅏㅘㅑ ㅓㅝㅕ ㅗㅛ ㅜㅠㅡ",
    finals="-ㄱㄲㄳㄷㅂㅄㅅㅆㅈㅊㅋㅌㅍㅎㄺㄿ ㄴㅇㅁㄵㄶㄻ ㄹㄼㄽㄾㅀ",
)
MIX = np.uint32(0x9E3779B1)


@dataclass(frozen=True, eq=False)
class Gram:
    """A kind of feature: `order` syllables in a row, each folded by a table."""

    folding: NDArray[np.uint16]
    order: int
    seed: int

    def hashes(self, codes: NDArray[np.uint16]) -> Hashes:
        """One for each run, by where it starts."""
        folded, runs = self.folding.take(codes).astype(np.uint32), max(len(codes) - self.order + 1, 0)
        state = np.full(runs, (self.seed + 1) * int(MIX) & 0xFFFFFFFF, dtype=np.uint32)
        for place in range(self.order):
            state += folded[place : place + runs]
            state *= MIX
            state ^= state >> 15
        return state * MIX

    def within(self, calls: Ragged) -> tuple[Indices, Hashes]:
        """Where each run starts that lies within one call, and its hash."""
        hashes = self.hashes(calls.rows)
        places = np.flatnonzero(calls.call[: len(hashes)] == calls.call[self.order - 1 :])
        return places, hashes[places]

    def distinct(self, calls: Ragged) -> Keys:
        """Sorted: pack(call, hash)."""
        places, hashes = self.within(calls)
        return distinct(pack(calls.call[places], hashes))


PHRASE = Gram(SOUNDS, 4, seed=0)
GRAMS = (Gram(SPELLINGS, 1, 1), Gram(SPELLINGS, 2, 2), Gram(SPELLINGS, 3, 3), Gram(SOUNDS, 3, 4), PHRASE)


def syllables_of(texts: Sequence[str]) -> Ragged:
    canonical = Canonical.of(texts)
    return Ragged(canonical.codes, np.diff(canonical.bounds))


def syllables_in(text: str) -> tuple[NDArray[np.uint16], Indices]:
    """One text's codes and offsets, as Canonical has them, at a third of what it costs for a batch of one."""
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32) - FIRST_SYLLABLE
    (offsets,) = (points < SYLLABLES).nonzero()
    return points.take(offsets).astype(np.uint16), offsets


def in_chunks(sizes: Iterable[int], most: int) -> Iterator[slice]:
    """Stretches whose sizes add up to about `most`. Arrays that stay in the cache are twice as fast."""
    first = end = total = 0
    for end, size in enumerate(sizes, 1):
        if (total := total + size) >= most:
            yield slice(first, end)
            first, total = end, 0
    if first < end:
        yield slice(first, end)


def pack(high: NDArray, low: NDArray) -> Keys:
    """Two 32-bit numbers as one, since NumPy sorts plain numbers many times faster than it ranks them."""
    return (high.astype(np.uint64) << 32) | low.astype(np.uint64)


def unpack(keys: Keys) -> tuple[Hashes, Hashes]:
    return (keys >> 32).astype(np.uint32), keys.astype(np.uint32)


def distinct(keys: Keys) -> Keys:
    """In order. np.unique hashes before it sorts, and takes many times as long."""
    keys = np.sort(keys)
    return keys[starts(keys)]


def starts(*columns: NDArray) -> Indices:
    """Where each run of equal rows begins."""
    new = np.zeros(len(columns[0]), dtype=bool)
    new[:1] = True
    for column in columns:
        new[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(new)
