"""The history of imports, and undoing them."""

from collections.abc import Iterable

import polars as pl

from casefile import deliveries, losses
from casefile.folder import Casefile
from casefile.losses import Removal
from ringtrace.workspace.opened import Opened


class Imports(Opened):
    def imports(self) -> pl.DataFrame:
        """Every file that was given, and what became of it: read = stored + duplicates + refused."""
        with Casefile(self.path).read() as db:
            return deliveries.receipts(db).drop("needs", "receipt")

    def refusals(self) -> pl.DataFrame:
        """Every file and row that was refused or skipped, with its cause."""
        with Casefile(self.path).read() as db:
            found = deliveries.lines(db, deliveries.receipts(db)["receipt"].to_list())
        return found.filter(pl.col("kind") != "notice")

    def undo(self, imports: int | Iterable[int], *, dry_run: bool = False, shelve: bool = False) -> Removal:
        """Remove what only these imports supplied, and their originals. `dry_run` only says what would go.

        If people have worked on any of it, this refuses, unless `shelve` agrees to set their work aside
        until the same call or file is imported again.
        """
        casefile, numbers = Casefile(self.path), [imports] if isinstance(imports, int) else list(imports)
        if dry_run:
            with casefile.read() as db:
                return losses.told(db, losses.of(db, numbers))
        with self._pipeline(casefile) as pipeline:
            return pipeline.undo(numbers, shelve)
