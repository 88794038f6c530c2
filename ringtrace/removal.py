"""Taking calls, rows and whole imports out of the casefile. `Pipeline.settle` then cleans the graph.

The caller holds the workspace's lock. An undo is one transaction, so a crash leaves it done or not done.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from functools import partial
from sqlite3 import Connection

from casefile import audit, imports, losses, readings, shelf
from casefile.changes import Change, together
from casefile.folder import Casefile
from casefile.losses import Loss, Removal
from casefile.tables import AMONG, listed
from records.errors import RingtraceError
from ringtrace import money
from ringtrace.progress import Progress


def undo(casefile: Casefile, numbers: Iterable[int], shelve: bool, progress: Progress) -> Removal:
    """Without `shelve`, it refuses if anyone has worked on what would go."""
    progress("Finding what goes", 0, None)
    with casefile.read() as db:
        loss = losses.of(db, numbers)
        _agreed(db, loss, shelve)
        rows = removing_readings(db, loss.readings, loss.revived, loss.refit, progress)
    progress("Removing", 0, None)
    with casefile.write() as db:
        removal = _agreed(db, loss, shelve)  # a verdict needs no lock, so one may have come meanwhile
        shelf.put_verdicts(db, loss.calls)
        shelf.hand_on(db, loss.heirs)
        imports.remove(db, loss.imports, loss.originals)
        rows(db)
        remove_calls(db, loss.calls)
        counts = {"calls": removal.calls, "rows": removal.rows, "shelved": removal.work}
        audit.log(db, "undo", {"imports": loss.imports, "sha256": loss.originals} | counts)
    return removal


def remove_calls(db: Connection, calls: Sequence[str]) -> None:
    """With all that was derived from them, and links and rings drawn again. Their verdicts must be gone."""
    from casefile import phrases
    from ringtrace import similarity
    from ringtrace.linking import link

    similarity.forget(db, calls)
    try:
        db.execute(f"DELETE FROM calls WHERE id IN {AMONG}", listed(calls))
    except sqlite3.IntegrityError as error:
        raise RingtraceError("Someone's work rests on these calls, so nothing was removed.") from error
    link(db)
    phrases.catch_up(db)


def removing_readings(
    db: Connection, gone: list[int], revived: list[int], refit: bool, progress: Progress
) -> Change:
    """Their rows go, and transfers are derived and scored again from the rest."""
    if not gone:
        return together()
    standing = partial(readings.standing_without, db, gone, revived)
    return together(readings.removing(db, gone, revived), money.deriving(db, standing, None, progress, refit))


def _agreed(db: Connection, loss: Loss, shelve: bool) -> Removal:
    removal = losses.told(db, loss)
    if removal.work and not shelve:
        raise RingtraceError(losses.HAS_WORK)
    return removal
