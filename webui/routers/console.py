"""The Cypher console."""

import time
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field, JsonValue

from casefile import queries
from graph.answers import Answer
from graph.guard import LONGEST
from graph.limits import LIMITS, Limits
from graph.saved import patterns, saved
from graph.store import GraphStore
from graph.values import table
from ingest.redaction import redacted
from records.errors import RingtraceError
from webui.access.door import door_of
from webui.access.log import note
from webui.access.roles import Investigator, Viewer, reads_only
from webui.explorer import catalogue, faults, names
from webui.explorer.answers import LARGEST_VIEW
from webui.explorer.catalogue import GraphSchema, SavedQuery
from webui.explorer.edges import Drawing, drawing
from webui.exports import Export, download
from webui.language import _, pgettext
from webui.needs.querying import BUSY, CROWDED, Querying
from webui.pipeline import Graph, provided
from webui.rendering import render

# The characters are bounded too, or collect() would hand a viewer the whole graph as one row.
SHOWN = Limits(seconds=15, megabytes=1024, rows=500, cuts=True, characters=500_000, gives_way=2)
EXPORTED = replace(LIMITS, gives_way=5)
router = APIRouter(tags=["graph"])
MESSAGES = (*faults.MESSAGES, *catalogue.MESSAGES, BUSY, CROWDED)
Console = Annotated[Querying, provided(Querying)]


class AskedQuery(BaseModel):
    cypher: str = Field("", max_length=LONGEST)
    saved: str = Field("", max_length=100, description="A saved query's name, in place of `cypher`.")
    parameters: dict[str, JsonValue] = {}


class PastQuery(AskedQuery):
    at: datetime
    rows: int | None = Field(description="Null if it failed.")


class QueryResult(BaseModel):
    columns: list[str]
    headings: list[str] = Field(description="For a saved query, its columns in the reader's language.")
    rows: list[list[Any]]
    more: bool = Field(description="There are rows beyond these, which an export gives.")
    seconds: float
    hints: list[str] = Field(description="Why there may be no rows.")
    graph: Drawing


@router.get("/console", include_in_schema=False)
def page(request: Request, person: Viewer) -> HTMLResponse:
    listed = [query.model_dump() for query in saved_queries(person)]
    settings = {"labels": names.labels(), "largest": LARGEST_VIEW, "saved": listed}
    return render(
        request,
        "explorer/console.html",
        {"schema": schema(person), "settings": settings, "limits": SHOWN, "examples": catalogue.examples()},
    )


@router.get("/api/graph/schema")
def schema(person: Viewer) -> GraphSchema:
    return catalogue.schema()


@router.get("/api/queries/saved")
def saved_queries(person: Viewer) -> list[SavedQuery]:
    return list(map(catalogue.described, patterns()))


@router.get("/api/queries", response_model=list[PastQuery])
def history(request: Request, person: Viewer) -> Any:
    """Your own, newest first, with secrets masked."""
    with door_of(request).access.read() as db:
        return queries.recent(db, person.name)


@router.post("/api/queries")
@reads_only
def run(request: Request, person: Viewer, graph: Graph, console: Console, asked: AskedQuery) -> QueryResult:
    """Read-only Cypher: its first 500 rows, within 15 seconds."""
    note(request, "query", **asked.model_dump(exclude_defaults=True))
    began, answer = time.monotonic(), None
    with console.turn(person.name):
        try:
            answer = _answer(graph, console, asked, SHOWN)
        finally:
            with door_of(request).access.write(flush=False) as db:
                if not request.app.state.casefile.minimal:
                    queries.keep(db, person.name, _masked(asked), len(answer.rows) if answer else None)
    note(request, rows=len(answer.rows), more=answer.more)
    return QueryResult(
        columns=answer.columns,
        headings=[pgettext("column", name) if asked.saved else name for name in answer.columns],
        rows=answer.rows,
        more=answer.more,
        seconds=round(time.monotonic() - began, 3),
        hints=[] if answer.rows else faults.hints(asked.cypher),
        graph=drawing(answer.sighted),
    )


@router.post("/api/exports/query")
def export(
    permit: Export, person: Investigator, graph: Graph, console: Console, asked: AskedQuery
) -> Response:
    """The whole answer, up to 200,000 rows, or else an error."""
    note(permit.request, **asked.model_dump(exclude_defaults=True))
    with console.turn(person.name):
        answer = _answer(graph, console, asked, EXPORTED)
        return download(table(answer.columns, answer.rows), asked.saved or _("Console"), permit)


def _answer(graph: GraphStore, console: Querying, asked: AskedQuery, limits: Limits) -> Answer:
    if bool(asked.cypher.strip()) == bool(asked.saved):
        raise HTTPException(422, _("Write a query, or choose a saved one."))
    try:
        if not asked.saved:
            return graph.answer(asked.cypher, asked.parameters, limits)
        pattern = saved(asked.saved)
        given = {name: str(value) for name, value in asked.parameters.items()}
        answer = graph.answer(pattern.cypher, console.arguments(pattern.arguments(given)), limits)
    except RingtraceError as error:
        raise HTTPException(400, faults.explained(error, asked.cypher)) from error
    found = console.with_evidence(table(answer.columns, answer.rows))
    return replace(answer, columns=found.columns, rows=list(map(list, found.rows())))


def _masked(asked: AskedQuery) -> dict[str, Any]:
    """The query keeps its line breaks, since a comment ends at one."""
    masked = redacted(asked.model_dump())
    letters = iter(masked["cypher"].replace(" ", ""))
    cypher = "".join(letter if letter.isspace() else next(letters, "") for letter in asked.cypher)
    return masked | {"cypher": cypher.strip()}
