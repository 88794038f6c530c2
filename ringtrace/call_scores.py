"""The second half of a call's path: casefile, graph, Cypher, model, and back into both.

Every step begins by asking the casefile what is left to do, so the steps that finish an import are the
ones that heal a crash or fill a new graph. The graph is asked from a thread of its own, so that it works on
one batch while this process works on another. The caller holds the workspace's lock.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from casefile import calls, members, scores
from casefile.folder import Casefile
from graph.store import GraphStore
from records.errors import RingtraceError
from records.frames import CallBatch, Scoring, Subgraphs
from ringtrace.batches import Batch, Result, ids_in_batches, in_order
from ringtrace.classifiers import Classifiers
from ringtrace.progress import Progress, Stage

ATTEMPTS = 3
EMPTIED = "The graph was emptied while calls were being scored. Run the command again."


@dataclass(frozen=True)
class _Waiting:
    ids: list[str]
    missing: CallBatch  # those of them that the graph lacks


class CallScores:
    def __init__(
        self, casefile: Casefile, graph: GraphStore, classifiers: Classifiers, progress: Progress
    ) -> None:
        self._casefile, self._graph = casefile, graph
        self._classifiers, self._progress = classifiers, progress

    def settle(self) -> None:
        """Score every call that waits, and leave the graph holding all that the casefile holds."""
        for _ in range(ATTEMPTS):
            graph = self._graph.id
            try:
                with self._casefile.read() as db:
                    waiting = scores.waiting(db)
                for model, sizes in waiting.items():
                    self._score(sizes, model, graph)
                self.fill_graph()
            except RingtraceError:
                if self._graph.id == graph:
                    raise
            if self._graph.id == graph:  # or else its owner crashed, and it was made anew
                return
        raise RingtraceError(EMPTIED)

    def fill_graph(self) -> None:
        """With the scores that the calls have. Runs no model."""
        graph = self._graph.id
        with self._casefile.read() as db:
            missing = calls.missing_from(db, graph)

        def load(ids: list[str]) -> tuple[CallBatch, Scoring]:
            with self._casefile.read() as db:
                stored, scoring = calls.load(db, ids), scores.load(db, ids)
            return stored, scoring.only(scoring.scores.filter(pl.col("model").is_not_null())["call"])

        def write(loaded: tuple[CallBatch, Scoring]) -> None:
            self._graph.write_calls(loaded[0])
            self._graph.write_scores(loaded[1])

        stage = Stage(self._progress, "Writing the graph", missing.height)
        with _one_thread() as thread:
            for (stored, _), _ in _behind(thread, write, map(load, ids_in_batches(missing))):
                ids = stored.calls["call"].to_list()
                self._mark(ids, ids, graph)
                stage.advance(len(ids))

    def _score(self, sizes: pl.DataFrame, model: Path | None, graph: str) -> None:
        def loaded() -> Iterator[_Waiting]:
            for ids in ids_in_batches(sizes):
                with self._casefile.read() as db:
                    missing = calls.load(db, calls.missing_among(db, ids, graph))
                yield _Waiting(ids, missing)
                self._classifiers.waited_for(model)  # torch is imported while the graph takes the first

        def pull(batch: _Waiting) -> Subgraphs:
            if batch.missing.calls.height:
                self._graph.write_calls(batch.missing)
            subgraphs = self._graph.subgraphs(batch.ids)
            if self._graph.id != graph:  # an emptied graph would make every call look innocent
                raise RingtraceError(EMPTIED)
            return subgraphs

        def score(batch: _Waiting, subgraphs: Subgraphs) -> tuple[_Waiting, Scoring]:
            classifier = self._classifiers.waited_for(model)
            with self._casefile.read() as db:
                texts = calls.texts(db, batch.ids)
            scoring = classifier.score(texts, subgraphs)
            with self._casefile.write() as db:
                scores.save(db, scoring, classifier.version, model)
            return batch, scoring

        stage = Stage(self._progress, "Scoring", sizes.height)
        with _one_thread() as thread:
            scored = (score(*pulled) for pulled in _behind(thread, pull, loaded()))
            for (batch, _), _ in _behind(thread, lambda each: self._graph.write_scores(each[1]), scored):
                self._mark(batch.ids, batch.missing.calls["call"].to_list(), graph)
                stage.advance(len(batch.ids))

    def _mark(self, held: list[str], written: list[str], graph: str) -> None:
        with self._casefile.write() as db:
            calls.mark(db, held, graph)
            members.touch(db, written)  # a call that is written again loses its ties


@contextmanager
def _one_thread() -> Iterator[ThreadPoolExecutor]:
    thread = ThreadPoolExecutor(1)
    try:
        yield thread
    finally:
        thread.shutdown(cancel_futures=True)


def _behind(
    thread: ThreadPoolExecutor, work: Callable[[Batch], Result], batches: Iterable[Batch]
) -> Iterator[tuple[Batch, Result]]:
    return in_order(lambda batch: thread.submit(work, batch).result, batches, lambda: 2)
