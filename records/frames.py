"""The declared shape of every frame that passes between packages.

`call` is a call's id. `entity`, `fact` and `turn` count from 0 within their call.
`start` and `end` are character offsets into the call's masked text, `end` exclusive.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Self

import polars as pl


def _schema(**columns: Any) -> pl.Schema:
    return pl.Schema(columns)


# What a reader found in a file. `text` is as written, labels and all; `row` is the table row, as a
# spreadsheet numbers it. `at` is Korean time.
RAW_CALLS = _schema(
    name=pl.String, text=pl.String, at=pl.Datetime("us"), caller=pl.String, callee=pl.String, row=pl.Int32
)

# Masked words with no speaker labels or times, one turn a line.
TEXTS = _schema(call=pl.String, text=pl.String)

CALLS = _schema(
    call=pl.String, name=pl.String, at=pl.Datetime("us"), caller=pl.String, callee=pl.String, text=pl.String
)

# `speaker` is the label as written, or null. `role` is victim, perpetrator or unknown. `second` is the
# offset into the recording of the turn, or of the segment that it was cut from, and null if unknown.
TURNS = _schema(
    call=pl.String,
    turn=pl.Int32,
    start=pl.Int32,
    end=pl.Int32,
    speaker=pl.String,
    role=pl.String,
    second=pl.Float64,
)

# One row for each distinct (type, name) of a call. Every entity is the subject or object of a fact.
ENTITIES = _schema(call=pl.String, entity=pl.Int32, type=pl.String, name=pl.String)

# In the order spoken. `subject` and `object` are different entities of the same call.
FACTS = _schema(
    call=pl.String,
    fact=pl.Int32,
    relation=pl.String,
    act=pl.String,
    subject=pl.Int32,
    object=pl.Int32,
    start=pl.Int32,
    end=pl.Int32,
)

# Where a fact stands in the transcript: the turn in which it begins, and text[start:end].
QUOTES = _schema(call=pl.String, fact=pl.Int32, turn=pl.Int32, role=pl.String, quote=pl.String)

# (call, fact, family, value) is unique.
QUALIFIERS = _schema(call=pl.String, fact=pl.Int32, family=pl.String, value=pl.String)

# The facts around each anchor entity. `hop` is 1 for a fact that touches the anchor, and 2 for one that
# touches only a neighbour of it.
NEIGHBOURHOODS = _schema(call=pl.String, anchor=pl.Int32, fact=pl.Int32, hop=pl.Int32)


class Status(StrEnum):
    FLAGGED = "flagged"
    UNCERTAIN = "uncertain"
    NOT_FLAGGED = "not flagged"
    NOT_SCORED = "not scored"


class Reason(StrEnum):
    """Why a call is not scored, or is uncertain."""

    EMPTY = "the text is empty"
    TOO_SHORT = "the text is only a few words"
    NOT_KOREAN = "the text is not Korean"
    WEAK_EVIDENCE = "the evidence is too weak to flag"
    NO_FACTS = "the wording is suspicious, but no fact supports it"
    GREETING = "the call is short, and holds only a greeting or a passing mention"
    RETOLD = "what sounds like a scam is mostly retold or warned of"


# A call that is not scored has a reason, and null for its score, scam type and weights. An uncertain
# call has a reason too. `scam_type` is authority, loan or other, and null unless flagged or uncertain.
SCORES = _schema(
    call=pl.String,
    score=pl.Float64,
    flagged=pl.Boolean,
    scam_type=pl.String,
    status=pl.String,
    reason=pl.String,
    weight_structure=pl.Float64,
    weight_lexical=pl.Float64,
    weight_entity=pl.Float64,
    model=pl.String,
)

# Sums to 1 over a call's facts.
FACT_ATTENTION = _schema(call=pl.String, fact=pl.Int32, attention=pl.Float64)

# Sums to 1 over a fact's qualifiers.
QUALIFIER_ATTENTION = _schema(**QUALIFIERS, attention=pl.Float64)

# The few stretches of a call whose wording the lexical view weighed most.
PASSAGES = _schema(call=pl.String, start=pl.Int32, end=pl.Int32, attention=pl.Float64)


def conform(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """The schema's columns, in its order and types."""
    return frame.select(pl.col(name).cast(dtype) for name, dtype in schema.items())


@dataclass(frozen=True)
class Bundle:
    """Frames about the same calls, each with a `call` column."""

    @classmethod
    def joined(cls, bundles: Sequence[Self]) -> Self:
        return cls(**{f.name: pl.concat(getattr(one, f.name) for one in bundles) for f in fields(cls)})

    def only(self, calls: Sequence[str] | pl.Series) -> Self:
        wanted = pl.col("call").is_in(pl.Series(calls, dtype=pl.String).implode())
        parts: dict[str, Any] = {f.name: getattr(self, f.name).filter(wanted) for f in fields(self)}
        return type(self)(**parts)


@dataclass(frozen=True)
class Extraction(Bundle):
    entities: pl.DataFrame  # ENTITIES
    facts: pl.DataFrame  # FACTS
    qualifiers: pl.DataFrame  # QUALIFIERS


@dataclass(frozen=True)
class Subgraphs(Extraction):
    """All that the graph views read. The order of rows means nothing."""

    neighbourhoods: pl.DataFrame  # NEIGHBOURHOODS


@dataclass(frozen=True)
class CallBatch(Extraction):
    """Calls as they are stored, before any model has seen them."""

    calls: pl.DataFrame  # CALLS
    quotes: pl.DataFrame  # QUOTES


@dataclass(frozen=True)
class Scoring(Bundle):
    """A model's answer. Calls that were not scored have a row in `scores` alone."""

    scores: pl.DataFrame  # SCORES
    fact_attention: pl.DataFrame  # FACT_ATTENTION
    qualifier_attention: pl.DataFrame  # QUALIFIER_ATTENTION
    passages: pl.DataFrame  # PASSAGES
