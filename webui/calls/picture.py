"""A call's facts as Cytoscape's elements: entity, fact, entity, with each fact's qualifiers."""

from collections.abc import Sequence
from typing import Any

from webui.calls.shapes import Fact
from webui.formats import term

_UNNAMED = ("caller", "victim", "requested_action")


def entity_name(kind: str, name: str) -> str:
    return term(kind, "entities") if kind in _UNNAMED or name == kind else name


def relation_name(fact: Fact) -> str:
    name = term(fact.relation, "relations")
    return f"{name} ({term(fact.act, 'acts')})" if fact.turned else name


def elements(facts: Sequence[Fact]) -> list[dict[str, Any]]:
    """`facts` come most attended first, and are numbered so."""
    nodes: dict[str, dict[str, Any]] = {}
    edges = []
    for rank, fact in enumerate(facts, 1):
        key, weight = f"fact-{fact.fact}", (fact.attention or 0) / (facts[0].attention or 1)
        qualifiers = " · ".join(term(one.value, one.family) for one in fact.qualifiers)
        label = f"{rank}. {relation_name(fact)}\n{qualifiers}".strip()
        nodes[key] = {"kind": "fact", "label": label, "weight": weight, "at": fact.start}
        ends = []
        for kind, name in ((fact.subject_type, fact.subject), (fact.object_type, fact.object)):
            ends.append(f"{kind}:{name}")
            label = " · ".join(dict.fromkeys([entity_name(kind, name), term(kind, "entities")]))
            nodes[ends[-1]] = {"kind": "entity", "type": kind, "label": label}
        edges += [{"source": ends[0], "target": key}, {"source": key, "target": ends[1]}]
    return [{"data": data} for data in (*({"id": key, **node} for key, node in nodes.items()), *edges)]
