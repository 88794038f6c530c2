"""The first half of a call's path: from its file into the casefile. The caller holds the workspace's lock."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

import polars as pl

from casefile import calls, imports, members, namings, scores
from casefile.changes import Change, together
from casefile.folder import Casefile
from ingest.cuebook import read_cue_files
from records.frames import CallBatch
from ringtrace.batches import batched, ids_in_batches, measured
from ringtrace.classifiers import Classifiers
from ringtrace.crew import Crew
from ringtrace.findings import Findings, Identify, read_raw, read_stored, unstored
from ringtrace.identity import call_ids
from ringtrace.progress import Progress, Stage


class Stored(NamedTuple):
    places: pl.DataFrame  # each row's file (from 0), call, lines, and whether it is new
    unscored: CallBatch | None  # the new calls as stored, but for their text, which the graph does not hold


class CallIntake:
    def __init__(self, casefile: Casefile, cues: Path | None, classifiers: Classifiers) -> None:
        self._casefile, self._cues, self._classifiers = casefile, cues and cues.absolute(), classifiers

    @property
    def fingerprint(self) -> str:
        return read_cue_files(self._cues).fingerprint

    def store(
        self, files: Iterable[tuple[imports.Original, pl.DataFrame]], model: Path | None
    ) -> Iterator[Stored]:
        """Commit RAW_CALLS a batch at a time."""
        originals: list[imports.Original] = []

        def numbered() -> Iterator[pl.DataFrame]:
            for original, found in files:
                originals.append(original)
                yield measured(found).with_columns(file=len(originals) - 1)

        with Crew() as crew:
            read = partial(read_raw, self._casefile, self._cues, self._identify())
            for places, findings in crew.map(read, batched(numbered())):
                yield self._store(places, findings, originals, model)

    def refresh_facts(self, model: Path | None, progress: Progress) -> None:
        """Of the calls that wait for this model, and were read with other cues than today's."""
        with self._casefile.read() as db:
            stale = scores.stale(db, model, self.fingerprint)
        stage = Stage(progress, "Extracting", stale.height)
        with Crew() as crew:
            for findings in crew.map(partial(read_stored, self._casefile, self._cues), ids_in_batches(stale)):
                with self._casefile.write() as db:
                    save(db, findings, model)
                stage.advance(findings.calls.height)

    def _store(
        self,
        places: pl.DataFrame,
        findings: Findings | None,
        originals: list[imports.Original],
        model: Path | None,
    ) -> Stored:
        # Asked again, since a batch that was being read at the same time may have had the same call.
        places = places.with_columns(new=unstored(self._casefile, places["call"]))
        new = places.filter("new")["call"]
        add, unscored = (
            self._adding(findings.only(new), model) if findings and new.len() else (together(), None)
        )
        with self._casefile.write() as db:
            add(db)
            supplied = {file: imports.record(db, originals[file]) for file in places["file"].unique().sort()}
            sources = places.select("call", pl.col("file").replace_strict(supplied).alias("import"), "row")
            imports.add_sources(db, sources)
        return Stored(places.select("file", "call", "new", "lines"), unscored)

    def _identify(self) -> Identify:
        return call_ids

    def _adding(self, found: Findings, model: Path | None) -> tuple[Change, CallBatch | None]:
        """The write, and the calls that it leaves waiting for a score."""
        if model:  # no call may be left waiting for a model that does not load
            self._classifiers.given(model)
        add = together(lambda db: calls.add(db, found.calls, found.turns), lambda db: save(db, found, model))
        wordless = found.calls.with_columns(text=pl.lit(""))
        return add, CallBatch(found.entities, found.facts, found.qualifiers, wordless, found.quotes)


def save(db: Connection, found: Findings, model: Path | None) -> None:
    ids = found.calls["call"].to_list()
    calls.save_facts(db, ids, found, found.quotes, found.calls["cues"][0])
    members.enrol(db, ids)
    namings.save(db, ids, found.mentions)
    scores.request(db, ids, model)
