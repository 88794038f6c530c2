"""A call's text without its spacing, on which every detail is found."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation
from numpy.typing import NDArray

from ingest.squeezed import Squeezed
from records.links import Mention

Spans = dict[str, list[tuple[int, int]]]
_DROPPED = [ord(character) for character in " \n,"]


@dataclass(frozen=True)
class Detail:
    """`start` and `end` index the squeezed text."""

    kind: Mention
    value: str
    key: str | None
    weight: float
    start: int
    end: int
    office: str | None = None


def squeeze(text: str) -> Squeezed:
    """Engines put commas where they hear a pause. A prepared text has no other white space than these."""
    return Squeezed(text.replace(",", " "))


def places_in(text: str) -> NDArray[np.intp]:
    """Where each character of `squeeze(text)` stands in the text."""
    return np.flatnonzero(~np.isin(np.frombuffer(text.encode("utf-32-le"), np.uint32), _DROPPED))


class Anchors:
    """Finds the words of several named lists in one pass."""

    def __init__(self, lists: dict[str, Iterable[str]]) -> None:
        self._lists = list(lists)
        self._entries = [(name, word) for name, words in lists.items() for word in words]
        self._automaton = AhoCorasick([word for _, word in self._entries], implementation=Implementation.DFA)

    def find(self, text: str) -> Spans:
        """For each list the start and end of its words, in the order of their ends."""
        found: Spans = {name: [] for name in self._lists}
        for entry, start, end in self._automaton.find_matches_as_indexes(text, overlapping=True):
            found[self._entries[entry][0]].append((start, end))
        return found
