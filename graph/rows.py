"""Ringtrace's frames as rows of the graph: one frame for each label or relationship type.

Nodes have `id`, relationships have `source` and `target`, and what belongs to a call has `call`.
"""

import polars as pl

from graph.schema import SCORE
from records.frames import CallBatch, Scoring

Rows = dict[str, pl.DataFrame]

QUALIFIER = pl.concat_str("family", "value", separator=":")
SECOND = pl.col("at").dt.epoch("s")


def _within_call(letter: str, number: str) -> pl.Expr:
    return pl.concat_str("call", pl.lit(f":{letter}"), number)


FACT = _within_call("f", "fact")


def call_rows(batch: CallBatch) -> Rows:
    def once(frame: pl.DataFrame, *key: str) -> pl.DataFrame:
        return frame.unique(["call", *key], keep="last", maintain_order=True)

    facts = once(batch.facts.join(batch.quotes, ["call", "fact"], "left", maintain_order="left"), "fact")
    qualifiers = once(batch.qualifiers, "fact", "family", "value")
    return {
        "Call": once(batch.calls).select(
            "call",
            "name",
            "at",
            "caller",
            "callee",
            id="call",
            second=SECOND,
            month=pl.col("at").dt.strftime("%Y-%m"),
        ),
        "Entity": once(batch.entities, "entity").select(
            "call", "type", "name", id=_within_call("e", "entity"), number="entity"
        ),
        "Fact": facts.select(
            *("call", "relation", "act", "turn", "role", "quote"),
            id=FACT,
            number="fact",
            span_start="start",
            span_end="end",
        ),
        "Qualifier": qualifiers.select("family", "value").unique().with_columns(id=QUALIFIER),
        "STATES": facts.select("call", source="call", target=FACT),
        "SUBJECT": facts.select("call", source=FACT, target=_within_call("e", "subject")),
        "OBJECT": facts.select("call", source=FACT, target=_within_call("e", "object")),
        "QUALIFIED_BY": qualifiers.select("call", source=FACT, target=QUALIFIER),
    }


def score_rows(scoring: Scoring) -> Rows:
    return {
        "Call": scoring.scores.select("call", *SCORE, id="call"),
        "Fact": scoring.fact_attention.select("call", "attention", id=FACT),
        "QUALIFIED_BY": scoring.qualifier_attention.select(
            "call", "attention", source=FACT, target=QUALIFIER
        ),
    }
