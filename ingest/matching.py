"""Finds every pattern in a batch of calls at once: first the words, then their order by joins."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from ingest.lexicons import Phrases, ShortWords, sounds_of
from ingest.patterns import Pattern, Slot
from ingest.stretches import Ints, Partition, Stretches, ranges
from records.canonical import Canonical, folding

# A short word folded heavily would sound like too many others; a long phrase stays distinct.
LONG_PHRASE = 4
LIGHT = folding(vowels="ㅐㅔㅒㅖ ㅚㅙㅞ", finals="ㅅㅆ")
HEAVY = folding(
    initials="ㄱㄲㅋ ㄷㄸㅌ ㅂㅃㅍ ㅅㅆ ㅈㅉㅊ",
    vowels="ㅐㅔㅒㅖㅚㅙㅞ ㅓㅗㅝ ㅕㅛ ㅡㅜ ㅣㅢㅟ ㅏㅘ",
    finals="ㄴㅇㅁ ㄱㄲㅋ ㄷㅅㅆㅈㅊㅌ ㅂㅍㅄ",
)

# A hit is one integer, so that hits can be searched by slot and then by place: slot, start, length.
_LENGTH_BITS = 8
_PLACE_BITS = 32


class Matcher:
    def __init__(self, patterns: Sequence[Pattern], clause_end: Slot) -> None:
        slots = list(dict.fromkeys([clause_end, *(step.slot for pattern in patterns for step in pattern)]))
        # Slot 0 is the end of a clause.
        number = {slot: n for n, slot in enumerate(slots)}
        self._slot_count = len(slots)
        short, long = _sounds(slots)
        self._short, self._long = ShortWords(list(short), LIGHT), Phrases(list(long), HEAVY)
        self._first_long, slots_of = len(short), [*short.values(), *long.values()]
        # NumPy sorts small integers by radix, which is several times as fast.
        self._slots = np.fromiter(chain.from_iterable(slots_of), np.min_scalar_type(2 * len(slots)))
        self._bounds = np.cumsum([0, *map(len, slots_of)])
        self._length = np.array([len(pattern) for pattern in patterns])
        self._first = np.cumsum(self._length) - self._length
        steps = [(number[s.slot], s.gap, s.leaves_clause) for pattern in patterns for s in pattern]
        self._slot, self._gap, self._leaves_clause = np.array(steps, np.int64).T

    def find(self, text: Canonical, calls: Partition) -> tuple[Stretches, Partition]:
        """The matches, whose kind is the pattern's number, by start and longest first; and the clauses."""
        hits = self._hits(text, calls)
        clause_ends = _unpack(hits[_rows(hits, np.zeros(1, np.int64))[1]]).end
        clauses = Partition.at(_distinct(np.concatenate([clause_ends, calls.bounds])))

        pattern, rows = _rows(hits, self._slot[self._first])
        begun = _unpack(hits[rows])
        partial, done, step = Stretches(pattern, begun.start, begun.end), [], 1
        while True:
            complete = self._length[partial.kind] == step
            done.append(partial[complete])
            if complete.all():
                break
            partial = self._extend(partial[~complete], step, hits, calls, clauses)
            step += 1
        matches = Stretches.concat(done)
        return matches[np.lexsort((matches.kind, -matches.end, matches.start))], clauses

    def _hits(self, text: Canonical, calls: Partition) -> Ints:
        """Sorted, and without those that lie inside one of their slot's exclusions."""
        long = self._long.find(text.codes)
        long = Stretches(long.kind + self._first_long, long.start, long.end)
        words = Stretches.concat([self._short.find(text.codes), long])
        words = words[words.end <= calls.end_of(words.start)]
        places = words.start << _LENGTH_BITS | words.end - words.start
        order = np.argsort(places, kind="stable")
        word = words.kind[order]
        i, j = ranges(self._bounds[word], self._bounds[word + 1])
        slots = self._slots[j]
        by_slot = np.argsort(slots, kind="stable")
        hits = _key(slots[by_slot].astype(np.int64), 0) | places[order][i[by_slot]]
        hits, banned = np.split(hits, [np.searchsorted(hits, _key(np.int64(self._slot_count), 0))])
        bans = _unpack(banned)
        slot = bans.kind - self._slot_count
        i, j = ranges(*np.searchsorted(hits, [_key(slot, bans.start), _key(slot, bans.end)]))
        return np.delete(hits, j[_unpack(hits[j]).end <= bans.end[i]])

    def _extend(
        self, partial: Stretches, step: int, hits: Ints, calls: Partition, clauses: Partition
    ) -> Stretches:
        row, last = self._first[partial.kind] + step, partial.end - 1
        limit = np.where(self._leaves_clause[row], calls.end_of(last), clauses.end_of(last))
        limit = np.minimum(limit, partial.end + self._gap[row] + 1)
        slot = self._slot[row]
        i, j = ranges(*np.searchsorted(hits, [_key(slot, partial.end), _key(slot, limit)]))
        longer = Stretches(partial.kind[i], partial.start[i], _unpack(hits[j]).end)
        # Of the ways to reach one place, the shortest is kept, so repetitive text cannot multiply them.
        longer = longer[np.argsort(-longer.start, kind="stable")]
        return longer[np.unique(_key(longer.kind, longer.end), return_index=True)[1]]


def _sounds(slots: list[Slot]) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    """Each short word's slots, and each long one's. The exclusions of slot n are slot n + len(slots)."""
    short: dict[str, list[int]] = {}
    long: dict[str, list[int]] = {}
    for n, words in enumerate([slot.words for slot in slots] + [slot.exclusions for slot in slots]):
        for word in words:
            (long if len(word) >= LONG_PHRASE else short).setdefault(word, []).append(n)
    return sounds_of(short, LIGHT), sounds_of(long, HEAVY)


def _distinct(places: Ints) -> Ints:
    """Sorted. They are nearly in order already, which only the stable sort makes use of."""
    places = np.sort(places, kind="stable")
    return places[np.diff(places, prepend=-1) > 0]


def _rows(hits: Ints, slots: Ints) -> tuple[Ints, Ints]:
    return ranges(*np.searchsorted(hits, [_key(slots, 0), _key(slots + 1, 0)]))


def _key(slot: Ints | np.int64, start: Ints | int) -> Ints:
    return np.asarray((slot << _PLACE_BITS | start) << _LENGTH_BITS)


def _unpack(hits: Ints) -> Stretches:
    start = hits >> _LENGTH_BITS & (1 << _PLACE_BITS) - 1
    return Stretches(hits >> _LENGTH_BITS + _PLACE_BITS, start, start + (hits & (1 << _LENGTH_BITS) - 1))
