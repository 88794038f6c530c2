"""Files in, and each kind of evidence along its own path: ringtrace.calls or ringtrace.money.

The caller holds the workspace's lock. Readers, the extractor and models are imported only when there is
work for them, so that a query of a settled workspace starts at once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from casefile import calls, imports, ledger, members, readings, scores
from casefile.folder import Casefile
from graph.store import GraphStore
from ringtrace import money, ties
from ringtrace.classifiers import model_folder
from ringtrace.progress import Progress

if TYPE_CHECKING:
    from ingest.readers import Refusal
    from models.transfers.behaviour import Behaviour
    from ringtrace.calls import CallPath


LINKED_AT_ONCE = 2_000


@dataclass
class Ingested:
    added: int = 0  # calls
    known: int = 0  # calls already stored, or repeated in these files
    transfers: money.Booked = field(default_factory=money.Booked)
    refusals: "list[Refusal]" = field(default_factory=list)
    notices: "list[Refusal]" = field(default_factory=list)  # of rows that were kept


class Pipeline:
    def __init__(self, casefile: Casefile, graph: GraphStore, cues: Path | None, progress: Progress) -> None:
        self._casefile, self._graph, self._cues, self._progress = casefile, graph, cues, progress

    def ingest(
        self, paths: Sequence[Path], model: str | Path | None, transfer_model: Path | None = None
    ) -> Ingested:
        outcome, given = Ingested(), _load(transfer_model)
        found: list[tuple[imports.Original, readings.Reading]] = []
        self._progress("Reading", 0, None)
        for added, known in self._calls.store(self._read(paths, outcome, found), self._model(model)):
            outcome.added += added
            outcome.known += known
            self._progress("Reading", outcome.added + outcome.known, None)
        if found or given:
            outcome.transfers, notices = money.book(self._casefile, found, given, self._progress)
            outcome.notices += notices
        self.settle()
        return outcome

    def rescore(
        self, model: str | Path | None, transfer_model: Path | None = None, refit: bool = False
    ) -> int:
        """Returns the number of calls."""
        given = _load(transfer_model)
        with self._casefile.read() as db:
            has_calls, has_transfers = calls.any_stored(db), ledger.revision(db) > 0
        count = self._calls.request_all(self._model(model)) if has_calls or model else 0
        if has_transfers or given or refit:
            money.rescore(self._casefile, given, refit, self._progress)
        self.settle()
        return count

    def settle(self) -> None:
        """Score and link all that waits, and leave the graph holding all that the casefile holds."""
        ties.remove_gone(self._casefile, self._graph)
        money.fill_graph(self._casefile, self._graph, self._progress)
        with self._casefile.read() as db:
            unfinished = scores.waiting(db) or calls.missing_from(db, self._graph.id).height
        if unfinished:
            self._calls.settle()
        self._link()
        ties.write(self._casefile, self._graph)

    def _link(self) -> None:
        with self._casefile.read() as db:
            if not members.unlinked(db):
                return
            stale = members.stale(db)
        from ringtrace.linking import link

        for done in range(0, len(stale) or 1, LINKED_AT_ONCE):
            self._progress("Linking", done, len(stale))
            with self._casefile.write() as db:
                link(db, stale[done : done + LINKED_AT_ONCE])
        self._progress("Linking", len(stale), len(stale))

    def _model(self, given: str | Path | None) -> Path | None:
        """The folder of the call model in force. One that is given, and loads, takes its place."""
        with self._casefile.read() as db:
            folder = scores.in_force(db)
        if given and model_folder(given) != folder:
            self._calls.check(folder := model_folder(given))
            with self._casefile.write() as db:
                scores.enforce(db, folder)
        return folder

    def _read(
        self, paths: Sequence[Path], outcome: Ingested, found: list[tuple[imports.Original, readings.Reading]]
    ) -> Iterator[tuple[imports.Original, pl.DataFrame]]:
        """Keeps each file and gives its calls. What it says of money is added to `found`."""
        from ingest.readers import Refusal, read

        for file in read(paths, self._casefile.layouts):
            if isinstance(file, Refusal):
                outcome.refusals += [] if self._casefile.owns(file.path) else [file]
                continue
            outcome.refusals += file.refusals
            outcome.notices += file.notices
            original = imports.keep(self._casefile.evidence, file.path, file.content)
            if file.ledger_rows.height or file.reports.height:
                notices = [(notice.sheet, notice.row, notice.cause) for notice in file.notices]
                found.append(
                    (original, readings.Reading(original.sha256, file.ledger_rows, file.reports, notices))
                )
            if file.calls.height:
                yield original, file.calls

    @cached_property
    def _calls(self) -> "CallPath":
        from ringtrace.calls import CallPath

        return CallPath(self._casefile, self._graph, self._cues, self._progress)


def _load(folder: Path | None) -> "Behaviour | None":
    if folder is None:
        return None
    from models.transfers.behaviour import Behaviour

    return Behaviour.load(folder)
