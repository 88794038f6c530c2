"""Calls as sounds, and the hashes of runs of sounds."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from models.calls.ragged import Indices, Ragged
from records.canonical import Canonical, folding

Hashes = NDArray[np.uint32]
Keys = NDArray[np.uint64]

# Letters that a telephone line barely tells apart.
SOUNDS = folding(
    initials="ㄱㄲㅋ ㄷㄸㅌ ㅂㅃㅍ ㅅㅆ ㅈㅉㅊ ㅇㅎ",
    vowels="ㅔㅐㅖㅒㅚㅙㅞ ㅣㅢㅟ ㅏㅘㅑ ㅓㅝㅕ ㅗㅛ ㅜㅠㅡ",
    finals="-ㄱㄲㄳㄷㅂㅄㅅㅆㅈㅊㅋㅌㅍㅎㄺㄿ ㄴㅇㅁㄵㄶㄻ ㄹㄼㄽㄾㅀ",
)
MIX = np.uint32(0x9E3779B1)


def syllables_of(texts: Sequence[str]) -> Ragged:
    canonical = Canonical.of(texts)
    return Ragged(canonical.codes, np.diff(canonical.bounds))


def hashed(codes: NDArray, order: int, seed: int = 0) -> Hashes:
    """One hash for each run of `order` codes, by where it starts."""
    runs = max(len(codes) - order + 1, 0)
    state = np.full(runs, seed + 1, dtype=np.uint32) * MIX
    for place in range(order):
        state += codes[place : place + runs]
        state *= MIX
        state ^= state >> 15
    return state * MIX


def grams(calls: Ragged, order: int, seed: int = 0) -> Keys:
    """Each run that lies within one call, as pack(call, hash), repeats and all."""
    hashes = hashed(calls.rows, order, seed)
    call = calls.call[: len(hashes)]
    return pack(call, hashes)[call == calls.call[order - 1 :]]


def pack(high: NDArray, low: NDArray) -> Keys:
    """Two 32-bit numbers as one, since NumPy sorts plain numbers many times faster than it ranks them."""
    return (high.astype(np.uint64) << 32) | low.astype(np.uint64)


def unpack(keys: Keys) -> tuple[Hashes, Hashes]:
    return (keys >> 32).astype(np.uint32), keys.astype(np.uint32)


def tally(values: NDArray) -> tuple[NDArray, Indices]:
    """The distinct values in order, and how often each occurs."""
    return np.unique(values, return_counts=True)
