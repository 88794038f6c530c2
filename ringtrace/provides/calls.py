"""Stored calls beside one another, and as they came."""

from contextlib import suppress
from threading import Lock
from typing import TYPE_CHECKING

import polars as pl

from casefile import phrases, wording
from records.errors import RingtraceError
from webui.needs.calls import Comparing

if TYPE_CHECKING:
    from ringtrace.desk import Desk


class Comparer(Comparing):
    def __init__(self, desk: "Desk") -> None:
        self._casefile = desk.casefile
        self._ranking = Lock()  # or each of the first requests would build the ranker

    def start(self) -> None:
        """Indexes what an upgrade left for search to read through, and builds the ranker."""
        with suppress(RingtraceError):  # the first request is told
            with self._casefile.read() as db:
                behind, first = phrases.behind(db), wording.ids(db, wording.first_by_id(db, 1))
            while behind:
                with self._casefile.write() as db:
                    behind = phrases.advance(db)
            for call in first.values():
                self.similar(call, 1)

    def similar(self, call: str, top: int) -> pl.DataFrame:
        from ringtrace.similarity import similar

        with self._ranking, self._casefile.read() as db:
            return similar(db, [] if self._casefile.minimal else [call], top)

    def original(self, call: str, password: str) -> tuple[str, str]:
        from ringtrace.originals import original

        self._casefile.refuse_if_minimal()
        return original(self._casefile, call, password)
