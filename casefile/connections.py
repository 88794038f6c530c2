"""Connections to a workspace's SQLite files, and what to say when the disk or a file fails."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from records.errors import RingtraceError

BUSY_SECONDS = 120
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
MAKE_ROOM = "Make room on its disk, and run the command again."
FROM_BACKUP = "Put a backup in a new workspace with `ringtrace restore`."
REMEDIES = {
    sqlite3.SQLITE_FULL: MAKE_ROOM,
    sqlite3.SQLITE_IOERR: "See that its disk has room and is sound, and run the command again.",
    sqlite3.SQLITE_CANTOPEN: "See that it is yours to write, and that its disk has room.",
    sqlite3.SQLITE_BUSY: "Run the command again when the other has finished.",
    sqlite3.SQLITE_CORRUPT: FROM_BACKUP,
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """A failure of this file or folder, or of its disk, becomes one line that says what to do."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        # The other subclasses are faults in this program, not in the disk or the file.
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        remedy = REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "")
        raise RingtraceError(f"{path} cannot be used: {error}. {remedy}".strip()) from error
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        raise RingtraceError(f"{path} cannot be written: {error.strerror}. {MAKE_ROOM}") from error


@contextmanager
def connected(path: Path, mode: str = "rw") -> Iterator[sqlite3.Connection]:
    """Never makes the file. An open transaction is committed at the end, or rolled back by an error."""
    address = f"{path.absolute().as_uri()}?mode={mode}"
    with explained(path), closing(sqlite3.connect(address, BUSY_SECONDS, uri=True)) as db, db:
        yield db


def snapshot(source: Path, target: Path) -> None:
    """Copy a database as it stands at one moment, without holding up its writers."""
    target.touch(mode=0o600, exist_ok=False)
    with connected(source) as live, connected(target) as copy:
        live.backup(copy)


def settle_names(folder: Path) -> None:
    """Have a move into this folder outlast a power cut. Windows cannot open a folder, and has no need."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
