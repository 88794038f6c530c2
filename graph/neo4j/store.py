"""The graph in Neo4j. Every node that Ringtrace writes has the label Ringtrace, and it deletes no other."""

import os
import uuid
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import neo4j
import polars as pl
from neo4j.time import DateTime

from graph import subgraphs
from graph.answers import Answer, Question, Row
from graph.cypher import statement
from graph.guard import admit
from graph.ledger import ledger_rows
from graph.limits import LIMITS, Limits
from graph.neo4j import ties as tying
from graph.neo4j.batches import call_parameters, score_parameters
from graph.neo4j.indexes import declare
from graph.neo4j.ledger import ledger_steps
from graph.neo4j.query import look, run_query
from graph.neo4j.server import driver_settings, explained
from graph.rows import call_rows, score_rows
from graph.schema import LAYOUT
from graph.store import GraphStore, Neo4jAddress
from graph.ties import TieRows, by_label, tie_rows
from graph.values import table
from records.errors import RingtraceError
from records.frames import CallBatch, Scoring, Subgraphs
from records.links import Ties
from records.money import Ledger

REMOVED_AT_ONCE = 200


class Neo4jStore(GraphStore):
    limits: Limits = LIMITS

    def __init__(self, address: Neo4jAddress, workspace_id: str) -> None:
        self._address = address
        self._workspace_id = workspace_id
        self._driver = neo4j.GraphDatabase.driver(**driver_settings(address))
        try:
            self._identify()
        except BaseException:
            self.close()
            raise

    @property
    def id(self) -> str:
        return self._identify()

    def write_calls(self, batch: CallBatch) -> None:
        rows = call_rows(batch)
        with self._alone(), _workers() as workers:
            # First and alone: two transactions would each leave a thing that only the other's call named.
            self._tie(TieRows({"Call": rows["Call"]["id"].to_list()}))
            self._run(["neo4j/merge_qualifiers"], {"qualifiers": rows["Qualifier"].to_dicts()})
            replace = partial(self._run, ["neo4j/delete_calls", "neo4j/create_calls"])
            list(workers.map(replace, call_parameters(rows)))

    def subgraphs(self, calls: Sequence[str]) -> Subgraphs:
        def pull(name: str) -> pl.DataFrame:
            columns, parameters = subgraphs.PULLS[name].columns, subgraphs.PULLS[name].parameters
            listed = ", ".join(f"`{column}`" for column in columns)
            cypher = statement("neo4j/gather", COLUMNS=listed, STATEMENT=statement(name))
            with self._session() as session:
                [rows] = session.run(cypher, parameters, calls=list(calls)).value()
            return _frame(rows, columns)

        with self._alone(), _workers() as workers:
            answers = list(workers.map(pull, subgraphs.PULLS))
        return subgraphs.assemble(calls, answers)

    def write_scores(self, scoring: Scoring) -> None:
        with self._alone(), _workers() as workers:
            list(workers.map(partial(self._run, ["neo4j/set_scores"]), score_parameters(score_rows(scoring))))

    def write_ledger(self, ledger: Ledger, removed: pl.DataFrame | None = None) -> None:
        rows = ledger_rows(ledger, removed)
        # One at a time: transfers that share an account would deadlock.
        with self._alone():
            for names, parameters in ledger_steps(rows):
                self._run(names, parameters)

    def write_ties(self, ties: Ties) -> None:
        rows = tie_rows(ties, self)
        with self._alone():
            self._tie(rows)

    def remove(self, members: Sequence[str]) -> None:
        with self._alone():
            for first in range(0, len(members), REMOVED_AT_ONCE):
                part = members[first : first + REMOVED_AT_ONCE]
                self._tie(TieRows(by_label(part)))
                self._run(["neo4j/delete_calls", "neo4j/delete_reports"], {"ids": list(part)})

    def fetch(self, name: str, parameters: Mapping[str, Any], schema: pl.Schema) -> pl.DataFrame:
        with self._alone() as transaction:
            rows = transaction.run(statement(name), dict(parameters)).values()
        native = [
            [value.to_native() if isinstance(value, DateTime) else value for value in row] for row in rows
        ]
        return pl.DataFrame(native, schema, orient="row")

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
        answer = self.answer(cypher, parameters, self.limits)
        return table(answer.columns, answer.rows)

    def answer(self, cypher: str, parameters: Mapping[str, Any] | None, limits: Limits) -> Answer:
        query = admit(cypher, parameters)
        self._identify()
        return run_query(self._address, query, limits)

    def look(self, questions: Sequence[Question]) -> list[list[Row]]:
        self._identify()
        with self._session() as session:
            return session.execute_read(look, questions)

    def clear(self) -> None:
        with self._alone() as transaction:
            transaction.run(statement("neo4j/mark"), layout=None, graph=None).consume()
        self._identify()

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        with explained(self._address), self._driver.session(fetch_size=-1) as session:
            yield session

    def _run(self, names: list[str], parameters: dict[str, Any]) -> None:
        """Run statements in one transaction, again if it deadlocks. Each is sent only what it takes."""

        def work(transaction: neo4j.ManagedTransaction) -> None:
            for cypher in map(statement, names):
                taken = {name: value for name, value in parameters.items() if f"${name}" in cypher}
                transaction.run(cypher, taken).consume()

        with self._session() as session:
            session.execute_write(work)

    def _tie(self, rows: TieRows) -> None:
        with self._session() as session:
            session.execute_write(tying.write, rows)

    @contextmanager
    def _alone(self) -> Iterator[neo4j.Transaction]:
        """Lock this workspace's graph against Ringtrace's other threads and processes.

        Neo4j has no snapshots, so a read takes its turn too, or it could see a call half replaced.
        """
        while True:
            with self._session() as session, session.begin_transaction() as transaction:
                if self._current(self._lock(transaction)):
                    yield transaction
                    return
                transaction.rollback()
            self._identify()

    def _lock(self, transaction: neo4j.Transaction) -> neo4j.Record:
        return transaction.run(statement("neo4j/lock"), workspace=self._workspace_id).single(strict=True)

    def _current(self, marker: neo4j.Record) -> str | None:
        """The graph's id, or None if it must first be made anew."""
        if marker["workspace"] != self._workspace_id:
            raise RingtraceError(
                f"Neo4j at {self._address.uri} holds another workspace: use another database, or "
                "release this one with MATCH (n:Ringtrace) DETACH DELETE n."
            )
        return marker["graph"] if marker["layout"] == LAYOUT else None

    def _identify(self) -> str:
        with self._session() as session:
            marker = session.run(statement("marker")).single()
            if marker and (graph := self._current(marker)):
                return graph
            if not marker and session.run(statement("neo4j/count_strangers")).value()[0]:
                raise RingtraceError(
                    f"Neo4j at {self._address.uri} holds data that Ringtrace did not write: "
                    "use an empty database."
                )
            session.execute_write(declare)  # retried, since two that open at once may deadlock here
            while not (graph := session.execute_write(self._renew)):
                pass
            return graph

    def _renew(self, transaction: Any) -> str | None:
        """One step towards an empty graph with a new id. Whoever comes next finishes an interrupted run."""
        graph = self._current(self._lock(transaction))
        if not graph and not transaction.run(statement("neo4j/sweep")).value()[0]:
            graph = uuid.uuid4().hex
            transaction.run(statement("neo4j/mark"), layout=LAYOUT, graph=graph).consume()
        return graph


def _workers() -> ThreadPoolExecutor:
    """Neo4j gives a transaction one core."""
    return ThreadPoolExecutor(min(4, os.cpu_count() or 1))


def _frame(rows: list[list[Any]], columns: pl.Schema) -> pl.DataFrame:
    import pyarrow  # quicker than Polars at reading lists of lists

    if not rows:
        return columns.to_frame()
    return pl.DataFrame(pyarrow.table(list(zip(*rows, strict=True)), names=columns.names()))
