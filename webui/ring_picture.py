"""A ring as a drawing: its members around the things that they share, which says more than their links."""

from datetime import datetime
from sqlite3 import Connection
from typing import Any

import polars as pl

from casefile import links, ring_views
from records.links import REPORT, Kind, Mention, Standing
from webui import formats

MOST_MEMBERS = 120
LONGEST_LABEL = 16  # a recorder's long file names overlap, and all look alike once cut short


def picture(db: Connection, ring: int) -> dict[str, Any]:
    """Nodes and edges as Cytoscape takes them, and how many members are left out."""
    everyone = ring_views.members(db, ring)
    members = everyone.head(MOST_MEMBERS)
    shown = members["member"].implode()
    named = ring_views.namings(db, ring).filter(pl.col("member").is_in(shown))
    named = named.unique(["member", "kind", "thing"], maintain_order=True)
    named = named.filter((pl.len().over("kind", "thing") > 1) | (pl.col("kind") == Mention.ACCOUNT))
    nodes = {row[0]: _member(*row) for row in members["member", "name", "at"].iter_rows()}
    edges = []

    def tie(member: str, kind: str, thing: str, value: str, drawn: str) -> None:
        label = formats.thing(thing if kind == Mention.ACCOUNT else value, kind)
        href = f"/accounts/{formats.segment(thing)}" if kind == Mention.ACCOUNT else None
        nodes.setdefault(f"{kind} {thing}", {"kind": kind, "label": label, "href": href})
        edges.append({"source": member, "target": f"{kind} {thing}", "kind": drawn})

    for member, kind, thing, value in named["member", "kind", "thing", "value"].iter_rows():
        tie(member, kind, thing, value, "names")
    joining = links.listing(db, members["member"]).filter(
        pl.col("a").is_in(shown),
        pl.col("b").is_in(shown),
        pl.col("standing").is_in([Standing.STRONG.value, Standing.ACCEPTED.value]),
    )
    for link in joining.to_dicts():
        if link["kind"] == Kind.MONEY and link["value"]:
            for end in "ab":
                tie(link[end], Mention.ACCOUNT, link["value"], link["value"], "money")
        elif link["kind"] == Kind.DUPLICATE or link["standing"] == Standing.ACCEPTED:
            edges.append({"source": link["a"], "target": link["b"], "kind": "link"})
    distinct = {(edge["source"], edge["target"]): edge for edge in reversed(edges)}
    elements = [*({"id": key, **node} for key, node in nodes.items()), *distinct.values()]
    return {"elements": [{"data": data} for data in elements], "hidden": everyone.height - members.height}


def _member(member: str, name: str, at: datetime | None) -> dict[str, str | None]:
    if member.startswith(REPORT):
        return {"kind": "report", "label": formats.report_name(name), "href": formats.report_href(name)}
    label = formats.time(at) if at and len(name) > LONGEST_LABEL else name
    return {"kind": "call", "label": label, "href": f"/calls/{member}"}
