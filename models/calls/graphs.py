"""Subgraph frames as the tensors that the graph views read."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import polars as pl
import torch
from torch import Tensor

from models.calls.ragged import Indices, Ragged
from models.calls.vocabulary import Vocabulary, number
from records.frames import Subgraphs


@dataclass(frozen=True)
class GraphBatch:
    """Many calls' graphs as one disjoint graph: E entities, F facts, Q qualifiers, P anchor-fact pairs."""

    size: int
    entity_type: Tensor  # [E]
    entity_call: Tensor  # [E]
    relation: Tensor  # [F]
    act: Tensor  # [F]
    subject: Tensor  # [F], into E
    object: Tensor  # [F], into E
    fact_call: Tensor  # [F]
    qualifier: Tensor  # [Q]
    qualified: Tensor  # [Q], into F
    anchor: Tensor  # [P], into E
    member: Tensor  # [P], into F
    hop: Tensor  # [P]


def in_call_order(frame: pl.DataFrame, calls: pl.Series, *keys: str) -> pl.DataFrame:
    """The rows of these calls, with each call's `place`, in an order that no store can change."""
    places = calls.to_frame("call").with_row_index("place")
    return frame.join(places, on="call").sort("place", *keys)


@dataclass(frozen=True)
class CallGraphs:
    """Entities and facts are numbered within their call, so any calls can be taken as a batch."""

    entities: Ragged  # type
    facts: Ragged  # relation, act, subject, object
    qualifiers: Ragged  # fact, qualifier
    neighbourhoods: Ragged  # anchor, fact, hop

    @classmethod
    def of(cls, calls: pl.Series, subgraphs: Subgraphs, vocabulary: Vocabulary) -> Self:
        def ragged(frame: pl.DataFrame, keys: list[str], *columns: pl.Expr | str) -> Ragged:
            frame = in_call_order(frame, calls, *keys)
            counts = np.bincount(frame["place"].to_numpy(), minlength=len(calls))
            return Ragged(frame.select(columns).cast(pl.Int32).to_numpy(order="c"), counts)

        qualifier = number(pl.concat_str("family", "value", separator="="), vocabulary.qualifiers)
        relation = number(pl.col("relation"), vocabulary.relations)
        act = number(pl.col("act"), vocabulary.acts)
        return cls(
            ragged(subgraphs.entities, ["entity"], number(pl.col("type"), vocabulary.entities)),
            ragged(subgraphs.facts, ["fact"], relation, act, "subject", "object"),
            ragged(subgraphs.qualifiers, ["fact", "family", "value"], "fact", qualifier),
            ragged(subgraphs.neighbourhoods, ["anchor", "fact"], "anchor", "fact", "hop"),
        )

    def take(self, calls: Indices) -> Self:
        return type(self)(*(getattr(self, part.name).take(calls) for part in fields(self)))

    def batch(self, device: torch.device) -> GraphBatch:
        entities, facts, qualifiers, pairs = self.entities, self.facts, self.qualifiers, self.neighbourhoods
        columns = {
            "entity_type": entities.rows[:, 0],
            "entity_call": entities.call,
            "relation": facts.rows[:, 0],
            "act": facts.rows[:, 1],
            "subject": facts.rows[:, 2] + entities.starts[facts.call],
            "object": facts.rows[:, 3] + entities.starts[facts.call],
            "fact_call": facts.call,
            "qualified": qualifiers.rows[:, 0] + facts.starts[qualifiers.call],
            "qualifier": qualifiers.rows[:, 1],
            "anchor": pairs.rows[:, 0] + entities.starts[pairs.call],
            "member": pairs.rows[:, 1] + facts.starts[pairs.call],
            "hop": pairs.rows[:, 2],
        }
        tensors = {name: torch.from_numpy(rows.astype(np.int64)).to(device) for name, rows in columns.items()}
        return GraphBatch(size=len(facts.counts), **tensors)
