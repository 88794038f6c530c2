"""What the rest of Ringtrace may ask of a graph, whichever back end holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

import polars as pl

from graph.answers import Answer, Question, Row
from graph.limits import Limits
from records.frames import CallBatch, Scoring, Subgraphs
from records.links import Ties
from records.money import Ledger


@dataclass(frozen=True)
class Neo4jAddress:
    uri: str
    username: str
    password: str = field(repr=False)


class GraphStore(Protocol):
    """Any number of threads may share a store, and any number of processes may open the same graph.

    Every method raises RingtraceError when the graph cannot be reached.
    """

    @property
    def id(self) -> str:
        """New whenever the graph is made anew or emptied, so the casefile can tell which calls it has.

        Read it before a write, and record that value once the write has returned.
        """

    def write_calls(self, batch: CallBatch) -> None:
        """Store each call whole or not at all. One already there is replaced, and loses scores and ties."""

    def subgraphs(self, calls: Sequence[str]) -> Subgraphs:
        """What the graph views read, through Cypher. Raises if any of the calls is not stored."""

    def write_scores(self, scoring: Scoring) -> None:
        """Replace these calls' scores and attention. A call that is not stored is passed over."""

    def write_ledger(self, ledger: Ledger, removed: pl.DataFrame | None = None) -> None:
        """Add these accounts and transfers, or replace those that have their ids. Safe to repeat.

        `removed` has a `transfer` column, an `account` column or both, and nulls in them are passed over.
        These are deleted, unless `ledger` has them. An account takes its remaining transfers with it,
        and stays as a bare number for as long as a member names it.
        One call is quicker than several, however large it is.
        """

    def write_ties(self, ties: Ties) -> None:
        """Replace what each of the members names, its ring, and every link that touches it. Safe to repeat.

        Reports are made or updated here. A link is passed over if its other end is not stored.
        """

    def remove(self, members: Sequence[str]) -> None:
        """Delete these calls and reports, and each thing or ring that only they led to.

        No query finds them afterwards, but their bytes stay in the embedded graph's file until `clear`.
        """

    def fetch(self, name: str, parameters: Mapping[str, Any], schema: pl.Schema) -> pl.DataFrame:
        """Run one of Ringtrace's own statements, whose columns are those of `schema`, with no limits."""

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
        """Run a user's read-only Cypher. Past a limit of time, memory or rows it raises, and never cuts."""

    def answer(self, cypher: str, parameters: Mapping[str, Any] | None, limits: Limits) -> Answer:
        """As `query`, under these limits, and with lists, nodes and paths as they are."""

    def look(self, questions: Sequence[Question]) -> list[list[Row]]:
        """The rows of each. Unlike `fetch` it runs beside other reads, and is kept off unsound plans."""

    def clear(self) -> None:
        """Delete all that Ringtrace wrote, and nothing else."""

    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
