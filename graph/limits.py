"""How much time, memory and output a user's query may take."""

import os
import time
from dataclasses import dataclass

import psutil

from records.errors import RingtraceError

WATCH_SECONDS = 0.02


class StoppedError(RingtraceError):
    """A query ran out of time or memory."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    megabytes: int = 2048
    rows: int = 200_000

    def too_slow(self) -> RingtraceError:
        return StoppedError(f"The query was stopped at the limit of {self.seconds:g} seconds: narrow it.")

    def too_large(self) -> RingtraceError:
        return StoppedError("The query was stopped at the limit of memory: narrow it.")

    def too_long(self) -> RingtraceError:
        return RingtraceError(
            f"The answer passes the limit of {self.rows:,} rows: add a LIMIT, or narrow it."
        )


LIMITS = Limits()


class Meter:
    """The time and memory that a process has taken since it made this. Another process may read it."""

    def __init__(self, limits: Limits) -> None:
        self.pid = os.getpid()
        self._limits = limits
        self._deadline = time.monotonic() + limits.seconds
        self._ceiling = self._memory() + limits.megabytes * 2**20

    def excess(self) -> RingtraceError | None:
        if self._memory() > self._ceiling:
            return self._limits.too_large()
        return self._limits.too_slow() if time.monotonic() > self._deadline else None

    def _memory(self) -> int:
        try:
            return psutil.Process(self.pid).memory_info().rss
        except psutil.Error:  # it has ended
            return 0
