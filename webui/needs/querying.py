"""What the console needs beyond the graph."""

from contextlib import AbstractContextManager
from typing import Protocol

import polars as pl

BUSY = "Your last query is still running. Wait for it to end."
CROWDED = "Other people's queries are running. Try again in a moment."


class Querying(Protocol):
    def turn(self, person: str) -> AbstractContextManager[None]:
        """Held while a query runs. Raises Unavailable if this person has one running, or too many do."""

    def arguments(self, given: dict[str, float | str]) -> dict[str, float | str]:
        """A saved pattern's, with a number as a minimal workspace holds it."""

    def with_evidence(self, found: pl.DataFrame) -> pl.DataFrame:
        """A saved pattern's answer, with the file and row of each transfer behind it."""
