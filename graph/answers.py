"""What is asked of a store in Cypher, and its answer as plain values."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from graph.limits import Limits
from graph.schema import NODES, REAL, RELATIONSHIPS, TEXT, TIME, TRUTH, WHOLE, Node, Relationship

Row = list[Any]
Element = dict[str, Any]  # as graph.values.element makes it
_TYPES = {TEXT: str, WHOLE: int, REAL: float, TRUTH: bool, TIME: datetime}


class Question(NamedTuple):
    """One of Ringtrace's own statements. It starts at `n`: the nodes of `label` whose ids are `ids`."""

    cypher: str
    label: str
    ids: list[str]
    parameters: Mapping[str, Any] = {}

    @property
    def arguments(self) -> dict[str, Any]:
        return {"ids": self.ids, "id": self.ids[0] if self.ids else "", **self.parameters}


def is_declared(element: Element) -> bool:
    """Whether it is of the schema. A map can pass for a node, and Neo4j may hold a user's own."""
    kinds: Mapping[str, Node | Relationship]
    name, kinds = (element["_label"], NODES) if "_label" in element else (element["_type"], RELATIONSHIPS)
    if not isinstance(name, str) or name not in kinds:
        return False
    declared = {"id": TEXT, **kinds[name].properties}
    needed = ("id",) if kinds is NODES else ("at", "amount") if name == "TRANSFER" else ()
    return all(key in element for key in needed) and all(
        isinstance(element[key], _TYPES[kind]) for key, kind in declared.items() if key in element
    )


@dataclass
class Sighted:
    """The nodes and relationships in some rows, under the engine's own ids."""

    nodes: dict[Hashable, Element] = field(default_factory=dict)
    edges: dict[Hashable, tuple[Hashable, Hashable, Element]] = field(default_factory=dict)


@dataclass
class Answer:
    columns: list[str]
    rows: list[Row] = field(default_factory=list)
    more: bool = False  # there are rows beyond these
    sighted: Sighted = field(default_factory=Sighted)
    characters: int = 0

    def take(self, row: Row, sighted: Sighted, limits: Limits) -> bool:
        """Adds the row if the limits leave room, and says whether they did."""
        if limits.characters:
            self.characters += len(str(row))
        if len(self.rows) == limits.rows or self.characters > limits.characters:
            if not limits.cuts:
                raise limits.too_long()
            if not self.rows:
                raise limits.too_wide()
            self.more = True
            return False
        self.rows.append(row)
        if limits.cuts:
            self.sighted.nodes |= sighted.nodes
            self.sighted.edges |= sighted.edges
        return True
