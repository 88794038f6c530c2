"""What every part of a workspace shares: its folder, its graph and its pipeline."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from casefile import scores
from casefile.connections import explained
from casefile.folder import DATABASE, Casefile
from graph.connect import open_store
from ringtrace.progress import Progress, silent
from ringtrace.settings import Settings

if TYPE_CHECKING:
    from graph.store import GraphStore, Neo4jAddress
    from ringtrace.pipeline import Pipeline


class Opened:
    def __init__(self, path: str | Path | None = None, *, progress: Progress = silent) -> None:
        self._settings = Settings()
        self._neo4j = self._settings.neo4j()
        self._progress = progress
        self._store: GraphStore | None = None
        self.path = self._settings.workspace(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        store, self._store = self._store, None
        if store is not None:
            store.close()

    @property
    def minimal(self) -> bool:
        """Whether it was made with `ingest(minimal=True)`."""
        return (self.path / DATABASE).is_file() and Casefile(self.path).minimal

    def _settled(self) -> Casefile:
        casefile = Casefile(self.path)
        with casefile.read() as db:
            unfinished = scores.unfinished(db)
        if unfinished:
            with self._pipeline(casefile) as pipeline:
                pipeline.settle()
        return casefile

    @contextmanager
    def _locked(self, casefile: Casefile) -> Iterator[None]:
        with explained(casefile.folder):
            if casefile.busy():
                self._progress("Waiting for another command to finish", 0, None)
            with casefile.lock():
                yield

    @contextmanager
    def _pipeline(self, casefile: Casefile) -> Iterator["Pipeline"]:
        from casefile.transcriptions import Transcriptions
        from ingest.speech.transcriber import Transcriber
        from ringtrace.pipeline import Pipeline

        heard = Transcriptions(casefile.evidence)
        memory = None if casefile.minimal else heard
        transcriber = Transcriber(self._settings.ringtrace_whisper, self._progress, memory)
        with self._locked(casefile), transcriber.in_force():
            yield Pipeline(casefile, self._graph(casefile), self._settings.ringtrace_cues, self._progress)
            heard.sweep()

    def _address(self, casefile: Casefile) -> "Neo4jAddress | None":
        """None means the embedded graph."""
        return None if casefile.invented else self._neo4j

    def _graph(self, casefile: Casefile) -> "GraphStore":
        if self._store is None:
            if casefile.invented and self._neo4j:
                self._progress("A demo stays out of Neo4j: using the embedded graph", 0, None)
            self._store = open_store(casefile.graph, casefile.id, self._address(casefile))
        return self._store
