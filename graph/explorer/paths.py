"""The shortest path between two nodes, sought from both ends, through nothing that everyone shares."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from graph.explorer import views
from graph.explorer.relations import Key, Period, Relation
from graph.store import GraphStore
from records.links import Standing

# A path may begin or end at one of these, and never passes through it.
ENDS_ONLY = ("Ring", "Amount")
WITHIN_CALL = ("Fact", "Entity")


class Bound(StrEnum):
    HOPS = "hops"
    NODES = "nodes"
    SECONDS = "seconds"


@dataclass(frozen=True)
class Bounds:
    hops: int = 6
    nodes: int = 20_000
    seconds: float = 15
    hub: int = 1_000  # a node with more neighbours than this is not passed through


@dataclass
class Search:
    path: list[Key] = field(default_factory=list)
    stopped: Bound | None = None  # with no path and no bound, there is none but through what was avoided
    hubs: set[Key] = field(default_factory=set)
    visited: int = 0


@dataclass
class _Side:
    came_from: dict[Key, Key | None]
    front: dict[Key, int]  # the nodes reached last, and how many neighbours each has

    def trail(self, key: Key | None) -> Iterator[Key]:
        while key:
            yield key
            key = self.came_from[key]


def shortest(store: GraphStore, start: Key, end: Key, period: Period, bounds: Bounds) -> Search:
    """Edges are followed either way. A link counts only if it is strong or accepted."""
    if start == end:
        return Search([start], visited=1)
    walk = _Walk(store, period, {start, end})
    degrees, search = walk.degrees([start, end]), Search()
    first, second = sides = [_Side({key: None}, {key: degrees[key]}) for key in (start, end)]
    deadline = time.monotonic() + bounds.seconds
    for _ in range(bounds.hops):
        near, far = sorted(sides, key=lambda side: sum(side.front.values()))
        search.visited = len(first.came_from) + len(second.came_from)
        if not (cost := sum(near.front.values())):
            return search
        if search.visited + cost > bounds.nodes or time.monotonic() > deadline:
            search.stopped = Bound.NODES if search.visited + cost > bounds.nodes else Bound.SECONDS
            return search
        reached = {
            target: source
            for source, target in sorted(walk.steps(list(near.front)), reverse=True)
            if target not in near.came_from and target not in search.hubs
        }
        near.came_from |= reached
        if met := min(reached.keys() & far.came_from.keys(), default=None):
            search.path = [*reversed(list(first.trail(met))), *list(second.trail(met))[1:]]
            return search
        near.front = dict.fromkeys(reached, 0) | walk.degrees(list(reached))
        for hub in [key for key, degree in near.front.items() if degree > bounds.hub]:
            search.hubs.add(hub)
            del near.front[hub], near.came_from[hub]
    search.stopped = Bound.HOPS if first.front and second.front else None
    return search


@dataclass(frozen=True)
class _Walk:
    store: GraphStore
    period: Period
    ends: set[Key]

    def degrees(self, keys: list[Key]) -> Counter[Key]:
        return views.degrees(self.store, keys, self.period, self._is_open)

    def steps(self, keys: list[Key]) -> Iterator[tuple[Key, Key]]:
        for way, (source, name, remark) in views.around(
            self.store, "steps", keys, self.period, self._is_open
        ):
            target = Key(way.other, name)
            if way.type == "LINKED":
                if remark in (Standing.ACCEPTED, Standing.STRONG):
                    yield Key(way.label, source), target
            elif target in self.ends or not (remark or way.other in ENDS_ONLY):
                yield Key(way.label, source), target

    def _is_open(self, way: Relation) -> bool:
        labels = {end.label for end in self.ends}
        if way.other in WITHIN_CALL:
            return bool(labels.intersection(WITHIN_CALL))
        return way.type != "QUALIFIED_BY" and (way.other in labels or way.other not in ENDS_ONLY)
