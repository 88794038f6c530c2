"""The queries that pull what the graph views read, and the frames made from their answers.

Each query answers with one row a call and a list in each column, since rows are what a driver is slow at.
"""

from collections.abc import Sequence

import polars as pl

from records.errors import RingtraceError
from records.frames import ENTITIES, FACTS, NEIGHBOURHOODS, QUALIFIERS, Subgraphs, conform
from records.ontology import ONTOLOGY

# The name of each statement, and what it takes besides $calls.
QUERIES: dict[str, dict[str, list[str]]] = {
    "subgraphs/calls": {},
    "subgraphs/entities": {},
    "subgraphs/facts": {},
    "subgraphs/qualifiers": {},
    "subgraphs/neighbourhoods": {"anchors": ONTOLOGY.anchors},
}


def assemble(calls: Sequence[str], answers: Sequence[pl.DataFrame]) -> Subgraphs:
    """`answers` are in the order of QUERIES."""
    found, entities, facts, qualifiers, neighbourhoods = answers
    if missing := len(set(calls)) - len(found):
        # With no rows, such a call would be scored as if nothing had been said in it.
        raise RingtraceError(f"The graph lacks {missing} of the calls asked for: run the command again.")
    nearest = (
        _flatten(neighbourhoods, NEIGHBOURHOODS).group_by("call", "anchor", "fact").agg(pl.col("hop").min())
    )
    return Subgraphs(
        _flatten(entities, ENTITIES), _flatten(facts, FACTS), _flatten(qualifiers, QUALIFIERS), nearest
    )


def _flatten(answer: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    if answer.is_empty():
        return schema.to_frame()
    while lists := [name for name, dtype in answer.schema.items() if dtype == pl.List]:
        answer = answer.explode(lists)
    return conform(answer, schema)
