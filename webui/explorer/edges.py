"""An edge, with the evidence that it rests on."""

from collections import defaultdict
from typing import Any

from pydantic import BaseModel, Field

from graph.answers import Element, Sighted, is_declared
from graph.explorer.relations import LABELS, Key
from graph.explorer.views import Edge
from webui import formats
from webui.explorer import names, nodes
from webui.explorer.nodes import Details, GraphNode, stated
from webui.language import _, pgettext


class GraphEdge(BaseModel):
    key: str
    type: str
    source: str
    target: str
    name: str = Field(description="Its type, in the reader's language.")
    title: str
    quote: str | None
    details: Details
    properties: dict[str, Any] = Field(
        description="All the transfers from one node to another are one edge, with their `count`, `amount`, "
        "`first` and `last`, and how many are `flagged` and `inferred`."
    )


class Drawing(BaseModel):
    nodes: list[GraphNode]
    edges: list[GraphEdge]
    loose: int = Field(description="How many relationships are left out, for want of a node at each end.")


def shown(edge: Edge) -> GraphEdge:
    title, details = _words(edge)
    part = edge.properties.get("id") or edge.properties.get("role", "")
    return GraphEdge(
        key=f"{edge.type}|{edge.source}|{edge.target}|{part}",
        type=edge.type,
        source=str(edge.source),
        target=str(edge.target),
        name=_("Transfers") if edge.type == "TRANSFER" else names.relationship(edge.type),
        title=title,
        quote=edge.properties.get("quote"),
        details=stated(details),
        properties={name: value for name, value in edge.properties.items() if name != "_type"},
    )


def drawing(sighted: Sighted) -> Drawing:
    """The nodes and relationships that a query returned."""
    keys = {
        place: Key(node["_label"], node["id"])
        for place, node in sighted.nodes.items()
        if is_declared(node) and node["_label"] in LABELS
    }
    edges, paid, loose = [], defaultdict(list), 0
    for source, target, found in sighted.edges.values():
        if source not in keys or target not in keys or not is_declared(found):
            loose += 1
        elif found["_type"] == "TRANSFER":
            paid[keys[source], keys[target]].append(found)
        else:
            edges.append(Edge(found["_type"], keys[source], keys[target], found))
    edges += [Edge("TRANSFER", *ends, _folded(transfers)) for ends, transfers in paid.items()]
    return Drawing(
        nodes=[nodes.shown(key, sighted.nodes[place]) for place, key in keys.items()],
        edges=list(map(shown, edges)),
        loose=loose,
    )


def _folded(transfers: list[Element]) -> dict[str, Any]:
    times = [transfer["at"] for transfer in transfers]
    sums = {name: sum(one.get(name, 0) for one in transfers) for name in ("amount", "flagged", "inferred")}
    return {"count": len(transfers), "first": min(times), "last": max(times), **sums}


def _words(edge: Edge) -> tuple[str, dict[str, str | None]]:
    get: Any = edge.properties.get
    match edge.type:
        case "TRANSFER":
            first, last = formats.date(get("first")), formats.date(get("last"))
            short, count = formats.won_short(get("amount")), formats.number(get("count"))
            return short if get("count") == 1 else _("%(amount)s (%(n)s)", amount=short, n=count), {
                _("Transfers"): count,
                _("Amount"): formats.won(get("amount")),
                _("Time"): first if first == last else f"{first} – {last}",
                _("Flagged transfers"): formats.number(get("flagged") or None),
                _("Joined by time and amount only"): formats.number(get("inferred") or None),
            }
        case "NAMES":
            role = pgettext("mention", get("role", "unclear"))
            caveat = _("A displayed caller number can be forged.") if get("forgeable") else None
            return role, {_("As it was said"): get("value"), _("Holder"): get("holder"), _("Caution"): caveat}
        case "LINKED":
            kind = pgettext("link", get("kind", ""))
            return f"{kind} {get('strength', 0):.2f}", {
                _("Kind"): kind,
                _("Strength"): f"{get('strength', 0):.2f}",
                _("Status"): pgettext("link", get("standing", "")),
            }
    weight = None if get("attention") is None else formats.share(get("attention"))
    return names.relationship(edge.type), {_("Weighed by the model"): weight}
