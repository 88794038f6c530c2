"""How much time, memory and output a user's query may take."""

import time
from dataclasses import dataclass

import psutil

from records.errors import RingtraceError

WATCH_SECONDS = 0.02


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    megabytes: int = 1024
    rows: int = 500_000

    def too_slow(self) -> RingtraceError:
        return RingtraceError(f"The query was stopped at the limit of {self.seconds:g} seconds: narrow it.")

    def too_large(self) -> RingtraceError:
        return RingtraceError("The query was stopped at the limit of memory: narrow it.")

    def too_long(self) -> RingtraceError:
        return RingtraceError(
            f"The answer passes the limit of {self.rows:,} rows: add a LIMIT, or narrow it."
        )


LIMITS = Limits()


class Meter:
    """The time that has passed, and the memory that this process has gained, since a query began."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._process = psutil.Process()
        self._deadline = time.monotonic() + limits.seconds
        self._ceiling = self._process.memory_info().rss + limits.megabytes * 2**20

    def excess(self) -> RingtraceError | None:
        if self._process.memory_info().rss > self._ceiling:
            return self._limits.too_large()
        return self._limits.too_slow() if time.monotonic() > self._deadline else None
