"""Calls with their turns and facts, and which graph holds them."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

import polars as pl

from casefile.tables import AMONG, NUMBERS, delete, fetch, insert, listed, select
from records.errors import RingtraceError
from records.frames import (
    CALLS,
    ENTITIES,
    FACTS,
    QUALIFIERS,
    QUOTES,
    TEXTS,
    TURNS,
    CallBatch,
    Extraction,
    conform,
)

_MISSING = "graph IS NULL OR graph < ?1 OR graph > ?1"  # unlike IS NOT, this uses the index


def known(db: Connection, calls: Sequence[str]) -> list[str]:
    return [call for (call,) in db.execute(f"SELECT id FROM calls WHERE id IN {AMONG}", listed(calls))]


def numbers(db: Connection, calls: Sequence[str]) -> list[int]:
    return [number for (number,) in db.execute(f"SELECT * FROM {NUMBERS} ORDER BY 1", listed(calls))]


def any_stored(db: Connection) -> bool:
    return bool(db.execute("SELECT EXISTS (SELECT 1 FROM calls)").fetchone()[0])


def add(db: Connection, calls: pl.DataFrame, turns: pl.DataFrame) -> None:
    from casefile import phrases  # it needs NumPy, which a command that only reads does without

    insert(db, "calls", conform(calls, CALLS).drop("text").rename({"call": "id"}))
    insert(db, "texts", conform(calls, TEXTS))
    insert(db, "turns", conform(turns, TURNS))
    phrases.catch_up(db)


def save_facts(
    db: Connection, calls: Sequence[str], found: Extraction, quotes: pl.DataFrame, cues: str
) -> None:
    """Replace the facts of these calls. `cues` is the fingerprint of the extractor that found them."""
    delete(db, ("entities", "facts", "qualifiers"), calls)
    quoted = conform(found.facts, FACTS).join(quotes, on=["call", "fact"], how="left", maintain_order="left")
    insert(db, "entities", conform(found.entities, ENTITIES))
    insert(db, "facts", quoted)
    insert(db, "qualifiers", conform(found.qualifiers, QUALIFIERS))
    db.execute(f"UPDATE calls SET cues = ?, graph = NULL WHERE id IN {AMONG}", (cues, *listed(calls)))


def load(db: Connection, calls: Sequence[str]) -> CallBatch:
    sql = f"""
        SELECT id, name, at, caller, callee, text FROM calls JOIN texts ON call = number
        WHERE id IN {AMONG} ORDER BY number
    """
    facts = select(db, "facts", FACTS | QUOTES, calls)
    return CallBatch(
        calls=fetch(db, sql, listed(calls), CALLS),
        entities=select(db, "entities", ENTITIES, calls),
        facts=conform(facts, FACTS),
        quotes=conform(facts, QUOTES),
        qualifiers=select(db, "qualifiers", QUALIFIERS, calls),
    )


def texts(db: Connection, calls: Sequence[str]) -> pl.DataFrame:
    return select(db, "texts", TEXTS, calls)


def turns(db: Connection, calls: Sequence[str]) -> pl.DataFrame:
    return select(db, "turns", TURNS, calls)


def cues_of(db: Connection, call: str) -> str:
    return str(db.execute("SELECT cues FROM calls WHERE id = ?", (call,)).fetchone()[0])


def mark(db: Connection, calls: Sequence[str], graph: str | None) -> None:
    """Note that this graph now holds the calls as they stand here, or that none does."""
    db.execute(f"UPDATE calls SET graph = ? WHERE id IN {AMONG}", (graph, *listed(calls)))


def any_missing(db: Connection, graph: str) -> bool:
    return bool(db.execute(f"SELECT EXISTS (SELECT 1 FROM calls WHERE {_MISSING})", (graph,)).fetchone()[0])


def missing_from(db: Connection, graph: str) -> pl.DataFrame:
    return sizes(db, _MISSING, graph)


def sizes(db: Connection, condition: str, *parameters: Any) -> pl.DataFrame:
    """call, characters: enough to cut work into batches."""
    sql = f"""
        SELECT id, length(text) FROM calls JOIN texts ON call = number
        WHERE number IN (SELECT number FROM calls WHERE {condition}) ORDER BY number
    """
    return fetch(db, sql, parameters, {"call": pl.String, "characters": pl.Int64})


def names(db: Connection) -> pl.DataFrame:
    """id, name, in the order imported."""
    return fetch(db, "SELECT id, name FROM calls ORDER BY number", (), {"id": pl.String, "name": pl.String})


def called(known: pl.DataFrame, wanted: Sequence[str]) -> pl.Series:
    """The ids of the calls among `names` that have these names or ids, in the order asked for."""
    asked = pl.DataFrame({"asked": wanted}).select(
        pl.col("asked").str.normalize("NFC").unique(maintain_order=True)
    )
    either = pl.concat([known.with_columns(asked="name"), known.with_columns(asked="id")])
    found = asked.join(either, on="asked", how="left", maintain_order="left_right")
    for missing in found.filter(pl.col("id").is_null())["asked"]:
        raise RingtraceError(f"No call is named {missing!r}. `ringtrace export calls` lists the names.")
    return found["id"].unique(maintain_order=True)
