"""Writes that are worked out in a read transaction, and made later in a short one.

SQLite has one writer, so long work inside a write transaction would make every verdict wait. Whoever
prepares a change holds the workspace's lock until it is made, so that what it was worked out from stands.
"""

from collections.abc import Callable
from sqlite3 import Connection

Change = Callable[[Connection], object]


def together(*changes: Change) -> Change:
    def make(db: Connection) -> None:
        for change in changes:
            change(db)

    return make
