"""Anchors' neighbourhoods without a database: the frames that the graph's Cypher query returns."""

import polars as pl

from records.frames import NEIGHBOURHOODS, Extraction, Subgraphs, conform
from records.ontology import ONTOLOGY

RADIUS = 2


def subgraphs_of(extraction: Extraction, radius: int = RADIUS) -> Subgraphs:
    """One hop is entity, fact, entity. Each fact is listed at its least distance from the anchor."""
    facts = extraction.facts.lazy()
    ends = pl.concat(
        facts.select("call", "fact", entity=near, other=far)
        for near, far in (("subject", "object"), ("object", "subject"))
    )
    reached = (
        extraction.entities.lazy()
        .filter(pl.col("type").is_in(ONTOLOGY.anchors))
        .select("call", "entity", anchor="entity")
    )
    hops = []
    for hop in range(1, radius + 1):
        step = reached.join(ends, on=["call", "entity"])
        hops.append(step.select("call", "anchor", "fact", hop=pl.lit(hop)))
        reached = step.select("call", "anchor", entity="other").unique()
    nearest = pl.concat(hops).group_by("call", "anchor", "fact").agg(pl.col("hop").min()).collect()
    return Subgraphs(
        extraction.entities, extraction.facts, extraction.qualifiers, conform(nearest, NEIGHBOURHOODS)
    )
