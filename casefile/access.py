"""A workspace's second SQLite file: people, their sessions, and the log of access.

An import holds the casefile's write transaction for a long time. Nothing here waits for it.
"""

import os
import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from importlib.resources import files
from pathlib import Path
from threading import Lock

from filelock import FileLock

from casefile.connections import explained
from records.errors import RingtraceError

FORMAT = 1
APPLICATION = int.from_bytes(b"RACC")
DATABASE = "access.sqlite"
BUSY_SECONDS = 30


class Access:
    """Threads may share it. The file is made on first use."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / DATABASE
        # SQLite's own wait for a lock sleeps in long steps.
        self._turn = Lock()
        with explained(self.path), FileLock(folder / "create.lock", mode=0o600):
            if not self.path.exists():
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
            # Kept open, or each transaction would end by folding the write-ahead log into the file.
            keeper = self._connect()
            self.close = weakref.finalize(self, keeper.close)
            self._lay_out(keeper)

    def read(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._transaction("BEGIN")

    @contextmanager
    def write(self, flush: bool = True) -> Iterator[sqlite3.Connection]:
        """Without `flush` it outlives a crash of the program, but perhaps not a power cut."""
        mode = "FULL" if flush else "NORMAL"
        with self._turn, self._transaction(f"PRAGMA synchronous = {mode}; BEGIN IMMEDIATE") as db:
            yield db

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with explained(self.path), closing(self._connect()) as db, db:
            db.executescript(f"PRAGMA foreign_keys = ON; {begin}")
            yield db

    def _connect(self) -> sqlite3.Connection:
        address = f"{self.path.resolve().as_uri()}?mode=rw"
        return sqlite3.connect(address, BUSY_SECONDS, uri=True, check_same_thread=False)

    def _lay_out(self, db: sqlite3.Connection) -> None:
        found = db.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
        if found == (0, 0):
            schema = files("casefile").joinpath("access.sql").read_text(encoding="utf-8")
            stamp = f"PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}"
            db.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {stamp}; {schema} COMMIT")
        elif found[0] != APPLICATION:
            raise RingtraceError(f"{self.path} is not Ringtrace's file of users.")
        elif found[1] > FORMAT:
            raise RingtraceError(f"{self.path} is from a newer release. Upgrade Ringtrace.")
        else:
            db.execute("PRAGMA journal_mode = WAL")  # a restored copy may have come without it
