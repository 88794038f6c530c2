"""Rows of the graph as the parameters of Neo4j's write statements, a transaction's worth at a time."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from graph.rows import Rows

# About how many nodes a transaction writes. A call is never split between two.
NODES_AT_ONCE = 5_000


def call_parameters(rows: Rows) -> Iterator[dict[str, Any]]:
    """What delete_calls.cypher and create_calls.cypher take."""
    entities = rows["Entity"].select(target="id", place=pl.int_range(pl.len()).over("call"))
    qualifiers = rows["Qualifier"].select(target="id", place=pl.int_range(pl.len()))

    def places(relationship: str, targets: pl.DataFrame, name: str) -> pl.DataFrame:
        return rows[relationship].join(targets, "target").select(pl.col("place").alias(name), id="source")

    facts = rows["Fact"]
    for ends in (
        places("SUBJECT", entities, "subject"),
        places("OBJECT", entities, "object"),
        places("QUALIFIED_BY", qualifiers, "qualifiers").group_by("id").agg("qualifiers"),
    ):
        facts = facts.join(ends, "id", "left", maintain_order="left")
    nested = pl.struct(pl.exclude("call"))
    calls = (
        rows["Call"]
        .join(rows["Entity"].group_by("call").agg(entities=nested), "call", "left")
        .join(facts.group_by("call").agg(facts=nested), "call", "left")
    )
    shared = rows["Qualifier"].to_dicts()
    for part in _parts(calls, rows["Fact"]):
        yield {"ids": part["call"].to_list(), "calls": part.drop("call").to_dicts(), "qualifiers": shared}


def score_parameters(rows: Rows) -> Iterator[dict[str, Any]]:
    def attention(name: str, key: pl.Expr, calls: pl.DataFrame) -> dict[str, float]:
        return dict(rows[name].join(calls, "call", "semi").select(key, "attention").iter_rows())

    for part in _parts(rows["Call"], rows["Fact"]):
        yield {
            "scores": part.drop("call").to_dicts(),
            "facts": attention("Fact", pl.col("id"), part),
            "qualifiers": attention("QUALIFIED_BY", pl.concat_str("source", "target"), part),
        }


def _parts(calls: pl.DataFrame, facts: pl.DataFrame) -> list[pl.DataFrame]:
    sized = calls.join(facts.group_by("call").len(), "call", "left")
    part = (pl.col("len").fill_null(0) + 1).cum_sum() // NODES_AT_ONCE
    return sized.with_columns(len=part).partition_by("len", include_key=False)
