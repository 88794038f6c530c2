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
    cuts: bool = False  # past `rows` or `characters`, the first rows are given in place of an error
    characters: int = 0  # of the whole answer, or 0 for any number
    # After this many seconds it is stopped if it keeps other work on the embedded graph waiting.
    gives_way: float | None = None

    def too_slow(self) -> RingtraceError:
        return StoppedError(f"The query was stopped at the limit of {self.seconds:g} seconds: narrow it.")

    def too_large(self) -> RingtraceError:
        return StoppedError("The query was stopped at the limit of memory: narrow it.")

    def too_long(self) -> RingtraceError:
        return RingtraceError(
            f"The answer passes the limit of {self.rows:,} rows: add a LIMIT, or narrow it."
        )

    def too_wide(self) -> RingtraceError:
        return RingtraceError("The first row alone is too large to show: return less in each row.")

    def in_the_way(self) -> RingtraceError:
        return StoppedError(
            "The query was stopped because it kept an import or another page waiting: "
            "narrow it, or run it again later."
        )


LIMITS = Limits()
LOOKING = Limits(seconds=20)


class Meter:
    """The time and memory that a process has taken since it made this. Another process may read it."""

    def __init__(self, limits: Limits) -> None:
        self.pid = os.getpid()
        self.limits = limits
        self._deadline = time.monotonic() + limits.seconds
        self._ceiling = self._memory() + limits.megabytes * 2**20

    def excess(self) -> RingtraceError | None:
        if self._memory() > self._ceiling:
            return self.limits.too_large()
        return self.limits.too_slow() if time.monotonic() > self._deadline else None

    def _memory(self) -> int:
        try:
            return psutil.Process(self.pid).memory_info().rss
        except psutil.Error:  # it has ended
            return 0
