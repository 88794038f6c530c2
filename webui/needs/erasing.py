"""Erasing calls and imports for good."""

from typing import Protocol

from casefile.erased import Erasure


class Erasing(Protocol):
    def foresee(self, calls: list[str], imports: list[int]) -> Erasure:
        """Changes nothing, and never waits."""

    def erase(self, calls: list[str], imports: list[int], reason: str, password: str) -> Erasure:
        """Returns once the bytes are gone, and so waits for a running import. Raises PasswordNeeded."""
