"""The ways out of a node. Only names from the schema get into a statement: ids are parameters."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any, Literal, NamedTuple

from graph.answers import Question
from graph.cypher import statement
from graph.schema import MEMBERS, NODES, RELATIONSHIPS
from records.errors import RingtraceError

LABELS = tuple(label for label in NODES if label != "Graph")
NOT_A_NODE = "A node is written as its label and id, such as Ring:R1."
BACKWARDS = "The period ends before it begins."
Direction = Literal["out", "in", "both"]
_ARROWS = {"out": "-[r:{}]->", "in": "<-[r:{}]-", "both": "-[r:{}]-"}
_WEIGHTS = {"TRANSFER": "r.amount", "LINKED": "r.strength"}


class Key(NamedTuple):
    label: str
    id: str

    @classmethod
    def parse(cls, written: str) -> "Key":
        label, _, name = written.partition(":")
        if label not in LABELS or not name:
            raise RingtraceError(NOT_A_NODE)
        return cls(label, name.encode(errors="replace").decode())

    def __str__(self) -> str:
        return f"{self.label}:{self.id}"


@dataclass(frozen=True)
class Period:
    """Both days count. It bounds transfers, calls and reports, and what has no time passes it."""

    since: date | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        if self.since and self.until and self.until < self.since:
            raise RingtraceError(BACKWARDS)

    @property
    def seconds(self) -> dict[str, int]:
        first, last = (
            (day - date(1970, 1, 1)).days for day in (self.since or date.min, self.until or date.max)
        )
        return {"since": first * 86_400, "until": (last + 1) * 86_400}


class Relation(NamedTuple):
    label: str
    type: str
    direction: Direction
    other: str

    def ask(self, name: str, ids: list[str], period: Period, **parameters: Any) -> Question:
        timed = "m.second" if self.other in MEMBERS else "$since"
        ranked = {"Fact": "m.attention", "Call": "m.score", "Report": "m.amount"}.get(self.other, "0")
        shared = "m.common" if "common" in NODES[self.other].properties else "false"
        cypher = statement(
            f"explorer/{name}",
            LABEL=f"`{self.label}`",
            OTHER=f"`{self.other}`",
            SECOND="r.second" if self.type == "TRANSFER" else timed,
            WEIGHT=_WEIGHTS.get(self.type, ranked),
            REMARK="r.standing" if self.type == "LINKED" else shared,
            EDGE=_ARROWS[self.direction].format(self.type),
        )
        return Question(cypher, self.label, ids, period.seconds | parameters)


@cache
def relations(label: str) -> tuple[Relation, ...]:
    found: dict[Relation, None] = {}
    for name, relationship in RELATIONSHIPS.items():
        for source, target in relationship.ends:
            if source == label:
                found[Relation(label, name, "both" if name == "LINKED" else "out", target)] = None
            if target == label and name != "LINKED":
                found[Relation(label, name, "in", source)] = None
    return tuple(found)


def by_label(keys: Iterable[Key]) -> dict[str, list[str]]:
    ids = defaultdict(list)
    for key in dict.fromkeys(keys):
        ids[key.label].append(key.id)
    return dict(ids)
