"""A detail, and the words near which details are looked for in a call's squeezed text."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from records.links import Mention

Spans = dict[str, list[tuple[int, int]]]


class Detail(NamedTuple):
    """`start` and `end` index the squeezed text."""

    kind: Mention
    value: str
    key: str | None
    weight: float
    start: int
    end: int
    office: str | None = None


class Anchors:
    """Finds the words of several named lists in one pass."""

    def __init__(self, lists: dict[str, Iterable[str]]) -> None:
        self._entries = [(name, word) for name, words in lists.items() for word in words]
        self._automaton = AhoCorasick([word for _, word in self._entries], implementation=Implementation.DFA)

    def find(self, text: str) -> Spans:
        """For each list the start and end of its words, in the order of their ends."""
        found: Spans = defaultdict(list)
        for entry, start, end in self._automaton.find_matches_as_indexes(text, overlapping=True):
            found[self._entries[entry][0]].append((start, end))
        return found
