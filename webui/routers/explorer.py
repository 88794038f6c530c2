"""The graph explorer."""

import base64
import binascii
from datetime import date
from typing import Annotated

import polars as pl
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse

from casefile import links
from graph.explorer import paths, views
from graph.explorer.relations import BACKWARDS, NOT_A_NODE, Direction, Key, Period, Relation, relations
from graph.store import GraphStore
from webui import formats
from webui.access.limits import largest_body
from webui.access.log import note
from webui.access.roles import Viewer, reads_only
from webui.explorer import edges, names, nodes
from webui.explorer.answers import (
    LARGEST_VIEW,
    Chosen,
    FoldedTransfer,
    FoldedTransfers,
    GraphView,
    LinkGrounds,
    Neighbours,
    Picture,
    Route,
    Surroundings,
    Way,
)
from webui.explorer.nodes import GraphNode
from webui.exports import Export, Reason, attachment, download
from webui.language import _
from webui.pipeline import Graph, OpenCasefile
from webui.rendering import render

FOUND = 12
router = APIRouter(tags=["graph"])
MESSAGES = (*names.MESSAGES, NOT_A_NODE, BACKWARDS)
_NODES = dict.fromkeys(("key", "label", "title", "caption", "quote"), pl.String())
_EDGES = dict.fromkeys(("type", "source", "target", "title", "quote"), pl.String())
_SUMS = {"count": pl.Int64(), "amount": pl.Int64(), "first": pl.Datetime(), "last": pl.Datetime()}

Written = Annotated[str, Query(max_length=1000, description="A label and an id, as `Account:004:123456`.")]
Offset = Annotated[int, Query(ge=0, le=100_000)]
Limit = Annotated[int, Query(ge=1, le=2 * LARGEST_VIEW)]


async def _period(since: date | None = None, until: date | None = None) -> Period:
    return Period(since, until)


Within = Annotated[Period, Depends(_period)]


@router.get("/explore", include_in_schema=False)
def page(request: Request, person: Viewer, graph: Graph) -> HTMLResponse:
    settings = {"labels": names.labels(), "largest": LARGEST_VIEW, "hub": paths.Bounds.hub}
    rings = [] if {"node", "view"} & request.query_params.keys() else views.largest_rings(graph, 6)
    return render(request, "explorer/explore.html", {"settings": settings, "rings": rings})


@router.get("/api/graph/search")
def search(person: Viewer, graph: Graph, q: Annotated[str, Query(max_length=200)]) -> Neighbours:
    """Nodes by part of a number, however it is spaced, or of a name."""
    found = views.search(graph, q, FOUND + 1)
    return Neighbours(nodes=_shown(graph, found[:FOUND]), more=len(found) > FOUND)


@router.get("/api/graph/node")
def surroundings(person: Viewer, graph: Graph, node: Written, period: Within) -> Surroundings:
    """A node, and how many neighbours it has by each relation."""
    key = Key.parse(node)
    found = _one(graph, key)
    ways = [
        Way(
            type=way.type,
            direction=way.direction,
            label=way.other,
            name=names.relation(way),
            neighbours=neighbours,
            edges=count,
            amount=amount,
        )
        for way, neighbours, count, amount in views.counts(graph, key, period)
    ]
    return Surroundings(node=found, relations=ways)


@router.get("/api/graph/neighbours")
def neighbours(
    person: Viewer,
    graph: Graph,
    node: Written,
    type: str,
    direction: Direction,
    label: str,
    period: Within,
    offset: Offset = 0,
    limit: Limit = 25,
) -> Neighbours:
    """By one of the node's relations: the most money, the strongest link or the highest score first."""
    key = Key.parse(node)
    if (way := Relation(key.label, type, direction, label)) not in relations(key.label):
        raise HTTPException(422, _("This kind of node has no such relation."))
    found = views.neighbours(graph, key, way, period, offset + limit + 1)[offset:]
    return Neighbours(nodes=_shown(graph, found[:limit]), more=len(found) > limit)


@router.get("/api/graph/opening")
def opening(person: Viewer, graph: Graph, node: Written, period: Within) -> list[str]:
    """The keys of the first few neighbours by each of a node's main relations."""
    return list(map(str, views.opening(graph, Key.parse(node), period)))


@router.post("/api/graph/degrees")
@reads_only
def degrees(person: Viewer, graph: Graph, chosen: Chosen) -> dict[str, int]:
    """Each node's `neighbours`, summed over its relations. Qualifiers and nodes with none are left out."""
    period = Period(chosen.since, chosen.until)
    found = views.degrees(graph, map(Key.parse, chosen.nodes), period, lambda way: True)
    return {str(key): count for key, count in found.items()}


@router.post("/api/graph/view")
@reads_only
def view(request: Request, person: Viewer, graph: Graph, chosen: Chosen) -> GraphView:
    """These nodes, and every edge among them."""
    note(request, nodes=chosen.nodes)
    keys = list(map(Key.parse, chosen.nodes))
    found = views.nodes(graph, keys)
    return GraphView(
        nodes=[nodes.shown(*node) for node in found.items()],
        edges=list(map(edges.shown, views.edges(graph, found, Period(chosen.since, chosen.until)))),
        missing=[str(key) for key in keys if key not in found],
    )


@router.get("/api/graph/transfers")
def transfers(
    person: Viewer,
    graph: Graph,
    source: Written,
    target: Written,
    period: Within,
    offset: Offset = 0,
    limit: Limit = 25,
) -> FoldedTransfers:
    """Those folded into one edge, earliest first."""
    rows = views.transfers(graph, Key.parse(source), Key.parse(target), period, offset + limit + 1)[offset:]
    listed = [FoldedTransfer(**dict(zip(FoldedTransfer.model_fields, row, strict=True))) for row in rows]
    return FoldedTransfers(transfers=listed[:limit], more=len(rows) > limit)


@router.get("/api/graph/links/{link}")
def grounds(person: Viewer, casefile: OpenCasefile, link: str) -> LinkGrounds:
    """What a LINKED edge rests on."""
    with casefile.read() as db:
        found = links.by_id(db, [link]).to_dicts()
    if not found:
        raise HTTPException(404, _("The graph has no such link."))
    (row,) = found
    value = row["value"] and formats.thing(row["value"], row["basis"])
    return LinkGrounds(
        shared=": ".join(filter(None, (_(row["shared"]), value))),
        quotes=[
            (formats.member_name(row[f"name_{end}"], row[end]), row[f"quote_{end}"])
            for end in "ab"
            if row[f"quote_{end}"]
        ],
        caveat=_(row["caveat"]) if row["note"] else None,
        decided_by=row["decided_by"],
        decided_note=row["decided_note"],
    )


@router.get("/api/graph/path")
def path(
    person: Viewer,
    graph: Graph,
    source: Written,
    target: Written,
    period: Within,
    hops: Annotated[int, Query(ge=1, le=12)] = paths.Bounds.hops,
) -> Route:
    """A shortest path, with edges followed either way, through no hub and nothing that everyone shares."""
    start, end = Key.parse(source), Key.parse(target)
    if "Qualifier" in (_one(graph, start).label, _one(graph, end).label):
        raise HTTPException(422, _("All calls share the qualifiers, so no path leads to one."))
    found = paths.shortest(graph, start, end, period, paths.Bounds(hops))
    return Route(
        nodes=_shown(graph, found.path),
        stopped=found.stopped,
        hubs=_shown(graph, sorted(found.hubs)[:5]),
        avoided=len(found.hubs),
        visited=found.visited,
    )


@router.post("/api/exports/graph")
def export(permit: Export, found: Annotated[GraphView, Depends(view)]) -> Response:
    """A view's nodes and edges."""
    about_nodes = [(node.key, node.label, node.title, node.caption, node.quote) for node in found.nodes]
    about_edges = [
        (edge.type, edge.source, edge.target, edge.title, edge.quote, *map(edge.properties.get, _SUMS))
        for edge in found.edges
    ]
    sheets = {
        "nodes": pl.DataFrame(about_nodes, _NODES, orient="row"),
        "edges": pl.DataFrame(about_edges, {**_EDGES, **_SUMS}, orient="row"),
    }
    return download(sheets, _("Explorer"), permit)


@router.post("/api/exports/graph-picture")
@largest_body(30_000_000)
def export_picture(permit: Reason, picture: Picture) -> Response:
    """The browser draws it. It passes through here so that it is logged like any other export."""
    note(permit.request, nodes=picture.nodes)
    try:
        image = base64.b64decode(picture.image.encode(errors="replace"), validate=True)
    except binascii.Error:
        image = b""
    if not image.startswith(b"\x89PNG\r\n\x1a\n"):
        raise HTTPException(422, _("The picture is not a PNG in base64."))
    return attachment(image, f"{_('Explorer')}.png", permit)


def _shown(graph: GraphStore, keys: list[Key]) -> list[GraphNode]:
    return [nodes.shown(*node) for node in views.nodes(graph, keys).items()]


def _one(graph: GraphStore, key: Key) -> GraphNode:
    if not (found := _shown(graph, [key])):
        raise HTTPException(404, _("The graph has no such node."))
    return found[0]
