"""How a request that is kept waiting tells a slow query, in whatever process, to give way.

It touches a file, since the owner can pass nothing on while a query holds Python's lock.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

WANTED = "owner.wanted"
PATIENT_SECONDS = 1.0
KNOCK_SECONDS = 0.1


@contextmanager
def knocking(folder: Path) -> Iterator[None]:
    done = threading.Event()

    def knock() -> None:
        done.wait(PATIENT_SECONDS)
        while not done.is_set():
            with suppress(OSError):
                (folder / WANTED).touch(mode=0o600)
            done.wait(KNOCK_SECONDS)

    threading.Thread(target=knock, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def last_knock(folder: Path) -> int:
    try:
        return (folder / WANTED).stat().st_mtime_ns
    except OSError:
        return 0
