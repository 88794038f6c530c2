"""Invented calls of a realistic shape, and invented scores for them."""

from datetime import datetime

import numpy as np
import polars as pl
from polars.testing import assert_frame_equal

from records import frames
from records.frames import CallBatch, Scoring, conform
from records.ontology import ONTOLOGY
from records.subgraphs import subgraphs_of

QUALIFIERS = pl.DataFrame(
    [(family, value) for family, values in ONTOLOGY.values.items() for value in values],
    ["family", "value"],
    orient="row",
)


def invented_calls(number, seed=0, facts_each=25):
    """Calls of very unequal length, in which entity 0, the caller, is the subject of most facts."""
    random = np.random.default_rng(seed)

    def pick(values, size):
        return pl.Series(list(values)).gather(random.integers(len(values), size=size))

    ids = pl.Series([random.bytes(8).hex() for _ in range(number)], dtype=pl.String)
    sizes = random.geometric(1 / (facts_each + 1), number) - 1
    total = int(sizes.sum())
    facts = pl.DataFrame(
        {
            "call": ids.gather(np.repeat(np.arange(number), sizes)),
            "relation": pick(ONTOLOGY.relations, total),
            "act": pick(ONTOLOGY.acts, total),
            "subject": random.choice(3, total, p=[0.85, 0.1, 0.05]),
            "object": 3 + random.integers(np.repeat(sizes // 3 + 1, sizes)),
            "role": pick(["victim", "perpetrator", "unknown"], total),
            "quote": pl.Series(
                [
                    random.integers(0xAC00, 0xD7A3, 20, "<u2").tobytes().decode("utf-16-le")
                    for _ in range(total)
                ],
                dtype=pl.String,
            ),
        }
    ).with_columns(fact=pl.int_range(pl.len()).over("call"))
    facts = facts.with_columns(
        turn=pl.col("fact") // 2, start=pl.col("fact") * 30, end=pl.col("fact") * 30 + 20
    )
    entities = pl.concat(facts.select("call", entity=end) for end in ("subject", "object"))
    entities = entities.unique().sort("call", "entity")
    entities = entities.with_columns(
        type=pl.when(pl.col("entity") == 0)
        .then(pl.lit("caller"))
        .otherwise(pick(ONTOLOGY.entities, len(entities))),
        name=pl.format("이름{}", "entity"),
        number=pl.int_range(pl.len()).over("call"),
    )
    for end in ("subject", "object"):
        numbers = entities.select("call", "number", **{end: "entity"})
        facts = facts.join(numbers, on=["call", end]).drop(end).rename({"number": end})
    qualifiers = pl.concat(
        [
            facts.sort("call", "fact")[random.integers(total or 1, size=total)],
            QUALIFIERS[random.integers(len(QUALIFIERS), size=total)],
        ],
        how="horizontal",
    )
    calls = pl.DataFrame({"call": ids}).with_columns(
        name=pl.format("invented-{}", pl.int_range(pl.len())),
        at=datetime(2025, 3, 1, 9, 30) + pl.duration(hours=pl.int_range(pl.len())),
        caller=pl.lit("01000000000"),
        callee=None,
        text=pl.lit("지어낸 통화의 전문"),
    )
    return CallBatch(
        entities=conform(entities.with_columns(entity="number"), frames.ENTITIES),
        facts=conform(facts, frames.FACTS).sort("call", "fact"),
        qualifiers=conform(qualifiers, frames.QUALIFIERS).unique(maintain_order=True),
        calls=conform(calls, frames.CALLS),
        quotes=conform(facts, frames.QUOTES),
    )


def invented_scores(batch, seed=0):
    random = np.random.default_rng(seed)
    scores = batch.calls.with_columns(score=random.random(len(batch.calls))).with_columns(
        flagged=pl.col("score") > 0.5,
        status=pl.when(pl.col("score") > 0.5).then(pl.lit("flagged")).otherwise(pl.lit("not flagged")),
        scam_type=pl.when(pl.col("score") > 0.5).then(pl.lit("loan")),
        reason=None,
        weight_structure=0.5,
        weight_lexical=0.3,
        weight_entity=0.2,
        model=pl.lit(f"invented-{seed}"),
    )

    def attention(frame, schema):
        return conform(frame.with_columns(attention=random.random(len(frame))), schema)

    return Scoring(
        conform(scores, frames.SCORES),
        attention(batch.facts, frames.FACT_ATTENTION),
        attention(batch.qualifiers, frames.QUALIFIER_ATTENTION),
        frames.PASSAGES.to_frame(),
    )


def assert_holds(store, batch):
    """The store returns for these calls just what `classify` would compute without it."""
    pulled = store.subgraphs(batch.calls["call"].to_list())
    for name, expected in vars(subgraphs_of(batch)).items():
        assert_frame_equal(getattr(pulled, name), expected, check_row_order=False)


def count(store, pattern):
    return store.query(f"MATCH {pattern} RETURN count(*)").item()
