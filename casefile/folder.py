"""A workspace's folder: making it, opening it, and transactions on its SQLite file."""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from casefile import audit
from records.errors import RingtraceError

FORMAT = 2
APPLICATION = int.from_bytes(b"RING")
DATABASE = "casefile.sqlite"
BUSY_SECONDS = 120


class Casefile:
    """Holds no connection, so threads may share it. Opening one changes nothing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.evidence = self.folder / "evidence"
        self.graph = self.folder / "graph"
        self.layouts = self.folder / "layouts"
        if not (self.folder / DATABASE).is_file():
            raise RingtraceError(
                f"There is no workspace at {self.folder}. `ringtrace ingest` makes one, "
                "and --workspace names another."
            )
        with self.read() as db:
            self.id, invented = db.execute("SELECT id, invented FROM workspace").fetchone()
        self.invented = bool(invented)

    @classmethod
    def create(cls, folder: Path, invented: bool = False) -> Self:
        """The workspace in this folder, made first if there is none."""
        if not (folder / DATABASE).exists():
            if folder.is_file():
                raise RingtraceError(f"{folder} is a file, and a workspace is a folder.")
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A folder that holds other things keeps its mode. All that is put in it is private anyway.
            if not any(folder.iterdir()):
                folder.chmod(0o700)
            with FileLock(folder / "create.lock", mode=0o600):
                if not (folder / DATABASE).exists():
                    _lay_out(folder, invented)
        return cls(folder)

    def owns(self, path: Path) -> bool:
        """Whether this is one of the workspace's own files, met in a folder that is being imported."""
        whole = path.parent.resolve() / path.name
        own = (
            "evidence",
            "graph",
            "layouts",
            "create.lock",
            "write.lock",
            DATABASE,
            f"{DATABASE}-wal",
            f"{DATABASE}-shm",
        )
        return any(whole.is_relative_to(self.folder / name) for name in own)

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
        """All or nothing, and on the disk when it ends."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        path = self.folder / DATABASE
        try:
            with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", BUSY_SECONDS, uri=True)) as db, db:
                _check_format(db, path)
                db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")
                db.execute(begin)
                yield db
        except sqlite3.DatabaseError as error:
            # The other subclasses are faults in this program, not in the disk or the file.
            if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
                raise
            raise RingtraceError(f"{path} cannot be used: {error}.") from error


def _check_format(db: sqlite3.Connection, path: Path) -> None:
    application, version = db.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
    if application != APPLICATION:
        raise RingtraceError(f"{path} is not a Ringtrace casefile.")
    if version > FORMAT:
        raise RingtraceError(
            f"{path} is in format {version}, and this release reads up to {FORMAT}. Upgrade Ringtrace."
        )


def statements(number: int) -> str:
    """The SQL that makes this format from the one before it."""
    parts = sorted(files("casefile").joinpath("schema", str(number)).iterdir(), key=lambda part: part.name)
    return "".join(part.read_text(encoding="utf-8") for part in parts)


def _lay_out(folder: Path, invented: bool) -> None:
    for part in ("evidence", "graph"):
        (folder / part).mkdir(mode=0o700, exist_ok=True)
    # Built under another name, so that a casefile is either whole or absent.
    draft = folder / f"{DATABASE}.new"
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    schema = "".join(statements(number) for number in range(1, FORMAT + 1))
    with closing(sqlite3.connect(draft)) as db:
        db.executescript(
            f"BEGIN; PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT};{schema}"
        )
        workspace = uuid.uuid4().hex
        db.execute(
            "INSERT INTO workspace (id, at, invented) VALUES (?, ?, ?)", (workspace, audit.now(), invented)
        )
        audit.log(db, "create", {"workspace": workspace, "format": FORMAT})
        db.commit()
        db.execute("PRAGMA journal_mode = WAL")
    draft.replace(folder / DATABASE)
