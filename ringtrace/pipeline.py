"""Files in, and each kind of evidence along its own path: ringtrace.calls or ringtrace.money.

The caller holds the workspace's lock. Readers, the extractor and models are imported only when there is
work for them, so that a query of a settled workspace starts at once.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from casefile import audit, calls, imports, ledger, members, scores
from casefile.folder import Casefile
from casefile.losses import Removal
from casefile.receipts import Way
from graph.store import GraphStore
from records.frames import CallBatch
from records.pseudonyms import NO_RESCORE, NO_UPLOADS
from ringtrace import money, removal, ties
from ringtrace.classifiers import Classifiers, model_folder
from ringtrace.erasure import leftovers
from ringtrace.minimal.typed import disguise_of
from ringtrace.progress import Progress
from ringtrace.tally import Tally

if TYPE_CHECKING:
    from ingest.readers import Password, Refusal, SourceFile
    from models.transfers.behaviour import Behaviour
    from ringtrace.call_scores import CallScores
    from ringtrace.calls import CallIntake


@dataclass
class Ingested:
    added: int = 0  # calls
    known: int = 0  # calls already stored, or repeated in these files
    transfers: money.Booked = field(default_factory=money.Booked)
    refusals: "list[Refusal]" = field(default_factory=list)
    notices: "list[Refusal]" = field(default_factory=list)  # of rows that were kept
    skipped: "list[Refusal]" = field(default_factory=list)  # hidden and system files
    delivery: int | None = None  # marks these files in `imports()`


class Pipeline:
    def __init__(self, casefile: Casefile, graph: GraphStore, cues: Path | None, progress: Progress) -> None:
        self._casefile, self._graph, self._cues, self._progress = casefile, graph, cues, progress
        self._classifiers = Classifiers()

    def ingest(
        self,
        paths: Sequence[Path],
        model: str | Path | None,
        transfer_model: Path | None = None,
        password: "Password | None" = None,
    ) -> Ingested:
        from ingest.readers import Refusal, read
        from ringtrace.minimal.files import Sieve

        disguise = disguise_of(self._casefile)
        given, folder = _load(transfer_model), self._model(model)
        tally, sieve = Tally(self._casefile, Way.COMMAND), disguise and Sieve(disguise)

        def skip(file: Refusal) -> None:
            if not self._casefile.owns(file.path):
                tally.skip(sieve.skip(file) if sieve else file)

        files = read(paths, self._casefile.layouts, password, skip)
        wanted = (one for one in files if not (isinstance(one, Refusal) and self._casefile.owns(one.path)))
        if not sieve:
            return self._take(wanted, tally, folder, given)
        outcome = self._take(sieve.through(wanted), tally, folder, given)
        notices = sieve.notices + outcome.notices[len(sieve.notices) :]  # the rest are the ledger's
        return replace(outcome, refusals=sieve.refusals, notices=notices, skipped=sieve.skipped)

    def receive(self, files: "Iterable[SourceFile | Refusal]", tally: Tally) -> Ingested:
        """As `ingest`, for files that the caller reads."""
        self._casefile.refuse_if_minimal(NO_UPLOADS)
        return self._take(files, tally, self._model(None), None)

    def undo(self, numbers: Iterable[int], shelve: bool) -> Removal:
        removed = removal.undo(self._casefile, numbers, shelve, self._progress)
        self.settle()
        return removed

    def rescore(
        self, model: str | Path | None, transfer_model: Path | None = None, refit: bool = False
    ) -> int:
        """Returns the number of calls."""
        self._casefile.refuse_if_minimal(NO_RESCORE)
        given = _load(transfer_model)
        with self._casefile.read() as db:
            has_calls, has_transfers = calls.any_stored(db), ledger.revision(db) > 0
        count = self._request_all(self._model(model)) if has_calls or model else 0
        if has_transfers or given or refit:
            money.rescore(self._casefile, given, refit, self._progress)
        self.settle()
        return count

    def settle(self) -> None:
        """Score and link all that waits, and leave the graph holding all that the casefile holds."""
        imports.sweep(self._casefile)
        self._drop_removed()
        money.fill_graph(self._casefile, self._graph, self._progress)
        with self._casefile.read() as db:
            models, missing = scores.waited_for(db), calls.any_missing(db, self._graph.id)
        for model in models:
            self._calls.refresh_facts(model, self._progress)
        if models or missing:
            self._scores.settle()
        self._link()
        ties.write(self._casefile, self._graph)
        leftovers.purge_files(self._casefile, self._progress)

    def fill(self) -> None:
        """Leave the graph holding all that the casefile holds. Runs no reader or model."""
        ties.remove_gone(self._casefile, self._graph)
        money.fill_graph(self._casefile, self._graph, self._progress)
        self._scores.fill_graph()
        ties.write(self._casefile, self._graph)

    def _link(self) -> None:
        with self._casefile.read() as db:
            if not members.unlinked(db):
                return
        from ringtrace.linking import catch_up

        catch_up(self._casefile, self._progress)

    def _drop_removed(self) -> None:
        leftovers.purge_graph(self._casefile, self._graph)
        ties.remove_gone(self._casefile, self._graph)

    def _request_all(self, model: Path | None) -> int:
        """Have every call wait for this model. Returns how many there are."""
        entry = {"model": self._classifiers.given(model).version, "cues": self._calls.fingerprint}
        with self._casefile.write() as db:
            audit.log(db, "rescore", entry)
            return scores.request_all(db, model)

    def _model(self, given: str | Path | None) -> Path | None:
        """The folder of the call model in force. One that is given, and loads, takes its place."""
        with self._casefile.read() as db:
            folder = scores.in_force(db)
        if given and model_folder(given) != folder:
            self._classifiers.given(folder := model_folder(given))
            with self._casefile.write() as db:
                scores.enforce(db, folder)
        return folder

    def _take(
        self,
        files: "Iterable[SourceFile | Refusal]",
        tally: Tally,
        model: Path | None,
        given: "Behaviour | None",
    ) -> Ingested:
        outcome = Ingested(delivery=tally.delivery.id, refusals=tally.refusals, skipped=tally.skipped)

        def stored() -> Iterator[CallBatch]:
            for places, unscored in self._calls.store(tally.keep(files), model):
                added = tally.count_calls(places)
                outcome.added += added
                outcome.known += places.height - added
                self._progress("Reading", outcome.added + outcome.known, None)
                if unscored:
                    yield unscored

        self._progress("Reading", 0, None)
        self._drop_removed()  # which would otherwise take with it a call that comes again
        self._scores.follow(stored(), model)
        if tally.money or given:
            outcome.transfers, notices = money.book(self._casefile, tally.money, given, self._progress)
            tally.notice(notices)
        outcome.notices = tally.notices
        tally.finish()
        self.settle()
        return outcome

    @cached_property
    def _calls(self) -> "CallIntake":
        from ringtrace.calls import CallIntake
        from ringtrace.minimal.calls import MinimalCallIntake

        intake = MinimalCallIntake if self._casefile.minimal else CallIntake
        return intake(self._casefile, self._cues, self._classifiers)

    @property
    def _scores(self) -> "CallScores":
        from ringtrace.call_scores import CallScores

        return CallScores(self._casefile, self._graph, self._classifiers, self._progress)


def _load(folder: Path | None) -> "Behaviour | None":
    if folder is None:
        return None
    from models.transfers.behaviour import Behaviour

    return Behaviour.load(folder)
