"""Lets in many readers or one writer.

With no write beside it, a greedy query cannot make a COPY fail, and ending one by force interrupts none.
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
    def reading(self) -> Iterator[None]:
        with self._door, self._room:
            self._readers += 1
        try:
            yield
        finally:
            with self._room:
                self._readers -= 1
                self._room.notify_all()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._door:
            with self._room:
                self._room.wait_for(lambda: not self._readers)
            yield
