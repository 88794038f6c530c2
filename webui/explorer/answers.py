"""What the explorer's API takes and gives."""

from datetime import date, datetime
from typing import Annotated

from pydantic import BaseModel, Field

from graph.explorer import paths
from graph.explorer.relations import Direction
from webui.explorer.edges import GraphEdge
from webui.explorer.nodes import GraphNode

LARGEST_VIEW = 500
Keys = Annotated[list[Annotated[str, Field(max_length=1000)]], Field(max_length=LARGEST_VIEW)]


class Way(BaseModel):
    type: str
    direction: Direction
    label: str = Field(description="Of the nodes at the other end.")
    name: str
    neighbours: int
    edges: int
    amount: int | None


class Surroundings(BaseModel):
    node: GraphNode
    relations: list[Way]


class Neighbours(BaseModel):
    nodes: list[GraphNode]
    more: bool


class Chosen(BaseModel):
    nodes: Keys
    since: date | None = None
    until: date | None = None


class GraphView(BaseModel):
    nodes: list[GraphNode]
    edges: list[GraphEdge]
    missing: list[str] = Field(description="The nodes that the graph no longer has.")


class FoldedTransfer(BaseModel):
    transfer: int
    at: datetime
    precision: int | None
    amount: int
    flagged: bool | None
    inferred: bool | None


class FoldedTransfers(BaseModel):
    transfers: list[FoldedTransfer]
    more: bool


class LinkGrounds(BaseModel):
    shared: str
    quotes: list[tuple[str, str]] = Field(description="Each end's name, and its words.")
    caveat: str | None
    decided_by: str | None
    decided_note: str | None


class Route(BaseModel):
    nodes: list[GraphNode] = Field(description="In order. Empty if none was found.")
    stopped: paths.Bound | None = Field(description="The bound that ended the search, so a path may exist.")
    hubs: list[GraphNode] = Field(description="The first five nodes that were too busy to pass through.")
    avoided: int = Field(description="How many such nodes there were.")
    visited: int


class Picture(BaseModel):
    image: str = Field(description="A PNG, in base64.")
    nodes: Keys
