"""Nodes, their neighbours a page at a time, and the edges among a set of them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from unicodedata import normalize

from graph.answers import Element, Question, Row
from graph.cypher import statement
from graph.explorer.relations import Key, Period, Relation, by_label, relations
from graph.schema import MEMBERS, RELATIONSHIPS
from graph.store import GraphStore

# Where words are sought, and where digits are, however they were spaced.
WORDS = {"Ring": "id", "Account": "holder", "Call": "name", "Report": "name", "Party": "name"}
WORDS |= dict.fromkeys(("Persona", "Website", "Messenger", "App", "Detail"), "value")
DIGITS = {"Account": "number", "Phone": "value"}
MINOR = ("Fact", "Amount")
FIRST, FIRST_MEMBERS = 10, 30


class Count(NamedTuple):
    relation: Relation
    neighbours: int
    edges: int
    amount: int | None


@dataclass(frozen=True)
class Edge:
    """All the transfers from one node to another are one, with their count, amount, first and last."""

    type: str
    source: Key
    target: Key
    properties: dict[str, Any]


def nodes(store: GraphStore, keys: Iterable[Key]) -> dict[Key, Element]:
    """In the order given, without those that the graph lacks."""
    wanted = list(keys)
    questions = [
        Question(statement("explorer/nodes", LABEL=f"`{label}`"), label, ids)
        for label, ids in by_label(wanted).items()
    ]
    found = {
        Key(question.label, node["id"]): node
        for question, rows in zip(questions, store.look(questions), strict=True)
        for (node,) in rows
    }
    return {key: found[key] for key in wanted if key in found}


def counts(store: GraphStore, key: Key, period: Period) -> list[Count]:
    ways = relations(key.label)
    answers = store.look([way.ask("count", [key.id], period) for way in ways])
    return [
        Count(way, neighbours, edges, weight if way.type == "TRANSFER" else None)
        for way, rows in zip(ways, answers, strict=True)
        for neighbours, edges, weight in rows
        if edges
    ]


def neighbours(store: GraphStore, key: Key, way: Relation, period: Period, most: int) -> list[Key]:
    """The most money, the strongest link, the highest score or the most attention first."""
    (rows,) = store.look([way.ask("neighbours", [key.id], period, most=most)])
    return [Key(way.other, name) for name, _ in rows]


def degrees(
    store: GraphStore, keys: Iterable[Key], period: Period, wanted: Callable[[Relation], bool]
) -> Counter[Key]:
    """How many neighbours each has, summed over the wanted relations."""
    found: Counter[Key] = Counter()
    for way, (name, count) in around(store, "degrees", keys, period, wanted):
        found[Key(way.label, name)] += count
    return +found


def around(
    store: GraphStore, name: str, keys: Iterable[Key], period: Period, wanted: Callable[[Relation], bool]
) -> Iterator[tuple[Relation, Row]]:
    """A statement's rows for each wanted relation. The embedded graph cannot start one at qualifiers."""
    ids = by_label(key for key in keys if key.label != "Qualifier")
    ways = [way for label in ids for way in relations(label) if wanted(way)]
    answers = store.look([way.ask(name, ids[way.label], period) for way in ways])
    return ((way, row) for way, rows in zip(ways, answers, strict=True) for row in rows)


def opening(store: GraphStore, key: Key, period: Period) -> list[Key]:
    """What is worth seeing first beside a node. For a ring, also the things that its members share."""
    ways = [way for way in relations(key.label) if key.label not in MEMBERS or way.other not in MINOR]
    ways = [way for way in ways if way.other != "Entity" or key.label == "Fact"]
    most = FIRST_MEMBERS if key.label == "Ring" else FIRST
    answers = store.look([way.ask("neighbours", [key.id], period, most=most) for way in ways])
    found = [Key(way.other, name) for way, rows in zip(ways, answers, strict=True) for name, _ in rows]
    if key.label == "Ring":
        steps = around(store, "steps", found, period, lambda way: way.type == "NAMES")
        named = Counter(Key(way.other, name) for way, (_, name, common) in steps if not common)
        shared = sorted((-count, thing) for thing, count in named.items() if thing.label not in MINOR)
        found += [thing for count, thing in shared if count < -1][:FIRST_MEMBERS]
    return list(dict.fromkeys(found))


def edges(store: GraphStore, keys: Iterable[Key], period: Period) -> list[Edge]:
    ids = by_label(keys)
    ways = [
        Relation(source, name, "out", target)
        for name, relationship in RELATIONSHIPS.items()
        for source, target in relationship.ends
        if source in ids and target in ids
    ]
    questions = [
        way.ask(
            "folded" if way.type == "TRANSFER" else "edges", ids[way.label], period, targets=ids[way.other]
        )
        for way in ways
    ]
    found = [
        Edge(
            way.type,
            Key(way.label, source),
            Key(way.other, target),
            _folded(*rest) if way.type == "TRANSFER" else rest[0],
        )
        for way, rows in zip(ways, store.look(questions), strict=True)
        for source, target, *rest in rows
    ]
    return sorted(found, key=lambda edge: (edge.type, edge.source, edge.target))


def transfers(store: GraphStore, source: Key, target: Key, period: Period, most: int) -> list[Row]:
    """id, at, precision, amount, flagged, inferred: those folded into one edge, earliest first."""
    if (source.label, target.label) not in RELATIONSHIPS["TRANSFER"].ends:
        return []
    way = Relation(source.label, "TRANSFER", "out", target.label)
    return store.look([way.ask("transfers", [source.id], period, target=target.id, most=most)])[0]


def search(store: GraphStore, typed: str, most: int) -> list[Key]:
    """Closest first."""
    text = normalize("NFKC", typed).encode(errors="replace").decode().strip().lower()
    sought = [(label, name, text) for label, name in WORDS.items()] if text else []
    if number := re.fullmatch(r"(?:\+82|\d{3}:)?(\d{3,})", re.sub(r"[\s().\-\u2010-\u2015]", "", text)):
        sought = [(label, name, number[1]) for label, name in DIGITS.items()] + sought
    questions = [
        Question(
            statement("explorer/search", LABEL=f"`{label}`", PROPERTY=name),
            label,
            [],
            {"text": part, "most": most},
        )
        for label, name, part in sought
    ]
    found = [
        (length - len(question.parameters["text"]), Key(question.label, name))
        for question, rows in zip(questions, store.look(questions), strict=True)
        for name, length in rows
    ]
    return list(dict.fromkeys(key for _, key in sorted(found)))[:most]


def largest_rings(store: GraphStore, most: int) -> list[Key]:
    (rows,) = store.look([Question(statement("explorer/rings"), "Ring", [], {"most": most})])
    return [Key("Ring", name) for name, _ in rows]


def _folded(count: int, amount: int, first: int, last: int, flagged: int, inferred: int) -> dict[str, Any]:
    since, until = (datetime(1970, 1, 1) + timedelta(seconds=second) for second in (first, last))
    told = {"count": count, "amount": amount, "first": since, "last": until}
    return told | {"flagged": flagged, "inferred": inferred}
