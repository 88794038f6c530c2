"""Scores and attention, the models that gave them, and the calls that wait for one."""

from collections.abc import Sequence
from pathlib import Path
from sqlite3 import Connection

import polars as pl

from casefile import audit, erasures, members
from casefile.calls import mark, sizes
from casefile.tables import AMONG, delete, insert, listed, select
from records.frames import FACT_ATTENTION, PASSAGES, QUALIFIER_ATTENTION, SCORES, Scoring, Status, conform

WAITING = "waiting to be scored"

# Each of a Scoring's frames has a table of the same name.
TABLES = {
    "scores": SCORES,
    "fact_attention": FACT_ATTENTION,
    "qualifier_attention": QUALIFIER_ATTENTION,
    "passages": PASSAGES,
}
_WAITS_FOR = "number IN (SELECT call FROM waiting WHERE folder IS ?)"


def request(db: Connection, calls: Sequence[str], model: Path | None) -> None:
    """These calls are new, or their facts are: they have no score until this model gives one."""
    delete(db, (*TABLES, "waiting"), calls)
    among = f"FROM calls WHERE id IN {AMONG}"
    db.execute(
        f"INSERT INTO scores (call, flagged, status, reason) SELECT number, 0, ?, ? {among}",
        (Status.NOT_SCORED.value, WAITING, *listed(calls)),
    )
    db.execute(f"INSERT INTO waiting SELECT number, ? {among}", (_stored(model), *listed(calls)))


def request_all(db: Connection, model: Path | None) -> int:
    """Every call keeps its score until this model replaces it. Returns how many there are."""
    return db.execute("REPLACE INTO waiting SELECT number, ? FROM calls", (_stored(model),)).rowcount


def waited_for(db: Connection) -> list[Path | None]:
    """The folders of the models that calls wait for."""
    return [_folder(folder) for (folder,) in db.execute("SELECT DISTINCT folder FROM waiting")]


def waiting(db: Connection) -> dict[Path | None, pl.DataFrame]:
    """For each model's folder, the sizes of the calls that wait for it."""
    return {model: sizes(db, _WAITS_FOR, _stored(model)) for model in waited_for(db)}


def stale(db: Connection, model: Path | None, cues: str) -> pl.DataFrame:
    """The sizes of the calls that wait for this model, and whose facts came from other cues than these."""
    return sizes(db, f"{_WAITS_FOR} AND cues IS NOT ?", _stored(model), cues)


def unfinished(db: Connection) -> bool:
    """Whether a run stopped part of the way, or is still going."""
    sql = "SELECT EXISTS (SELECT 1 FROM waiting) OR EXISTS (SELECT 1 FROM calls WHERE graph IS NULL)"
    return bool(db.execute(sql).fetchone()[0]) or members.unlinked(db) or erasures.unfinished(db)


def save(db: Connection, scoring: Scoring, version: str, model: Path | None) -> None:
    db.execute(
        "INSERT INTO models VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET folder = excluded.folder",
        (version, _stored(model), audit.now()),
    )
    calls = scoring.scores["call"].to_list()
    delete(db, (*TABLES, "waiting"), calls)
    for table, schema in TABLES.items():
        insert(db, table, conform(getattr(scoring, table), schema))
    mark(db, calls, None)


def load(db: Connection, calls: Sequence[str]) -> Scoring:
    return Scoring(**{table: select(db, table, schema, calls) for table, schema in TABLES.items()})


def in_force(db: Connection) -> Path | None:
    return _folder(db.execute("SELECT model FROM workspace").fetchone()[0])


def enforce(db: Connection, model: Path | None) -> None:
    db.execute("UPDATE workspace SET model = ?", (_stored(model),))
    audit.log(db, "model", {"folder": _stored(model)})


def folder_of(db: Connection, version: str) -> Path | None:
    return _folder(db.execute("SELECT folder FROM models WHERE version = ?", (version,)).fetchone()[0])


def _stored(model: Path | None) -> str | None:
    return None if model is None else str(model.resolve())


def _folder(stored: str | None) -> Path | None:
    return None if stored is None else Path(stored)
