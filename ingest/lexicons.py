"""Finds every place where a listed word is said, however it is spelt within one folding of sounds."""

from itertools import chain, pairwise

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation
from numpy.typing import NDArray

from ingest.stretches import Ints, Stretches
from records.canonical import SYLLABLES, Canonical, spell

Codes = NDArray[np.uint16]


def sounds_of(slots_of: dict[str, list[int]], folding: Codes) -> dict[str, list[int]]:
    """Words that fold alike become one, with the slots of all."""
    words = Canonical.of(list(slots_of))
    folded, bounds = spell(folding[words.codes]), words.bounds.tolist()
    sounds: dict[str, list[int]] = {}
    for start, end, slots in zip(bounds, bounds[1:], slots_of.values(), strict=False):
        sounds.setdefault(folded[start:end], []).extend(slots)
    return sounds


class Phrases:
    """By Aho-Corasick. A stretch's kind is its word's place in `sounds`."""

    def __init__(self, sounds: list[str], folding: Codes) -> None:
        # Only a syllable's first byte has its top bit set, so no match can begin inside a syllable.
        self._bytes = (0x8000 | folding >> 7 << 8 | folding & 0x7F).astype(">u2")
        words = Canonical.of(sounds)
        spelt, bounds = self._bytes[words.codes].tobytes(), (2 * words.bounds).tolist()
        patterns = [spelt[start:end] for start, end in pairwise(bounds)]
        self._automaton = BytesAhoCorasick(patterns, implementation=Implementation.ContiguousNFA)

    def find(self, codes: Codes) -> Stretches:
        found = self._automaton.find_matches_as_indexes(self._bytes[codes].tobytes(), overlapping=True)
        word, start, end = np.fromiter(chain.from_iterable(found), np.int64, 3 * len(found)).reshape(-1, 3).T
        return Stretches(word, start >> 1, end >> 1)


class ShortWords:
    """As Phrases, by walking a trie from every syllable at once.

    A call has hundreds of short words, and the library would make a Python tuple of each.
    """

    def __init__(self, sounds: list[str], folding: Codes) -> None:
        alphabet = np.unique(Canonical.of(sounds).codes)
        letters = np.zeros(SYLLABLES, np.int32)  # 0 is in no word
        letters[alphabet] = np.arange(1, len(alphabet) + 1)
        self._letters, self._longest = letters[folding], max(map(len, sounds), default=1)

        # Node 0 is a dead end, and node 1 the root.
        prefixes = dict.fromkeys(word[:length] for word in sounds for length in range(1, len(word) + 1))
        node = {prefix: number for number, prefix in enumerate(["", *prefixes], 1)}
        self._next = np.zeros((len(node) + 1, len(alphabet) + 1), np.int32)
        last = letters[Canonical.of([prefix[-1] for prefix in prefixes]).codes]
        self._next[[node[prefix[:-1]] for prefix in prefixes], last] = np.arange(2, len(node) + 1)
        self._word = np.full(len(node) + 1, -1)
        self._word[[node[word] for word in sounds]] = np.arange(len(sounds))

    def find(self, codes: Codes) -> Stretches:
        letters = np.append(self._letters.take(codes), np.zeros(self._longest, np.int32))
        node: Ints = np.ones(len(codes), np.int64)
        start, found = np.arange(len(codes)), []
        for length in range(1, self._longest + 1):
            reached = self._next.take(node * self._next.shape[1] + letters[length - 1 :].take(start))
            alive = np.flatnonzero(reached > 0)
            start, node = start.take(alive), reached.take(alive).astype(np.int64)
            word = self._word.take(node)
            whole = np.flatnonzero(word >= 0)
            found.append(Stretches(word.take(whole), start.take(whole), start.take(whole) + length))
        return Stretches.concat(found)
