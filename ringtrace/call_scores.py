"""The second half of a call's path: casefile, graph, Cypher, model, and back into both.

Every step begins by asking the casefile what is left to do, so the steps that finish an import are the
ones that heal a crash or fill a new graph. The graph is asked from a thread of its own, so that it works on
one batch while this process works on another. The caller holds the workspace's lock.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import starmap
from pathlib import Path

import polars as pl

from casefile import calls, members, scores
from casefile.folder import Casefile
from graph.store import GraphStore
from records.errors import RingtraceError
from records.frames import CallBatch, Scoring, Subgraphs
from ringtrace.batches import Batch, Result, grouped, ids_in_batches, in_order
from ringtrace.classifiers import Classifiers
from ringtrace.progress import Progress, Stage

ATTEMPTS = 3
WRITTEN_AT_ONCE = 5  # batches, since half of what one costs the embedded graph is its checkpoint
EMPTIED = "The graph was emptied while calls were being scored. Run the command again."


class CallScores:
    def __init__(
        self, casefile: Casefile, graph: GraphStore, classifiers: Classifiers, progress: Progress
    ) -> None:
        self._casefile, self._graph = casefile, graph
        self._classifiers, self._progress = classifiers, progress

    def follow(self, stored: Iterable[CallBatch], model: Path | None) -> None:
        """Give the graph new calls as the casefile takes them, which is only a head start for `settle`."""
        graph = self._graph.id

        def groups() -> Iterator[CallBatch]:
            group = None
            for group in grouped(stored, WRITTEN_AT_ONCE):
                yield CallBatch.joined(group)
            if group:
                self._classifiers.waited_for(model)  # torch is imported while the graph takes the last

        def write(batch: CallBatch) -> bool:
            with suppress(RingtraceError):  # the rest is still stored, and `settle` then tries again
                self._graph.write_calls(batch)
                return True
            return False

        with _one_thread() as thread:
            for batch, written in _behind(thread, write, groups()):
                if written:
                    self._mark_written(batch, graph)

    def settle(self) -> None:
        """Score every call that waits, and leave the graph holding all that the casefile holds."""
        for _ in range(ATTEMPTS):
            graph = self._graph.id
            try:
                self.fill_graph()
                with self._casefile.read() as db:
                    waiting = scores.waiting(db)
                for model, sizes in waiting.items():
                    self._score(sizes, model, graph)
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

        def load(group: list[list[str]]) -> tuple[CallBatch, Scoring]:
            with self._casefile.read() as db:
                stored = CallBatch.joined([calls.load(db, ids) for ids in group])
                scoring = Scoring.joined([scores.load(db, ids) for ids in group])
            return stored, scoring.only(scoring.scores.filter(pl.col("model").is_not_null())["call"])

        def write(loaded: tuple[CallBatch, Scoring]) -> None:
            self._graph.write_calls(loaded[0])
            if loaded[1].scores.height:
                self._graph.write_scores(loaded[1])

        stage = Stage(self._progress, "Writing the graph", missing.height)
        groups = grouped(ids_in_batches(missing), WRITTEN_AT_ONCE)
        with _one_thread() as thread:
            for (stored, _), _ in _behind(thread, write, map(load, groups)):
                self._mark_written(stored, graph)
                stage.advance(stored.calls.height)

    def _score(self, sizes: pl.DataFrame, model: Path | None, graph: str) -> None:
        def pull(ids: list[str]) -> Subgraphs:
            subgraphs = self._graph.subgraphs(ids)
            if self._graph.id != graph:  # an emptied graph would make every call look innocent
                raise RingtraceError(EMPTIED)
            return subgraphs

        def score(ids: list[str], subgraphs: Subgraphs) -> Scoring:
            with self._casefile.read() as db:
                texts = calls.texts(db, ids)
            scoring = classifier.score(texts, subgraphs)
            with self._casefile.write() as db:
                scores.save(db, scoring, classifier.version, model)
            return scoring

        stage = Stage(self._progress, "Scoring", sizes.height)
        classifier = self._classifiers.waited_for(model)
        with _one_thread() as thread:
            scored = starmap(score, _behind(thread, pull, ids_in_batches(sizes)))
            for scoring, _ in _behind(thread, self._graph.write_scores, scored):
                with self._casefile.write() as db:
                    calls.mark(db, scoring.scores["call"].to_list(), graph)
                stage.advance(scoring.scores.height)

    def _mark_written(self, batch: CallBatch, graph: str) -> None:
        with self._casefile.write() as db:
            calls.mark(db, ids := batch.calls["call"].to_list(), graph)
            members.touch(db, ids)  # a call that is written again loses its ties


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
