"""Traces for pages: one at a time, the last few remembered, and never of a graph that is being written."""

from threading import Lock
from typing import TYPE_CHECKING

from casefile import ledger, ledger_views, pages
from graph.tracing import Trace
from ringtrace.tracing import trace
from webui.needs.tracing import CATCHING_UP, Start, Tracing
from webui.pipeline import Unavailable

if TYPE_CHECKING:
    from ringtrace.desk import Desk

SECONDS = 60
REMEMBERED = 16


class Tracer(Tracing):
    def __init__(self, desk: "Desk") -> None:
        self._desk, self._casefile = desk, desk.casefile
        self._done: dict[tuple[object, Start], Trace] = {}
        self._one_at_a_time = Lock()

    def start(self) -> None:
        ledger_views.warm(self._casefile)

    def trace(self, start: Start) -> Trace:
        if found := self._done.get((self._state(), start)):
            return found
        with self._one_at_a_time:
            if (state := self._state()) is None:
                self._desk.workspace._healed_graph(self._casefile)
                state = self._state()
            if state is None:
                raise Unavailable(CATCHING_UP)
            if found := self._done.get((state, start)):
                return found
            where = start.account, start.report, start.since, start.hops, start.rule
            found = trace(self._casefile, self._desk.graph(), *where, SECONDS)
            # The graph is written only after the ledger, so if that stood still, so did the graph.
            if self._state() != state:
                raise Unavailable(CATCHING_UP)
            kept = [(key, done) for key, done in self._done.items() if key[0] == state]
            self._done = dict([*kept, ((state, start), found)][-REMEMBERED:])
            return found

    def _state(self) -> object:
        """None while the graph lacks some of the ledger."""
        graph = self._desk.graph().id
        with self._casefile.read() as db:
            revision = ledger.revision(db)
            return (graph, revision, pages.stamp(db)) if ledger.held_by(db, graph) == revision else None
