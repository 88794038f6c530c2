"""The embedded graph as its clients see it."""

import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from graph import schema, subgraphs
from graph.answers import Answer, Question, Row
from graph.embedded.channel import Channel
from graph.embedded.files import COPIED_AT_ONCE
from graph.guard import admit
from graph.ledger import LedgerRows, ledger_rows
from graph.limits import LIMITS, LOOKING, Limits, StoppedError
from graph.rows import call_rows, score_rows
from graph.store import GraphStore
from graph.ties import by_label, tie_rows
from graph.values import table
from records.frames import CallBatch, Scoring, Subgraphs
from records.links import Ties
from records.money import Ledger

DTYPES: dict[str, Any] = {
    schema.TEXT: pl.String,
    schema.WHOLE: pl.Int64,
    schema.REAL: pl.Float64,
    schema.TRUTH: pl.Boolean,
    schema.TIME: pl.Datetime("us"),
}


class EmbeddedStore(GraphStore):
    limits: Limits = LIMITS

    def __init__(self, folder: Path, workspace_id: str) -> None:
        self._channel = Channel(folder.resolve(), workspace_id)
        self._channel.ask("identify")

    @property
    def id(self) -> str:
        return self._channel.ask("identify")

    def write_calls(self, batch: CallBatch) -> None:
        rows = {name: frame for name, frame in call_rows(batch).items() if len(frame)}
        if rows:
            files = {name: _parquet(_as_declared(name, frame)) for name, frame in rows.items()}
            counts = {name: len(frame) for name, frame in rows.items()}
            self._channel.ask("write_calls", rows["Call"]["id"].to_list(), files, counts)

    def subgraphs(self, calls: Sequence[str]) -> Subgraphs:
        queries = {name: pull.parameters for name, pull in subgraphs.PULLS.items()}
        answers = self._channel.ask("read", list(calls), queries)
        return subgraphs.assemble(calls, [pl.DataFrame(answer) for answer in answers])

    def write_scores(self, scoring: Scoring) -> None:
        files = {
            name: _parquet(frame.drop("call")) for name, frame in score_rows(scoring).items() if len(frame)
        }
        if files:
            self._channel.ask("write_scores", scoring.scores["call"].to_list(), files)

    def write_ledger(self, ledger: Ledger, removed: pl.DataFrame | None = None) -> None:
        files = {name: _parquet(frame) for name, frame in _tables(ledger_rows(ledger, removed)) if len(frame)}
        del ledger  # the owner is about to need the memory
        if files:
            self._channel.ask("write_ledger", files)

    def write_ties(self, ties: Ties) -> None:
        rows = tie_rows(ties, self)
        files = {label: _parquet(_as_declared(label, frame)) for label, frame in rows.nodes.items()}
        files |= {"-".join(key): _parquet(_as_declared(key[0], frame)) for key, frame in rows.edges.items()}
        self._channel.ask("write_ties", rows.members, files)

    def remove(self, members: Sequence[str]) -> None:
        self._channel.ask("remove", by_label(members))

    def fetch(self, name: str, parameters: Mapping[str, Any], schema: pl.Schema) -> pl.DataFrame:
        answer = pl.read_parquet(self._channel.ask("fetch", name, dict(parameters)))
        return answer.rename(dict(zip(answer.columns, schema, strict=True))).cast(schema)

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
        answer = self.answer(cypher, parameters, self.limits)
        return table(answer.columns, answer.rows)

    def answer(self, cypher: str, parameters: Mapping[str, Any] | None, limits: Limits) -> Answer:
        return self._channel.ask("query", [admit(cypher, parameters)], limits)[0]

    def look(self, questions: Sequence[Question]) -> list[list[Row]]:
        queries = [admit(question.cypher, question.arguments) for question in questions]
        try:
            answers = self._channel.ask("look", queries, LOOKING) if queries else []
        except StoppedError as error:
            if error.args != LOOKING.too_large().args:
                raise
            answers = self._channel.ask("look", queries, LOOKING)  # another's query may have taken the memory
        return [answer.rows for answer in answers]

    def clear(self) -> None:
        self._channel.ask("clear")

    def close(self) -> None:
        self._channel.close()


def _tables(rows: LedgerRows) -> Iterator[tuple[str, pl.DataFrame]]:
    """Under the names that graph.embedded.ledger looks for."""
    for label, frame in rows.nodes.items():
        yield label, _as_declared(label, frame)
    for (source, target), frame in rows.transfers.items():
        for number, part in enumerate(frame.iter_slices(COPIED_AT_ONCE)):
            yield f"{source}_{target}_{number}", _as_declared("TRANSFER", part)
    yield "stale", rows.stale.to_frame("stale")
    yield "gone", rows.gone.to_frame("gone")


def _as_declared(name: str, frame: pl.DataFrame) -> pl.DataFrame:
    """COPY binds columns by position, so these are exactly the table's, in its order."""
    if name in schema.NODES:
        keys, properties = ["id"], schema.NODES[name].properties
    else:
        keys, properties = ["source", "target"], schema.RELATIONSHIPS[name].properties
    values = {key: pl.col(key) if key in frame else pl.lit(None) for key in properties}
    return frame.select(*keys, **{key: value.cast(DTYPES[properties[key]]) for key, value in values.items()})


def _parquet(frame: pl.DataFrame) -> bytes:
    file = io.BytesIO()
    # Ladybug reads the times of Polars' own writer as integers.
    frame.write_parquet(file, compression="snappy", statistics=False, use_pyarrow=True)
    return file.getvalue()
