"""Turns at the console, and the evidence behind a saved pattern's rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import TYPE_CHECKING

import polars as pl

from casefile import ledger_views
from ringtrace.minimal import typed
from ringtrace.saved import with_evidence
from webui.needs.querying import BUSY, CROWDED, Querying
from webui.pipeline import Unavailable

if TYPE_CHECKING:
    from ringtrace.desk import Desk

AT_ONCE = 3


class Console(Querying):
    def __init__(self, desk: "Desk") -> None:
        self._casefile = desk.casefile
        self._running: set[str] = set()
        self._counting = Lock()

    @contextmanager
    def turn(self, person: str) -> Iterator[None]:
        with self._counting:
            if person in self._running or len(self._running) >= AT_ONCE:
                raise Unavailable(BUSY if person in self._running else CROWDED)
            self._running.add(person)
        try:
            yield
        finally:
            self._running.remove(person)

    def arguments(self, given: dict[str, float | str]) -> dict[str, float | str]:
        return typed.arguments(self._casefile, given)

    def with_evidence(self, found: pl.DataFrame) -> pl.DataFrame:
        if "transfers" not in found:
            return with_evidence(self._casefile, found)
        view = ledger_views.current(self._casefile, exact=True)
        return with_evidence(self._casefile, found, view.sources_of)
