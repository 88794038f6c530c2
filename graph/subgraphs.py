"""The queries that pull what the graph views read, and the frames made from their answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from records.errors import RingtraceError
from records.frames import ENTITIES, FACTS, NEIGHBOURHOODS, QUALIFIERS, Subgraphs, conform
from records.ontology import ONTOLOGY

ENDS = ("subject", "object")


@dataclass(frozen=True)
class Pull:
    columns: pl.Schema
    parameters: dict[str, list[str]] = field(default_factory=dict)  # besides $calls


# By the name of the statement.
PULLS = {
    "subgraphs/calls": Pull(pl.Schema({"call": pl.String})),
    "subgraphs/facts": Pull(
        pl.Schema(FACTS | {f"{end}_{part}": pl.String() for end in ENDS for part in ("type", "name")})
    ),
    "subgraphs/qualifiers": Pull(QUALIFIERS),
    "subgraphs/neighbourhoods": Pull(
        pl.Schema(NEIGHBOURHOODS | {"fact": pl.List(pl.Int32)}), {"anchors": ONTOLOGY.anchors}
    ),
}


def assemble(calls: Sequence[str], answers: Sequence[pl.DataFrame]) -> Subgraphs:
    """`answers` are in the order of PULLS."""
    found, facts, qualifiers, reached = map(conform, answers, (pull.columns for pull in PULLS.values()))
    if missing := len(set(calls)) - len(found):
        # With no rows, such a call would be scored as if nothing had been said in it.
        raise RingtraceError(f"The graph lacks {missing} of the calls asked for: run the command again.")
    entities = pl.concat(
        facts.select("call", entity=end, type=f"{end}_type", name=f"{end}_name") for end in ENDS
    )
    # Grouping by a number for each anchor is quicker than by its call's id.
    nearest = (
        reached.lazy()
        .with_row_index()
        .select("fact", "hop", index=pl.col("index").min().over("call", "anchor"))
        .explode("fact")
        .group_by("index", "fact")
        .agg(pl.col("hop").min())
        .collect()
    )
    return Subgraphs(
        conform(entities.unique(["call", "entity"]), ENTITIES),
        conform(facts, FACTS),
        qualifiers,
        conform(nearest.hstack(reached.select("call", "anchor")[nearest["index"]]), NEIGHBOURHOODS),
    )
