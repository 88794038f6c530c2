"""The casefile's formats. A new casefile and an old one reach the latest by the same SQL."""

import shutil
import uuid
from importlib.resources import files
from pathlib import Path
from sqlite3 import Connection

from casefile import audit
from casefile.connections import connected, explained, settle_names, snapshot
from records.errors import RingtraceError

FORMAT = 2
APPLICATION = int.from_bytes(b"RING")


def statements(number: int) -> str:
    """The SQL that makes this format from the one before it."""
    parts = sorted(files("casefile").joinpath("schema", str(number)).iterdir(), key=lambda part: part.name)
    return "\n".join(part.read_text(encoding="utf-8") for part in parts if part.name.endswith(".sql"))


def format_of(db: Connection, path: Path) -> int:
    """Raises unless this release can read it, or migrate it."""
    application, version = (
        db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
    )
    if application != APPLICATION or version < 1:
        raise RingtraceError(f"{path} is not a Ringtrace casefile.")
    refuse_newer(version, path)
    return int(version)


def refuse_newer(version: int, path: Path) -> None:
    if version > FORMAT:
        raise RingtraceError(
            f"{path} is in format {version}, and this release reads up to {FORMAT}. Upgrade Ringtrace."
        )


def stored_format(path: Path) -> int:
    """Leaves the file as it is.

    On closing, a connection that may write folds a leftover log into the file, and one that may not leaves
    behind any log that it had to make.
    """
    with connected(path, "ro" if Path(f"{path}-wal").exists() else "rw") as db:
        return format_of(db, path)


def lay_out(path: Path, invented: bool, key_check: str | None = None) -> None:
    """Built under another name, so that a casefile is either whole or absent."""
    draft = Path(f"{path}.new")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    with connected(draft) as db:
        db.execute("PRAGMA page_size = 16384")  # an import makes a quarter of the reads and writes
        _advance(db, 0)
        workspace = uuid.uuid4().hex
        row = (workspace, audit.now(), invented, key_check)
        db.execute("INSERT INTO workspace (id, at, invented, key_check) VALUES (?, ?, ?, ?)", row)
        audit.log(db, "create", {"workspace": workspace, "format": FORMAT})
        db.commit()
        db.execute("PRAGMA journal_mode = WAL")
    draft.replace(path)
    settle_names(path.parent)


def migrate(path: Path, backups: Path | None) -> None:
    """Bring a casefile to the latest format, or leave it as it was. The caller holds the workspace's lock.

    A copy goes into `backups` first.
    """
    if (old := stored_format(path)) == FORMAT:
        return
    if backups:
        _keep_copy(path, backups / f"format-{old}.sqlite")
    with connected(path) as db:
        db.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        _advance(db, old)
        audit.log(db, "migrate", {"from": old, "to": FORMAT})


def _advance(db: Connection, old: int) -> None:
    """Leaves its transaction open. Foreign keys are off, so remaking a table deletes no other's rows."""
    steps = "\n".join(statements(number) for number in range(old + 1, FORMAT + 1))
    db.executescript(
        f"BEGIN IMMEDIATE; PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT};\n{steps}"
    )


def _keep_copy(path: Path, copy: Path) -> None:
    drafts = copy.parent / "drafts"
    shutil.rmtree(drafts, ignore_errors=True)  # a killed run's
    try:
        with explained(copy):
            for folder in (copy.parent, drafts):
                folder.mkdir(mode=0o700, exist_ok=True)
            snapshot(path, drafts / copy.name)
            (drafts / copy.name).replace(copy)
            settle_names(copy.parent)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
