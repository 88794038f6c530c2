"""The original files, and which of them supplied each call."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

import polars as pl

from casefile import audit, keys
from casefile.folder import Casefile
from casefile.tables import AMONG, NUMBERS, fetch, insert, listed

SOURCES = pl.Schema(
    {"path": pl.String, "row": pl.Int32, "sha256": pl.String, "author": pl.String, "at": pl.String}
)
HELD = "held"  # in evidence/: refused uploads that wait for a password or a layout


@dataclass(frozen=True)
class Original:
    path: str
    sha256: str
    size: int
    delivery: int | None = None


def place(evidence: Path, sha256: str) -> Path:
    return evidence / sha256[:2] / sha256


def keep(evidence: Path, path: Path, content: bytes) -> Original:
    """Put a file's bytes on the disk under their hash. The caller holds the workspace's lock."""
    sha256 = hashlib.sha256(content).hexdigest()
    _put(evidence, place(evidence, sha256), content)
    return Original(written(path), sha256, len(content))


def intact(evidence: Path, sha256: str) -> bytes | None:
    """None if the file is gone, or is no longer what was kept."""
    try:
        content = place(evidence, sha256).read_bytes()
    except OSError:
        return None
    return content if hashlib.sha256(content).hexdigest() == sha256 else None


def hold(evidence: Path, content: bytes) -> str:
    """As `keep`, for what is not evidence yet. Returns its hash."""
    sha256 = hashlib.sha256(content).hexdigest()
    _put(evidence, evidence / HELD / sha256, content)
    return sha256


def written(path: Path) -> str:
    """A file's name need not be valid Unicode."""
    return os.fsencode(path).decode(errors="backslashreplace")


def _put(evidence: Path, kept: Path, content: bytes) -> None:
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


def record(db: Connection, original: Original) -> int:
    """The id of this file's import. The same bytes from the same path are one import."""
    key = (original.sha256, original.path)
    found = db.execute("SELECT id FROM imports WHERE sha256 = ? AND path = ?", key).fetchone()
    if found is None:
        row = (*key, original.size, audit.current_user(), audit.now())
        found = db.execute("INSERT INTO imports VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id", row).fetchone()
        audit.log(db, "import", {"import": found[0], "sha256": original.sha256})
        if original.delivery:  # so that the history has it even if its delivery is cut short
            db.execute(
                "INSERT INTO receipts (delivery, status, import, first, sha256, path, size) "
                "VALUES (?, 'read', ?, 1, ?, ?, ?)",
                (original.delivery, found[0], *key, original.size),
            )
    return int(found[0])


def standing(db: Connection, numbers: list[int]) -> list[int]:
    """Those of these imports that have not been undone."""
    return [
        number for (number,) in db.execute(f"SELECT id FROM imports WHERE id IN {AMONG}", (str(numbers),))
    ]


def remove(db: Connection, numbers: list[int], originals: list[str]) -> None:
    """Their receipts stay in the history, without their rows. `sweep` then deletes the `originals`."""
    among = (str(numbers),)
    db.execute(f"DELETE FROM imports WHERE id IN {AMONG}", among)
    sql = f"DELETE FROM receipt_lines WHERE receipt IN (SELECT id FROM receipts WHERE import IN {AMONG})"
    db.execute(sql, among)
    sql = f"UPDATE receipts SET status = 'undone', undone_by = ?, undone_at = ? WHERE import IN {AMONG}"
    db.execute(sql, (audit.current_user(), audit.now(), *among))
    db.executemany("REPLACE INTO discarded VALUES (?)", [(sha256,) for sha256 in originals])


def sweep(casefile: Casefile) -> None:
    """Delete the originals and held uploads that nothing needs. The caller holds the workspace's lock."""
    with casefile.read() as db:
        sql = "SELECT sha256, sha256 IN (SELECT sha256 FROM imports) FROM discarded"
        discarded = dict(db.execute(sql))
        held = {sha256 for (sha256,) in db.execute("SELECT sha256 FROM holds")}
    unneeded = [place(casefile.evidence, sha256) for sha256, back in discarded.items() if not back]
    for path in unneeded + [path for path in (casefile.evidence / HELD).glob("*") if path.name not in held]:
        path.unlink(missing_ok=True)
    if discarded:
        with casefile.write() as db:
            db.execute("DELETE FROM discarded")


def add_sources(db: Connection, sources: pl.DataFrame) -> None:
    """sources: call, import, row."""
    insert(db, "sources", sources, "ON CONFLICT DO NOTHING")


def as_shown(db: Connection, files: pl.DataFrame) -> pl.DataFrame:
    """Without a minimal workspace's hashes and sizes, which are those of notes that stand in for files."""
    return files.with_columns(pl.when(not keys.is_minimal(db)).then(pl.col("^(sha256.*|size)$")))


def sources_of(db: Connection, call: str) -> pl.DataFrame:
    sql = f"""
        SELECT i.path, s."row", i.sha256, i.author, i.at
        FROM sources s JOIN imports i ON i.id = s.import
        WHERE s.call IN {NUMBERS} ORDER BY i.id, s."row"
    """
    return fetch(db, sql, listed([call]), SOURCES)
