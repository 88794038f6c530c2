"""Finds every pattern in a batch of calls at once: first the words, then their order by joins."""

from collections.abc import Sequence

import numpy as np

from ingest.patterns import Pattern, Slot
from ingest.stretches import Ints, Partition, Stretches
from ingest.vocabulary import Hits, Vocabulary
from records.canonical import Canonical

_PLACE_BITS = 40


class Matcher:
    def __init__(self, patterns: Sequence[Pattern], clause_end: Slot) -> None:
        # Slot 0 is the end of a clause.
        slots = list(dict.fromkeys([clause_end, *(step.slot for pattern in patterns for step in pattern)]))
        number = {slot: n for n, slot in enumerate(slots)}
        self._vocabulary = Vocabulary(slots)
        self._length = np.array([len(pattern) for pattern in patterns])
        # The steps of all patterns lie end to end.
        self._first = np.cumsum(self._length) - self._length
        self._pattern = np.repeat(np.arange(len(patterns)), self._length)
        steps = [(number[s.slot], s.gap, s.leaves_clause) for pattern in patterns for s in pattern]
        self._slot, self._gap, self._leaves_clause = np.array(steps, np.int64).T

    def find(self, text: Canonical, calls: Partition) -> tuple[Stretches, Partition]:
        """The matches, whose kind is the pattern's number, by start and longest first; and the clauses."""
        hits = Hits(self._vocabulary, text, calls)
        clause_ends = hits.words.end[hits.anywhere(np.zeros(1, np.int64))[1]]
        clauses = Partition.at(_distinct(np.concatenate([clause_ends, calls.bounds])))

        partial, done, step = self._openings(hits, calls, clauses), [], 1
        while True:
            complete = self._length[partial.kind] == step
            done.append(partial[complete])
            if complete.all():
                break
            partial = self._extend(partial[~complete], step, hits, calls, clauses)
            step += 1
        matches = Stretches.concat(done)
        return matches[np.lexsort((matches.kind, -matches.end, matches.start))], clauses

    def _openings(self, hits: Hits, calls: Partition, clauses: Partition) -> Stretches:
        """The first words that may lead to a match, found by going back from each pattern's rarest slot."""
        rarest = np.lexsort((hits.counts()[self._slot], self._pattern))[self._first]
        i, word = hits.anywhere(self._slot[rarest])
        step, found = rarest[i], []
        while True:
            pattern = self._pattern[step]
            first = step == self._first[pattern]
            opening = word[first]
            found.append(Stretches(pattern[first], hits.words.start[opening], hits.words.end[opening]))
            if first.all():
                return Stretches.concat(found)
            step, start = step[~first], hits.words.start[word[~first]]
            edge = np.where(self._leaves_clause[step], calls.start_of(start), clauses.start_of(start))
            slot = self._slot[step - 1]
            low = np.maximum(edge + 1, start - self._gap[step]) - self._vocabulary.longest[slot]
            i, word = hits.beginning_in(slot, low, start)
            step, word = np.divmod(_distinct(_key(step[i] - 1, word)), 1 << _PLACE_BITS)

    def _extend(
        self, partial: Stretches, step: int, hits: Hits, calls: Partition, clauses: Partition
    ) -> Stretches:
        row, last = self._first[partial.kind] + step, partial.end - 1
        limit = np.where(self._leaves_clause[row], calls.end_of(last), clauses.end_of(last))
        limit = np.minimum(limit, partial.end + self._gap[row] + 1)
        i, j = hits.beginning_in(self._slot[row], partial.end, limit)
        longer = Stretches(partial.kind[i], partial.start[i], hits.words.end[j])
        # Of the ways to reach one place, the shortest is kept, so repetitive text cannot multiply them.
        longer = longer[np.argsort(-longer.start, kind="stable")]
        return longer[np.unique(_key(longer.kind, longer.end), return_index=True)[1]]


def _distinct(numbers: Ints) -> Ints:
    """Sorted. `np.unique` hashes them first, which is several times as slow."""
    numbers = np.sort(numbers)
    return numbers[np.diff(numbers, prepend=-1) > 0]


def _key(kind: Ints, place: Ints) -> Ints:
    return kind << _PLACE_BITS | place
