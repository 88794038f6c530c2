"""The original files, and which of them supplied each call."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

import polars as pl

from casefile import audit
from casefile.tables import NUMBERS, fetch, insert, listed

SOURCES = pl.Schema(
    {"path": pl.String, "row": pl.Int32, "sha256": pl.String, "author": pl.String, "at": pl.String}
)


@dataclass(frozen=True)
class Original:
    path: str
    sha256: str
    size: int


def keep(evidence: Path, path: Path, content: bytes) -> Original:
    """Put a file's bytes on the disk under their hash. The caller holds the workspace's lock."""
    sha256 = hashlib.sha256(content).hexdigest()
    kept = evidence / sha256[:2] / sha256
    if not kept.exists():
        evidence.mkdir(mode=0o700, exist_ok=True)
        kept.parent.mkdir(mode=0o700, exist_ok=True)
        draft = evidence / "incoming"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(kept)
    # A file's name need not be valid Unicode.
    return Original(os.fsencode(path.absolute()).decode(errors="backslashreplace"), sha256, len(content))


def record(db: Connection, original: Original) -> int:
    """The id of this file's import. The same bytes from the same path are one import."""
    key = (original.sha256, original.path)
    found = db.execute("SELECT id FROM imports WHERE sha256 = ? AND path = ?", key).fetchone()
    if found is None:
        row = (*key, original.size, audit.current_user(), audit.now())
        found = db.execute("INSERT INTO imports VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id", row).fetchone()
        audit.log(db, "import", {"import": found[0], "sha256": original.sha256})
    return int(found[0])


def add_sources(db: Connection, sources: pl.DataFrame) -> None:
    """sources: call, import, row."""
    insert(db, "sources", sources, "ON CONFLICT DO NOTHING")


def sources_of(db: Connection, call: str) -> pl.DataFrame:
    sql = f"""
        SELECT i.path, s."row", i.sha256, i.author, i.at
        FROM sources s JOIN imports i ON i.id = s.import
        WHERE s.call IN {NUMBERS} ORDER BY i.id, s."row"
    """
    return fetch(db, sql, listed([call]), SOURCES)
