"""Takes facts away from calls, to see what a score rests on."""

import numpy as np
import polars as pl
import torch

from models.calls.classifier import fact_attention
from models.calls.mvgc import MVGC, Inputs
from models.calls.ragged import ranks
from records.frames import Extraction


def without(extraction: Extraction, removed: pl.DataFrame) -> Extraction:
    """The other facts, numbered afresh, with their qualifiers."""
    keys = ["call", "fact"]
    kept = extraction.facts.join(removed, on=keys, how="anti")
    kept = kept.with_columns(renumbered=pl.col("fact").rank().over("call").cast(pl.Int32) - 1)
    qualifiers = extraction.qualifiers.join(kept.select(*keys, "renumbered"), on=keys)
    facts, qualifiers = (f.with_columns(fact="renumbered").drop("renumbered") for f in (kept, qualifiers))
    return Extraction(extraction.entities, facts, qualifiers)


def at_random(extraction: Extraction, rate: float, rng: np.random.Generator) -> pl.DataFrame:
    return extraction.facts.filter(rng.random(len(extraction.facts)) < rate)


def three_at_random(extraction: Extraction, rng: np.random.Generator) -> pl.DataFrame:
    return _top_three(extraction.facts.with_columns(weight=rng.random(len(extraction.facts))))


@torch.no_grad()
def most_attended(network: MVGC, inputs: Inputs) -> pl.DataFrame:
    facts = inputs.graphs.facts
    weighed = {
        "call": facts.call,
        "fact": ranks(facts.counts),
        "weight": fact_attention(network(inputs), inputs),
    }
    return _top_three(pl.DataFrame(weighed).cast({"call": pl.String, "fact": pl.Int32}))


def _top_three(facts: pl.DataFrame) -> pl.DataFrame:
    return facts.filter(pl.col("weight").rank("ordinal", descending=True).over("call") <= 3)
