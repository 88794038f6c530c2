"""Cuts a transcript into runs of text, so that spans which overlap or cross turns can all be marked."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

Span = tuple[int, int]


@dataclass(frozen=True)
class Run:
    text: str
    spans: list[str]  # the keys of all that cover it
    opens: list[str]  # those for which it is the first run


def runs_by_turn(text: str, turns: Sequence[Span], spans: Mapping[str, Span]) -> list[list[Run]]:
    """`turns` are in order, and do not overlap."""
    starting = defaultdict(list)
    for key, (start, _) in spans.items():
        starting[start].append(key)
    cuts = sorted({edge for span in (*turns, *spans.values()) for edge in span})
    runs: list[list[Run]] = [[] for _ in turns]
    covering: list[str] = []
    opened: set[str] = set()
    turn = 0
    for start, end in pairwise(cuts):
        covering = [key for key in covering + starting[start] if spans[key][1] > start]
        while turn < len(turns) and turns[turn][1] <= start:
            turn += 1
        if turn < len(turns) and turns[turn][0] <= start:
            runs[turn].append(Run(text[start:end], covering, [key for key in covering if key not in opened]))
            opened.update(covering)
    return runs
