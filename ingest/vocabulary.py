"""The words of every slot, and the places in a batch at which a slot is filled.

A common word fills dozens of slots, so a batch's words are found once, and asked about one slot at a time.
"""

from collections.abc import Sequence
from itertools import chain, compress

import numpy as np
import polars as pl

from ingest.lexicons import LONG_PHRASE, Phrases, ShortWords
from ingest.patterns import Slot
from ingest.stretches import Ints, Partition, Stretches, ranges
from records.canonical import Canonical, folding

# A short word folded heavily would sound like too many others; a long phrase stays distinct.
LIGHT = folding(vowels="ㅐㅔㅒㅖ ㅚㅙㅞ", finals="ㅅㅆ")
HEAVY = folding(
    initials="ㄱㄲㅋ ㄷㄸㅌ ㅂㅃㅍ ㅅㅆ ㅈㅉㅊ",
    vowels="ㅐㅔㅒㅖㅚㅙㅞ ㅓㅗㅝ ㅕㅛ ㅡㅜ ㅣㅢㅟ ㅏㅘ",
    finals="ㄴㅇㅁ ㄱㄲㅋ ㄷㅅㅆㅈㅊㅌ ㅂㅍㅄ",
)


class Vocabulary:
    """Words that fill the same slots are of one kind. The exclusions of slot n are slot n + `slot_count`."""

    def __init__(self, slots: Sequence[Slot]) -> None:
        self.slot_count = len(slots)
        lists = [slot.words for slot in slots] + [slot.exclusions for slot in slots]
        words = list(chain.from_iterable(lists))
        slot = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        self.longest = np.zeros(len(lists), np.int64)  # word, by slot
        np.maximum.at(self.longest, slot, lengths)

        long = lengths >= LONG_PHRASE
        self._short = ShortWords(list(compress(words, (~long).tolist())), LIGHT)
        self._long = Phrases(list(compress(words, long.tolist())), HEAVY)
        sound = np.empty(len(words), np.int64)
        sound[~long], sound[long] = self._short.kinds, self._long.kinds + self._short.size
        kinds = (
            pl.DataFrame({"sound": sound, "slot": slot})
            .group_by("sound")
            .agg("slot")
            .group_by("slot")
            .agg("sound")
            .with_row_index("kind")
        )
        self.kind_count = kinds.height
        # NumPy sorts small integers by radix, which is several times as fast.
        self._kind_of = np.zeros(self._short.size + self._long.size, np.min_scalar_type(kinds.height))
        kind, sound = kinds.select("kind", "sound").explode("sound").to_numpy().T
        self._kind_of[sound] = kind

        # Each slot with each kind that fills it: in order of slot, and as a table of bits.
        fillers = kinds.select("slot", "kind").explode("slot").unique().sort("slot")
        self.slots, self.kinds = fillers.to_numpy().T
        self._bits = np.zeros((len(lists), kinds.height // 8 + 1), np.uint8)
        np.bitwise_or.at(self._bits, (self.slots, self.kinds >> 3), (1 << (self.kinds & 7)).astype(np.uint8))

    def find(self, text: Canonical, calls: Partition) -> Stretches:
        """In order of start."""
        long = self._long.find(text.codes)
        long = Stretches(long.kind + self._short.size, long.start, long.end)
        words = Stretches.concat([self._short.find(text.codes), long])
        order = np.argsort(words.start, kind="stable")
        words = words[order[(words.end <= calls.end_of(words.start))[order]]]
        return Stretches(self._kind_of.take(words.kind), words.start, words.end)

    def fills(self, kind: Ints, slot: Ints) -> Ints:
        """The rows at which the kind fills the slot."""
        byte = self._bits.take(slot * self._bits.shape[1] + (kind >> 3))
        return np.flatnonzero(byte >> (kind & 7) & 1 > 0)


class Hits:
    """A batch's `words`. An answer is each pair (i, j) where word j fills slots[i], and is not excluded."""

    def __init__(self, vocabulary: Vocabulary, text: Canonical, calls: Partition) -> None:
        self._vocabulary = vocabulary
        self.words = vocabulary.find(text, calls)
        self._first_from = _bounds(self.words.start, len(text.codes))
        self._by_kind = np.argsort(self.words.kind, kind="stable")
        self._first_of = _bounds(self.words.kind, vocabulary.kind_count)

    def counts(self) -> Ints:
        """By slot, with the words that are excluded."""
        said = np.diff(self._first_of)[self._vocabulary.kinds]
        return np.bincount(self._vocabulary.slots, said).astype(np.int64)

    def anywhere(self, slots: Ints) -> tuple[Ints, Ints]:
        i, filler = ranges(*np.searchsorted(self._vocabulary.slots, [slots, slots + 1]))
        kind = self._vocabulary.kinds[filler]
        k, j = ranges(self._first_of[kind], self._first_of[kind + 1])
        return self._allowed(slots, i[k], self._by_kind[j])

    def beginning_in(self, slots: Ints, low: Ints, high: Ints) -> tuple[Ints, Ints]:
        return self._allowed(slots, *self._filling(slots, low, high))

    def _filling(self, slots: Ints, low: Ints, high: Ints) -> tuple[Ints, Ints]:
        i, j = ranges(self._first_from.take(low, mode="clip"), self._first_from.take(high))
        kept = self._vocabulary.fills(self.words.kind.take(j), slots.take(i))
        return i.take(kept), j.take(kept)

    def _allowed(self, slots: Ints, i: Ints, j: Ints) -> tuple[Ints, Ints]:
        bans = slots[i] + self._vocabulary.slot_count
        reach = self._vocabulary.longest[bans]
        doubted = np.flatnonzero(reach > 0)
        words = self.words[j[doubted]]
        k, ban = self._filling(bans[doubted], words.end - reach[doubted], words.start + 1)
        banned = doubted[k[words.end[k] <= self.words.end[ban]]]
        return np.delete(i, banned), np.delete(j, banned)


def _bounds(values: Ints, size: int) -> Ints:
    """How many of the values are less than each number from 0 to `size`."""
    return np.append(0, np.bincount(values, minlength=size).cumsum())
