"""A workspace's folder: making it, opening it, and transactions on its SQLite file."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from casefile import keys
from casefile.connections import connected, explained
from casefile.migrations import FORMAT, format_of, lay_out, migrate, stored_format
from records.errors import RingtraceError
from records.pseudonyms import NO_WORDS

DATABASE = "casefile.sqlite"
MODELS = "call-models"  # those that came out of a backup
RESTORING = ".restoring"  # holds a backup's files until they have been verified
# The names in a workspace's folder that are Ringtrace's. The folder may hold other things too.
OWN = re.compile(
    rf"evidence|graph|layouts|backups|{MODELS}|{re.escape(RESTORING)}|\w+\.lock"
    rf"|{re.escape(keys.FILE)}"
    r"|.+\.sqlite(\.new)?(-wal|-shm|-journal)?"
)
PRAGMAS = "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON"
CACHE = "PRAGMA cache_size = -64000"  # KiB. A batch that outgrows it writes the same pages many times.


class Casefile:
    """Holds no connection, so threads may share it. Opening one changes nothing, unless its format is old."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.evidence = self.folder / "evidence"
        self.graph = self.folder / "graph"
        self.layouts = self.folder / "layouts"
        self.uploads = self.evidence / "uploads"  # nothing in them is masked yet
        self.backups = self.folder / "backups"
        self._path = self.folder / DATABASE
        if not self._path.is_file():
            raise RingtraceError(
                f"There is no workspace at {self.folder}. `ringtrace ingest` makes one, "
                "and --workspace names another."
            )
        if stored_format(self._path) < FORMAT:
            with self.lock():
                migrate(self._path, self.backups)
        with self.read() as db:
            sql = "SELECT id, invented, key_check FROM workspace"
            self.id, invented, self.key_check = db.execute(sql).fetchone()
        self.invented, self.minimal = bool(invented), self.key_check is not None

    @classmethod
    def create(
        cls, folder: Path, invented: bool = False, minimal: bool = False, key: str | None = None
    ) -> Self:
        """The workspace in this folder, made first if there is none. A `key` is made if need be."""
        if not (folder / DATABASE).exists():
            with founding(folder):
                if not (folder / DATABASE).exists():
                    if (folder / RESTORING).exists():
                        raise RingtraceError(f"A restore into {folder} was cut short: run it again.")
                    for part in ("evidence", "graph"):
                        (folder / part).mkdir(mode=0o700, exist_ok=True)
                    lay_out(folder / DATABASE, invented, keys.make(folder, key).check if minimal else None)
        casefile = cls(folder)
        if minimal and not casefile.minimal:
            raise RingtraceError(
                f"{folder} is an ordinary workspace, and only a new one can be minimal. "
                "Name another --workspace."
            )
        return casefile

    def refuse_if_minimal(self, why: str = NO_WORDS) -> None:
        if self.minimal:
            raise RingtraceError(why)

    def owns(self, path: Path) -> bool:
        """Whether this is one of the workspace's own files, or lies in one of its own folders."""
        whole = path.parent.resolve() / path.name
        return self.folder in whole.parents and bool(OWN.fullmatch(whole.relative_to(self.folder).parts[0]))

    def databases(self) -> list[Path]:
        return sorted(self.folder.glob("*.sqlite"))

    def lock(self) -> FileLock:
        """Held by whoever changes calls, transfers or scores. The system frees it if they die."""
        return FileLock(self.folder / "write.lock", mode=0o600)

    def busy(self) -> bool:
        try:
            with self.lock().acquire(blocking=False):
                return False
        except Timeout:
            return True

    def read(self) -> AbstractContextManager[sqlite3.Connection]:
        """One consistent view, which never waits for a writer."""
        return self._transaction("BEGIN")

    def write(self) -> AbstractContextManager[sqlite3.Connection]:
        """All or nothing, and on the disk when it ends. What it deletes is overwritten."""
        return self._transaction(f"{PRAGMAS}; {CACHE}; BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with connected(self._path) as db:
            db.executescript(begin)
            # Another release may have migrated the file, or a person replaced it, since it was opened.
            if format_of(db, self._path) < FORMAT:
                raise RingtraceError(f"{self._path} was replaced by an older one: run the command again.")
            yield db


@contextmanager
def founding(folder: Path) -> Iterator[None]:
    """Make the folder, and keep out anyone else who would put a workspace in it."""
    if folder.is_file():
        raise RingtraceError(f"{folder} is a file, and a workspace is a folder.")
    with explained(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A folder that holds other things keeps its mode. All that is put in it is private anyway.
        if not any(folder.iterdir()):
            folder.chmod(0o700)
        with FileLock(folder / "create.lock", mode=0o600):
            yield
