"""What is wrong with a workspace's files. Nothing here changes them."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

from casefile import audit, imports
from casefile.connections import FROM_BACKUP, connected
from casefile.folder import Casefile
from records.errors import RingtraceError


@dataclass(frozen=True)
class Problem:
    part: str  # evidence, casefile, audit, modes, model, key or graph
    problem: str
    remedy: str


def originals(db: Connection) -> dict[str, str]:
    """The hash of each file that evidence/ should hold, and the first path that it came from."""
    return dict(db.execute("SELECT sha256, path FROM imports ORDER BY id DESC"))


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def evidence(
    folder: Path, expected: Mapping[str, str], read: Callable[[Path], str] = _hash
) -> Iterator[Problem]:
    """`read` gives a file's hash."""
    for sha256, source in expected.items():
        kept = imports.place(folder, sha256)
        try:
            fault = None if read(kept) == sha256 else "has been altered"
        except (FileNotFoundError, NotADirectoryError):
            fault = "is missing"
        except (PermissionError, IsADirectoryError):
            fault = "cannot be read"
        if fault:
            remedy = f"Copy the original, or the file from a backup, to {kept}."
            yield Problem("evidence", f"The evidence from {source} {fault}.", remedy)


def structure(path: Path) -> list[Problem]:
    """SQLite's own check of its pages and indexes."""
    try:
        with connected(path) as db:
            (finding,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    except RingtraceError as error:
        finding = str(error.__cause__)
    if finding == "ok":
        return []
    return [Problem("casefile", f"{path.name} is damaged: {finding.splitlines()[-1]}.", FROM_BACKUP)]


def database(path: Path) -> list[Problem]:
    if damaged := structure(path):
        return damaged
    with connected(path) as db:
        sql = 'SELECT "table", parent, count(*) FROM pragma_foreign_key_check GROUP BY 1, 2'
        return [
            Problem("casefile", f"{path.name} lacks the {parent} of {count:,} of its {table}.", FROM_BACKUP)
            for table, parent, count in db.execute(sql)
        ]


def audit_log(path: Path) -> list[Problem]:
    with connected(path) as db:
        db.execute("BEGIN")  # one view, or an entry that came meanwhile would look cut off
        has_one = db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'audit'").fetchone()
        if not has_one or not (chain := audit.verify(db)).fault:
            return []
    remedy = "Keep this workspace as it is, and compare it with a backup."
    return [Problem("audit", f"The audit log in {path.name} is broken. {chain}", remedy)]


def modes(casefile: Casefile) -> list[Problem]:
    """One problem for each of the workspace's files and folders in which anything is open to others."""
    if os.name != "posix":
        return []
    return [
        Problem("modes", f"{found} is open to other users.", f"Run `chmod -R go= '{top}'`.")
        for top in sorted(filter(casefile.owns, casefile.folder.iterdir()))
        if (found := next(filter(_is_open, _tree(top)), None))
    ]


def _tree(top: Path) -> Iterator[Path]:
    yield top
    for folder, folders, files in os.walk(top):
        yield from (Path(folder, name) for name in (*folders, *files))


def _is_open(path: Path) -> bool:
    try:
        return bool(path.stat().st_mode & 0o077)
    except FileNotFoundError:  # logs and staged files come and go
        return False
