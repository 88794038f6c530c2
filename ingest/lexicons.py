"""Finds every place where a listed word is said, however it is spelt within one folding of sounds.

A trie is walked from every syllable at once. An Aho-Corasick library takes longer to build for 100,000
words, and makes a Python tuple of each of a call's hundreds of hits.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ingest.stretches import Ints, Stretches
from records.canonical import SYLLABLES, Canonical

Codes = NDArray[np.uint16]

LONG_PHRASE = 4  # syllables, which fill one 64-bit integer
_SIEVE_BITS = 20
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing


class ShortWords:
    """Of fewer than LONG_PHRASE syllables. `kinds` numbers the words, and those that fold alike share one."""

    def __init__(self, words: list[str], folding: Codes) -> None:
        spelt = Canonical.of(words)
        alphabet, letters = np.unique_inverse(folding[spelt.codes])
        letter_of = np.zeros(SYLLABLES, np.int64)  # 0 is in no word
        letter_of[alphabet] = np.arange(1, len(alphabet) + 1)
        self._letters = letter_of[folding]

        # Node 0 is a dead end, and node 1 the root.
        self.kinds = np.ones(len(words), np.int64)
        edges = np.concatenate([[0, 0], *_grown(self.kinds, 2, letters + 1, spelt.bounds, 0)])
        self.size = len(edges)
        self._next = np.zeros((self.size, len(alphabet) + 1), np.min_scalar_type(self.size))
        self._next[np.divmod(edges[2:], SYLLABLES + 1)] = np.arange(2, self.size)
        self._is_word = np.bincount(self.kinds, minlength=self.size) > 0

    def find(self, codes: Codes) -> Stretches:
        """By start, and shortest first."""
        longest, width = LONG_PHRASE - 1, np.int64(self._next.shape[1])
        letters = np.append(self._letters.take(codes), np.zeros(longest, np.int64))
        nodes: np.ndarray = np.empty((len(codes), longest), self._next.dtype)
        node: np.ndarray = np.ones(1, self._next.dtype)
        for depth in range(longest):
            node = nodes[:, depth] = self._next.take(node * width + letters[depth : depth + len(codes)])
        found = np.flatnonzero(self._is_word.take(nodes))
        start = found // longest
        return Stretches(nodes.take(found).astype(np.int64), start, found - start * (longest - 1) + 1)


class Phrases:
    """As ShortWords, for longer ones. Few places begin like one, so a sieve of openings comes first."""

    def __init__(self, words: list[str], folding: Codes) -> None:
        spelt = Canonical.of(words)
        self._folding, letters = folding, _padded(folding[spelt.codes])
        self._openings, self.kinds = np.unique_inverse(_openings(letters)[spelt.bounds[:-1]])
        self._sieve = np.zeros(1 << _SIEVE_BITS, np.bool_)
        self._sieve[_hashed(self._openings)] = True
        self._levels = list(_grown(self.kinds, len(self._openings), letters, spelt.bounds, LONG_PHRASE))
        self.size = len(self._openings) + sum(map(len, self._levels))
        self._is_word = np.bincount(self.kinds, minlength=self.size) > 0

    def find(self, codes: Codes) -> Stretches:
        letters = _padded(self._folding.take(codes))
        openings = _openings(letters)
        start = np.flatnonzero(self._sieve.take(_hashed(openings)))
        start = start[
            np.argsort(openings[start])
        ]  # a search for keys in order stays in the processor's cache
        keys, first, found = openings[start], 0, []
        for length, level in enumerate([self._openings, *self._levels], LONG_PHRASE):
            place = np.searchsorted(level, keys)
            alive = np.flatnonzero(level.take(place, mode="clip") == keys)
            start, node = start[alive], place[alive] + first
            found.append(Stretches(node, start, start + length)[self._is_word[node]])
            keys, first = node * (SYLLABLES + 1) + letters[start + length], first + len(level)
        return Stretches.concat(found)


def _grown(nodes: Ints, size: int, letters: Ints | Codes, bounds: Ints, depth: int) -> Iterator[Ints]:
    """A trie's levels below `depth`, as sorted keys of a node and a letter. New nodes count on from `size`.

    Each word's node in `nodes` is moved down to where the word ends.
    """
    lengths = np.diff(bounds)
    for place in range(depth, lengths.max(initial=0)):
        longer = np.flatnonzero(lengths > place)
        level, reached = np.unique_inverse(nodes[longer] * (SYLLABLES + 1) + letters[bounds[longer] + place])
        nodes[longer] = size + reached
        size += len(level)
        yield level


def _padded(letters: Codes) -> Codes:
    """With a letter that is in no word, so that a walk stops at the end."""
    return np.append(letters, np.full(LONG_PHRASE, SYLLABLES, np.uint16))


def _openings(padded: Codes) -> Ints:
    """The LONG_PHRASE letters from each one on, as one integer."""
    return np.ndarray(len(padded) - LONG_PHRASE, np.int64, padded, strides=padded.strides)


def _hashed(openings: Ints) -> Ints:
    return (openings.view(np.uint64) * _SCATTER >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)
