"""Calls and facts as people read them, for pages and exports."""

import json
from collections.abc import Sequence
from sqlite3 import Connection

import polars as pl

from casefile import links
from casefile.assignments import OF_CALL
from casefile.members import RING
from casefile.tables import AMONG, fetch, listed
from casefile.verdicts import NOTE, STANDING
from records.frames import CALLS, SCORES, Status

# Each column's SQL and type.
_CALL = {
    "id": ("c.id", pl.String),
    "name": ("c.name", pl.String),
    **{name: (f"s.{name}", dtype) for name, dtype in SCORES.items() if name != "call"},
    **{name: (f"c.{name}", CALLS[name]) for name in ("at", "caller", "callee")},
    "verdict": (STANDING, pl.String),
    "note": (NOTE, pl.String),
    "assignee": (OF_CALL, pl.String),
    "ring": (RING, pl.String),
    "raised": ("m.raised", pl.String),
}
_FACT = {
    "name": ("c.name", pl.String),
    "relation": ("f.relation", pl.String),
    "subject": ("s.name", pl.String),
    "object": ("o.name", pl.String),
    "quote": ("f.quote", pl.String),
    "act": ("f.act", pl.String),
    "attention": ("a.attention", pl.Float64),
    "subject_type": ("s.type", pl.String),
    "object_type": ("o.type", pl.String),
    "role": ("f.role", pl.String),
    **{name: (f'f."{name}"', pl.Int32) for name in ("turn", "start", "end", "fact")},
    "call": ("c.id", pl.String),
}
_QUALIFIER = {
    "call": ("c.id", pl.String),
    "fact": ("q.fact", pl.Int32),
    "family": ("q.family", pl.String),
    "value": ("q.value", pl.String),
    "attention": ("a.attention", pl.Float64),
}
_SCORED = "calls c CROSS JOIN scores s ON s.call = c.number LEFT JOIN members m ON m.call = c.number"
_STATED = """
    calls c JOIN facts f ON f.call = c.number
    JOIN entities s ON s.call = f.call AND s.entity = f.subject
    JOIN entities o ON o.call = f.call AND o.entity = f.object
    LEFT JOIN fact_attention a ON a.call = f.call AND a.fact = f.fact
"""


def counts(db: Connection) -> dict[Status, int]:
    found = dict(db.execute("SELECT status, count(*) FROM scores GROUP BY status"))
    return {status: found.get(status, 0) for status in Status}


def calls(db: Connection, among: Sequence[str] | None = None) -> pl.DataFrame:
    """In the order imported."""
    where, parameters = _where(among)
    return _list(db, _CALL, f"{_SCORED} {where} ORDER BY c.number", parameters)


def numbered(db: Connection, numbers: Sequence[int]) -> pl.DataFrame:
    """The same for the calls that have these numbers, in this order."""
    rest = f"json_each(?) j CROSS JOIN {_SCORED} WHERE c.number = j.value ORDER BY j.key"
    return _list(db, _CALL, rest, (json.dumps(numbers),))


def table(db: Connection, found: pl.DataFrame) -> pl.DataFrame:
    """What `calls` or `numbered` gave, as it is exported."""
    why = links.by_id(db, found["raised"].drop_nulls())
    reason = pl.col("raised").replace_strict(why["link"], why["reason"], default=None, return_dtype=pl.String)
    first = ("id", "name", "score", "flagged", "scam_type", "ring")
    return found.select(
        *first, pl.exclude(*first, "raised"), review=reason.is_not_null(), review_reason=reason
    )


def facts(db: Connection, among: Sequence[str] | None = None) -> pl.DataFrame:
    """In the order spoken. `qualifiers` is a list of {family, value, attention}."""
    where, parameters = _where(among)
    qualified = f"""
        calls c JOIN qualifiers q ON q.call = c.number
        LEFT JOIN qualifier_attention a USING (call, fact, family, value)
        {where} ORDER BY q.call, q.fact, q.family, q.value
    """
    qualifiers = (
        _list(db, _QUALIFIER, qualified, parameters)
        .group_by("call", "fact")
        .agg(qualifiers=pl.struct("family", "value", "attention"))
    )
    return (
        _list(db, _FACT, f"{_STATED} {where} ORDER BY f.call, f.fact", parameters)
        .join(qualifiers, on=["call", "fact"], how="left", maintain_order="left")
        .with_columns(pl.col("qualifiers").fill_null([]))
    )


def weighed_most(db: Connection, among: Sequence[str], most: int) -> pl.DataFrame:
    """Each call's few most attended `facts`, with each relation once, and without their qualifiers."""
    where, parameters = _where(among)
    return (
        _list(db, _FACT, f"{_STATED} {where} ORDER BY f.call, f.fact", parameters)
        .drop_nulls("attention")
        .sort("attention", descending=True, maintain_order=True)
        .filter(pl.struct("call", "relation").is_first_distinct())
        .filter(pl.int_range(pl.len()).over("call") < most)
    )


def _where(among: Sequence[str] | None) -> tuple[str, Sequence[str]]:
    return ("", ()) if among is None else (f"WHERE c.id IN {AMONG}", listed(among))


def _list(db: Connection, columns: dict, rest: str, parameters: Sequence[object]) -> pl.DataFrame:
    selected = ", ".join(sql for sql, _ in columns.values())
    schema = {name: dtype for name, (_, dtype) in columns.items()}
    return fetch(db, f"SELECT {selected} FROM {rest}", parameters, schema)
