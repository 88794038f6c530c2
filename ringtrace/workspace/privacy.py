"""Erasing calls and imports for good, and reading a minimal workspace's pseudonyms."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from casefile.erased import Erasure
from casefile.folder import Casefile
from ringtrace.paths import Paths, as_paths
from ringtrace.workspace.opened import Opened

if TYPE_CHECKING:
    import polars as pl

    from ingest.readers import Password


class Privacy(Opened):
    def erase(
        self,
        calls: str | Iterable[str] = (),
        *,
        imports: int | Iterable[int] = (),
        reason: str = "",
        password: "Password | None" = None,
        dry_run: bool = False,
    ) -> Erasure:
        """Remove these calls, by name or id, and these imports from every store, with people's work on them.

        A table that holds such a call among other rows is replaced by a redacted copy, for which a locked one
        needs its `password`. `reason` goes into the audit log. `dry_run` only says what would go.
        """
        from ingest.hiding import hidden
        from ringtrace.erasure.erasing import erase
        from ringtrace.erasure.scope import scope_of, told
        from ringtrace.minimal.typed import names_of_calls

        casefile = self._settled()
        names = names_of_calls(casefile, [calls] if isinstance(calls, str) else list(calls))
        numbers = [imports] if isinstance(imports, int) else list(imports)
        if dry_run:
            with casefile.read() as db:
                return told(casefile, db, scope_of(db, names, numbers))
        with self._pipeline(casefile) as pipeline:
            erasure = erase(casefile, names, numbers, hidden(reason), password, self._progress)
            pipeline.settle()
        return erasure

    def pseudonyms(self, paths: Paths, *, password: "Password | None" = None) -> "pl.DataFrame":
        """What this minimal workspace calls each name and number in these files. Stores nothing."""
        from ingest.readers import read
        from ingest.speech.transcriber import Transcriber
        from ringtrace.minimal.listing import pseudonyms

        casefile = Casefile(self.path)
        with Transcriber(self._settings.ringtrace_whisper, self._progress).in_force():
            return pseudonyms(casefile, read(as_paths(paths), casefile.layouts, password))
