"""Links and rings follow verdicts and decisions at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from sqlite3 import Connection
from threading import Thread
from typing import TYPE_CHECKING

from records.errors import RingtraceError
from ringtrace import ties
from ringtrace.linking import link
from webui.needs.linking import Linking

if TYPE_CHECKING:
    from ringtrace.desk import Desk

PATIENCE = 0.5  # seconds that a person waits for the graph; during an import it follows later


class Linker(Linking):
    def __init__(self, desk: "Desk") -> None:
        self._desk = desk

    @contextmanager
    def changing(self, calls: Sequence[str] = ()) -> Iterator[Connection]:
        with self._desk.casefile.write() as db:
            yield db
            link(db, calls)
        if self._desk.has_graph:  # one that is opened later catches up first
            writer = Thread(target=self._write_graph, daemon=True)
            writer.start()
            writer.join(PATIENCE)

    def _write_graph(self) -> None:
        # The casefile has the change, and the next command or page that needs the graph tells of its fault.
        with suppress(RingtraceError), self._desk.casefile.lock():
            if self._desk.has_graph:
                ties.write(self._desk.casefile, self._desk.graph())
