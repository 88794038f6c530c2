"""Erasing from the web app."""

from typing import TYPE_CHECKING

from casefile.erased import Erasure
from ringtrace.erasure.scope import scope_of, told
from webui.needs.erasing import Erasing

if TYPE_CHECKING:
    from ringtrace.desk import Desk


class Eraser(Erasing):
    def __init__(self, desk: "Desk") -> None:
        self._desk = desk

    def foresee(self, calls: list[str], imports: list[int]) -> Erasure:
        with self._desk.casefile.read() as db:
            return told(self._desk.casefile, db, scope_of(db, calls, imports))

    def erase(self, calls: list[str], imports: list[int], reason: str, password: str) -> Erasure:
        self._desk.graph()  # opened once, for every thread
        return self._desk.workspace.erase(calls, imports=imports, reason=reason, password=password)
