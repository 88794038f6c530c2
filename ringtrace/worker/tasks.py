"""What the worker does for each kind of job. Each can be run again from its start, to the same end."""

import logging
import time
from pathlib import Path

from casefile import audit, deliveries, imports
from casefile.folder import Casefile
from casefile.jobs import Job, Jobs
from casefile.receipts import Way
from casefile.uploads import Upload
from records.errors import RingtraceError
from ringtrace.pipeline import Pipeline
from ringtrace.progress import Progress
from ringtrace.tally import Tally
from ringtrace.workspace.opened import Opened

REPORT_SECONDS = 0.25
FAULT = "Ringtrace met a fault of its own. The server's terminal has the details."
NOT_HELD = "That file no longer waits here. Send it again."

log = logging.getLogger(__name__)


class Worker(Opened):
    def __init__(self, path: str | Path) -> None:
        super().__init__(path, progress=self._report)
        self._casefile, self._jobs = Casefile(self.path), Jobs(self.path)
        self._job: str | None = None
        self._stages: dict[str, tuple[int, int | None]] = {}
        self._reported = 0.0

    def answer(self, job: str | None, password: str | None = None) -> None:
        """With no job, it only settles the graph."""
        if job is None:
            if error := self._attempt(None, None):
                log.warning("The graph is not up to date: %s", error)
            return
        with self._jobs.lock:
            if self._jobs.claim(job) and (found := self._jobs.get(job)):
                self._job, self._stages = job, {}
                with audit.acting_as(found.author):
                    error = self._attempt(found, password)
                self._job = None
                with self._casefile.read() as db:
                    self._jobs.note_delivery(job, found.delivery or deliveries.of_job(db, job))
                Upload(self._casefile, job).discard()
                self._jobs.end(job, error)

    def _attempt(self, job: Job | None, password: str | None) -> str | None:
        """Returns what went wrong."""
        try:
            with self._pipeline(self._casefile) as pipeline:
                with self._casefile.read() as db:
                    finished = job is None or deliveries.finished_by(db, job.id)
                if job is None or finished:
                    pipeline.settle()
                else:
                    TASKS[job.kind](self._casefile, pipeline, job, password, self._progress)
        except (RingtraceError, OSError) as error:
            self.close()  # the next job connects to the graph afresh
            return str(error)
        except Exception:
            log.exception("A job failed")
            return FAULT
        return None

    def _report(self, stage: str, done: int, total: int | None) -> None:
        same = stage == next(reversed(self._stages), None)
        self._stages.pop(stage, None)
        self._stages[stage] = done, total
        if self._job and not (same and time.monotonic() - self._reported < REPORT_SECONDS):
            self._reported = time.monotonic()
            self._jobs.report(self._job, [(name, *counts) for name, counts in self._stages.items()])


def _import(
    casefile: Casefile, pipeline: Pipeline, job: Job, password: str | None, progress: Progress
) -> None:
    from ringtrace.worker.arrivals import Arrival, read

    arrivals = [Arrival(name, file) for name, file in Upload(casefile, job.id).files()]
    tally = Tally(casefile, Way(job.detail["way"]), job.id)
    pipeline.receive(read(casefile, arrivals, password, tally, progress), tally)


def _retry(
    casefile: Casefile, pipeline: Pipeline, job: Job, password: str | None, progress: Progress
) -> None:
    """Every file of the delivery that waits for the same thing is tried."""
    from ringtrace.worker.arrivals import Arrival, read, save_layout

    with casefile.read() as db:
        held = {one["receipt"]: one for one in deliveries.holds(db, job.delivery or 0, job.detail["needs"])}
    if job.detail["receipt"] not in held:
        raise RingtraceError(NOT_HELD)
    arrivals = {number: Arrival.held(casefile, one) for number, one in held.items()}
    if layout := job.detail.get("layout"):
        save_layout(casefile, arrivals[job.detail["receipt"]], layout, password)
        # Another locked table must not lose its preview for want of its own password.
        arrivals = {n: one for n, one in arrivals.items() if password or not held[n]["locked"]}
    tally = Tally(casefile, Way.UPLOAD, job.id, job.delivery, list(arrivals))
    pipeline.receive(read(casefile, list(arrivals.values()), password, tally, progress), tally)


def _undo(casefile: Casefile, pipeline: Pipeline, job: Job, password: str | None, progress: Progress) -> None:
    with casefile.read() as db:
        numbers = imports.standing(db, job.detail["imports"])
    if numbers:
        pipeline.undo(numbers, job.detail["shelve"])
    else:
        pipeline.settle()


TASKS = {"import": _import, "retry": _retry, "undo": _undo}
