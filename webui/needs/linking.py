"""Links and rings follow verdicts and decisions at once."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from sqlite3 import Connection
from typing import Protocol


class Linking(Protocol):
    def changing(self, calls: Sequence[str] = ()) -> AbstractContextManager[Connection]:
        """A write transaction for decisions, or for verdicts on these calls. Rings and the graph follow."""
