"""The path of a call: casefile, graph, Cypher, model, and back into both.

Every step begins by asking the casefile what is left to do, so the steps that finish an import are the
ones that heal a crash or fill a new graph. The caller holds the workspace's lock.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

import polars as pl

from casefile import audit, calls, imports, members, namings, scores
from casefile.changes import Change, together
from casefile.folder import Casefile
from graph.store import GraphStore
from ingest.details import find_details
from ingest.extractor import Extractor
from ingest.identifiers import find_identifiers
from ingest.quotes import quote
from ingest.transcript import prepare
from records.errors import RingtraceError
from records.frames import TEXTS, Extraction, conform
from ringtrace.batches import batched, measured
from ringtrace.classifiers import load_classifier
from ringtrace.identity import call_ids
from ringtrace.progress import Progress

if TYPE_CHECKING:
    from models.calls.classifier import Classifier


@dataclass(frozen=True)
class Findings:
    """All that is read from some calls' words."""

    calls: list[str]
    extraction: Extraction
    quotes: pl.DataFrame
    mentions: pl.DataFrame


class CallPath:
    def __init__(self, casefile: Casefile, graph: GraphStore, cues: Path | None, progress: Progress) -> None:
        self._casefile, self._graph, self._cues, self._progress = casefile, graph, cues, progress
        self._classifiers: dict[Path | None, Future[Classifier]] = {}

    def store(
        self, files: Iterable[tuple[imports.Original, pl.DataFrame]], model: Path | None
    ) -> Iterator[pl.DataFrame]:
        """Commit RAW_CALLS a batch at a time. Gives each one's file (from 0), call, lines and new."""
        originals: list[imports.Original] = []

        def numbered() -> Iterator[pl.DataFrame]:
            for original, found in files:
                originals.append(original)
                yield measured(found).with_columns(file=len(originals) - 1)

        for raw in batched(numbered()):
            yield self._store(raw, originals, model)

    def check(self, model: Path | None) -> str:
        """Returns the model's version, if it loads."""
        try:
            return self._classifier(model).result().version
        except RingtraceError as error:
            raise RingtraceError(f"{error}. Give --model another folder, or `shipped`.") from error

    def request_all(self, model: Path | None) -> int:
        """Have every call wait for this model. Returns how many there are."""
        version, cues = self.check(model), self._extractor.fingerprint
        with self._casefile.write() as db:
            count = scores.request_all(db, model)
            audit.log(db, "rescore", {"model": version, "cues": cues})
        return count

    def settle(self) -> None:
        """Score every call that waits, and leave the graph holding all that the casefile holds."""
        with self._casefile.read() as db:
            waiting = scores.waiting(db)
        for model in waiting:
            self._classifier(model)
            self._refresh_facts(model)
        self.fill_graph()
        for model, sizes in waiting.items():
            for batch in self._batches("Scoring", sizes):
                self._score(batch, model)

    def _store(
        self, raw: pl.DataFrame, originals: list[imports.Original], model: Path | None
    ) -> pl.DataFrame:
        raw = raw.with_columns(call=pl.int_range(pl.len()).cast(pl.String))
        texts, turns = prepare(raw.select("call", "text"))
        found = raw.with_columns(texts["text"], position="call")
        found = found.with_columns(self._ids(found))
        with self._casefile.read() as db:
            known = calls.known(db, found["call"].to_list())
        found = found.with_columns(new=pl.col("call").is_first_distinct() & ~pl.col("call").is_in(known))
        new = found.filter("new")
        turns = turns.rename({"call": "position"}).join(
            new.select("position", "call"), on="position", maintain_order="left"
        )
        add = self._adding(new, turns, model) if new.height else together()
        with self._casefile.write() as db:
            add(db)
            supplied = {file: imports.record(db, originals[file]) for file in found["file"].unique().sort()}
            sources = found.select("call", pl.col("file").replace_strict(supplied).alias("import"), "row")
            imports.add_sources(db, sources)
        return found.select("file", "call", "new", lines=raw["text"].str.count_matches("\n") + 1)

    def _ids(self, found: pl.DataFrame) -> pl.Series:
        return call_ids(found)

    def _adding(self, new: pl.DataFrame, turns: pl.DataFrame, model: Path | None) -> Change:
        findings = self._find(new, turns)
        if model:  # no call may be left waiting for a model that does not load
            self.check(model)
        return together(lambda db: calls.add(db, new, turns), lambda db: self._save(db, findings, model))

    def _refresh_facts(self, model: Path | None) -> None:
        with self._casefile.read() as db:
            stale = scores.stale(db, model, self._extractor.fingerprint)
        for batch in self._batches("Extracting", stale):
            with self._casefile.read() as db:
                stored = calls.load(db, batch)
            findings = self._find(stored.calls, stored.turns)
            with self._casefile.write() as db:
                self._save(db, findings, model)

    def _find(self, found: pl.DataFrame, turns: pl.DataFrame) -> Findings:
        texts = conform(found, TEXTS)
        extraction = self._extractor.extract(texts)
        named = [find_identifiers(found.select("call", "text", "caller", "callee")), find_details(texts)]
        quotes = quote(texts, turns, extraction.facts)
        return Findings(texts["call"].to_list(), extraction, quotes, pl.concat(named))

    def _save(self, db: Connection, found: Findings, model: Path | None) -> None:
        calls.save_facts(db, found.calls, found.extraction, found.quotes, self._extractor.fingerprint)
        members.enrol(db, found.calls)
        namings.save(db, found.calls, found.mentions)
        scores.request(db, found.calls, model)

    def fill_graph(self) -> str:
        """Returns the id of the graph that was filled."""
        graph = self._graph.id
        with self._casefile.read() as db:
            missing = calls.missing_from(db, graph)
        for batch in self._batches("Writing the graph", missing):
            with self._casefile.read() as db:
                stored, scoring = calls.load(db, batch), scores.load(db, batch)
            self._graph.write_calls(stored)
            scored = scoring.scores.filter(pl.col("model").is_not_null())["call"]
            if scored.len():
                self._graph.write_scores(scoring.only(scored))
            with self._casefile.write() as db:
                calls.mark(db, batch, graph)
                members.touch(db, batch)  # a call that is written again loses its ties
        return graph

    def _score(self, batch: list[str], model: Path | None) -> None:
        graph = self.fill_graph()
        subgraphs = self._graph.subgraphs(batch)
        if self._graph.id != graph:  # an emptied graph would make every call look innocent
            raise RingtraceError(
                "The graph was emptied while calls were being scored. Run the command again."
            )
        with self._casefile.read() as db:
            texts = calls.texts(db, batch)
        try:
            classifier = self._classifier(model).result()
        except RingtraceError as error:
            raise RingtraceError(
                f"Calls wait for a model that does not load; `rescore --model` can name another. {error}"
            ) from error
        scoring = classifier.score(texts, subgraphs)
        with self._casefile.write() as db:
            scores.save(db, scoring, classifier.version, model)
        self._graph.write_scores(scoring)
        with self._casefile.write() as db:
            calls.mark(db, batch, graph)

    def _batches(self, stage: str, sizes: pl.DataFrame) -> Iterator[list[str]]:
        done = 0
        for batch in batched([sizes]):
            self._progress(stage, done, sizes.height)
            yield batch["call"].to_list()
            done += batch.height
            self._progress(stage, done, sizes.height)

    def _classifier(self, model: Path | None) -> "Future[Classifier]":
        """Loads beside the caller, so that torch is imported while the graph is being written."""
        if model not in self._classifiers:
            loader = ThreadPoolExecutor(1)
            self._classifiers[model] = loader.submit(load_classifier, model)
            loader.shutdown(wait=False)
        return self._classifiers[model]

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor(self._cues)
