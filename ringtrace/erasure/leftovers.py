"""The bytes that outlast a deletion: in old graphs, free pages, logs, and files that nothing needs."""

import os
import shutil
from pathlib import Path

from casefile import erasures, imports, inspection
from casefile.connections import connected, settle_names
from casefile.folder import Casefile
from casefile.transcriptions import Transcriptions
from graph.connect import open_store
from graph.embedded.files import GRAPH, LOG
from graph.store import GraphStore
from records.errors import RingtraceError
from ringtrace.progress import Progress


def upgrade_copies(casefile: Casefile) -> list[Path]:
    return sorted(casefile.backups.glob("format-*.sqlite*"))


def users_backups(casefile: Casefile) -> list[Path]:
    """These are people's own, so they are named and left alone."""
    found = {*casefile.backups.glob("*"), *casefile.folder.glob("*.zip")}
    return sorted(filter(Path.is_file, found - set(upgrade_copies(casefile))))


def purge_graph(casefile: Casefile, store: GraphStore) -> None:
    """Empty a graph that is from before an erasure, such as that of a store the workspace comes back to."""
    with casefile.read() as db:
        if not erasures.may_hold_erased(db, store.id):
            return
    store.clear()
    with casefile.write() as db:
        erasures.note_purged(db, store.id)


def purge_files(casefile: Casefile, progress: Progress) -> None:
    """Finishes any erasure. Every step is safe to repeat."""
    with casefile.read() as db:
        if not erasures.unfinished(db):
            return
        needed = inspection.originals(db)
    progress("Overwriting what was erased", 0, None)
    # An import that was killed may have left a copy that the casefile never came to name.
    strays = [path for path in casefile.evidence.glob("??/*") if path.name not in needed]
    for path in [*strays, casefile.evidence / "incoming", *upgrade_copies(casefile)]:
        path.unlink(missing_ok=True)
    imports.sweep(casefile)
    Transcriptions(casefile.evidence).sweep()
    shutil.rmtree(casefile.backups / "drafts", ignore_errors=True)
    for folder in (casefile.backups, *casefile.evidence.glob("*")):
        if folder.is_dir():
            settle_names(folder)
    if any(casefile.graph.glob(f"{GRAPH}*")):  # which a move to Neo4j leaves behind
        with open_store(casefile.graph, casefile.id, None) as embedded:
            purge_graph(casefile, embedded)
    if (casefile.graph / LOG).exists():
        os.truncate(casefile.graph / LOG, 0)
    for path in casefile.databases():
        _rewrite(path)
    with casefile.write() as db:
        erasures.finish(db)


def _rewrite(path: Path) -> None:
    """Overwriting a deleted row misses the copies that were left when rows moved between pages."""
    with connected(path) as db:
        db.execute("VACUUM")
        if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise RingtraceError(
                f"An erasure is not finished, since another program is reading {path}. "
                "Close that, and run the command again."
            )
