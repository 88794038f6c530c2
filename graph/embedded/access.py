"""Lets in any number of users' queries, or one piece of Ringtrace's own work.

So a greedy query cannot make a COPY fail, and killing the owner to stop one interrupts no write.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Access:
    def __init__(self) -> None:
        self._door = threading.Lock()
        self._room = threading.Condition()
        self._readers = 0

    @contextmanager
    def shared(self) -> Iterator[None]:
        with self._door, self._room:
            self._readers += 1
        try:
            yield
        finally:
            with self._room:
                self._readers -= 1
                self._room.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        with self._door:
            with self._room:
                self._room.wait_for(lambda: not self._readers)
            yield
