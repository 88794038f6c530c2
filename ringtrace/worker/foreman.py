"""In the server: starts the worker when there is work, hands it one job at a time, and ends it when idle."""

import json
import logging
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import Any

from casefile import uploads
from casefile.folder import Casefile
from casefile.jobs import Jobs
from records.errors import RingtraceError

WARM_SECONDS = 300
MOST_DEATHS = 3
PAUSE_SECONDS = 5  # after a failure of the job table itself
DIED = "The worker stopped again and again on this job, perhaps for want of memory. Send less at a time."


class Foreman:
    def __init__(self, casefile: Casefile) -> None:
        self._casefile, self.jobs = casefile, Jobs(casefile.folder)
        self.process: subprocess.Popen[bytes] | None = None
        self._passwords: dict[str, str] = {}  # by job. They reach the worker through its pipe alone.
        self._deaths: Counter[str | None] = Counter()
        self._woken, self._unsettled, self._closed = Event(), Event(), Event()
        self._starting = Lock()
        self._thread = Thread(target=self._oversee, name="foreman", daemon=True)
        self._thread.start()

    def queue(
        self, job: str, kind: str, title: str, detail: dict[str, Any], delivery: int | None, password: str
    ) -> None:
        if password:
            self._passwords[job] = password
        self.jobs.queue(job, kind, title, detail, delivery)
        self._woken.set()

    def cancel(self, job: str) -> bool:
        if cancelled := self.jobs.cancel(job):
            self._passwords.pop(job, None)
            uploads.Upload(self._casefile, job).discard()
        return cancelled

    def wake(self) -> None:
        self._unsettled.set()
        self._woken.set()

    def close(self) -> None:
        """A job in hand is cut short, and the next server takes it up."""
        with self._starting:
            self._closed.set()
            if self.process:
                self.process.kill()
        self._woken.set()
        self._thread.join()

    def _oversee(self) -> None:
        while not self._closed.is_set():
            self._woken.clear()
            try:
                busy = self._next()
            except (RingtraceError, OSError) as error:
                logging.getLogger(__name__).warning("Jobs are held up: %s", error)
                self._closed.wait(PAUSE_SECONDS)
                continue
            if not busy and not self._closed.is_set() and not self._woken.wait(WARM_SECONDS):
                self._dismiss()
        self._dismiss()

    def _next(self) -> bool:
        """False if there was nothing to do."""
        pending = [job.id for job in self.jobs.pending()]
        if not pending and not self._unsettled.is_set():
            uploads.sweep(self._casefile, pending)
            return False
        job = pending[0] if pending else None  # none is only to settle
        if job is None:
            self._unsettled.clear()
        if not self._ask({"job": job, "password": self._passwords.get(job or "")}):
            self._dismiss()
            self._deaths[job] += 1
            if self._closed.is_set() or self._deaths[job] < MOST_DEATHS:
                self._unsettled.set()
                return True
            if job:
                self.jobs.end(job, DIED)
                uploads.Upload(self._casefile, job).discard()
        del self._deaths[job]
        self._passwords.pop(job or "", None)
        return True

    def _ask(self, request: dict[str, str | None]) -> bool:
        """Waits for the answer. False if the worker died first."""
        with self._starting:
            if self._closed.is_set():
                return False
            # -P keeps the current folder, which may hold anyone's files, off the path of imports.
            command = [sys.executable, "-P", "-m", "ringtrace.worker", str(self._casefile.folder)]
            self.process = self.process or subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        assert self.process.stdin and self.process.stdout
        with suppress(OSError):
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
        return bool(self.process.stdout.readline())

    def _dismiss(self) -> None:
        with self._starting:
            process, self.process = self.process, None
        if process:
            process.communicate()  # closes its input, at which it ends
