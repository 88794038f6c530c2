"""The erasure itself. `Pipeline.settle` then purges the graph and the files."""

from collections.abc import Sequence
from dataclasses import replace

from casefile import audit, erasures, imports, jobs, shelf, writings
from casefile.changes import together
from casefile.erased import Erasure
from casefile.folder import Casefile
from casefile.uploads import Upload
from ingest.readers.passwords import Password
from ringtrace import removal
from ringtrace.erasure import copies, identifiers, terms
from ringtrace.erasure.blanking import Blanker
from ringtrace.erasure.scope import scope_of, told
from ringtrace.progress import Progress


def erase(
    casefile: Casefile,
    names: Sequence[str],
    numbers: Sequence[int],
    reason: str,
    password: Password | None,
    progress: Progress,
) -> Erasure:
    progress("Finding what goes", 0, None)
    with casefile.read() as db:
        scope = scope_of(db, names, numbers)
        loss, hashes = scope.loss, sorted({sha256 for _, sha256 in scope.files.values()})
        erasure = told(casefile, db, scope)
        # A minimal workspace has no originals to redact.
        made = {} if casefile.minimal else copies.redacted(casefile, db, scope.rows, password)
        rows = together()
        if loss:
            rows = removal.removing_readings(db, loss.readings, loss.revived, loss.refit, progress)
        # These need the words and names, which the casefile is about to lose.
        named = Blanker(identifiers.of_evidence(db, scope.calls, scope.entries))
        struck = terms.strike(casefile, terms.words(db, scope), named)
        _end_jobs(casefile, erasures.deliveries_of(db, scope.touched))
    progress("Erasing", 0, None)
    with casefile.write() as db:
        # A note needs no lock, so one may have come since the preview.
        written = identifiers.written(casefile, db, scope.calls, scope.entries)
        going = Blanker(written.going)
        writings.rewrite(db, lambda text: going.blank(written.quotations.blank(text)))
        subjects = erasures.subjects(db)
        erasures.release(db, list(erasures.held_with(db, scope.touched)))
        erasures.forget_work_on_calls(db, scope.calls)
        if loss:
            shelf.hand_on(db, loss.heirs)
            imports.remove(db, loss.imports, loss.originals)
        rows(db)
        removal.remove_calls(db, scope.calls)
        erasures.forget_work_on(db, subjects - erasures.subjects(db))
        erasures.forget_files(db, list(scope.files), hashes)
        for old, new in made.items():
            erasures.replace_original(db, old, new)
        erasures.begin(db)
        done = [replace(one, after=made[one.before].sha256) for one in erasure.redactions]
        entry = {
            "reason": reason,
            "calls": scope.calls,
            "imports": sorted(scope.files),
            "sha256": hashes,
            "redacted": [{"before": one.before, "after": one.after, "rows": one.rows} for one in done],
            "transfers": erasure.transfers,
            "work": erasure.work,
            "blanked": len(written.blanked),
            "struck": struck,
        }
        audit.log(db, "erase", entry)
    return replace(erasure, redactions=done, blanked=written.blanked)


def _end_jobs(casefile: Casefile, deliveries: dict[int, str | None]) -> None:
    """A job's title names its files, and one that was cut short would import them again."""
    if (casefile.folder / jobs.DATABASE).exists():
        for job in jobs.Jobs(casefile.folder).forget(list(deliveries), [*filter(None, deliveries.values())]):
            Upload(casefile, job).discard()
