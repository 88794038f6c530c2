"""What an erasure takes. Nothing here changes anything."""

from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection

import polars as pl

from casefile import calls, erasures, imports, losses, shelf
from casefile.erased import Erasure, Redaction
from casefile.folder import Casefile
from casefile.losses import Loss
from records.errors import RingtraceError
from ringtrace.erasure import identifiers, leftovers


@dataclass(frozen=True)
class Scope:
    calls: list[str]
    files: dict[int, tuple[str, str]]  # the path and hash of each import that goes whole
    loss: Loss | None  # of those that stand
    rows: pl.DataFrame  # the calls' sources in files that stay

    @property
    def entries(self) -> pl.Series:
        return self.loss.entries if self.loss else pl.Series(dtype=pl.Int64)

    @property
    def touched(self) -> list[int]:
        return [*self.files, *self.rows["import"].unique()]


def scope_of(db: Connection, names: Sequence[str], numbers: Sequence[int]) -> Scope:
    if not names and not numbers:
        raise RingtraceError("Name a call or an import to erase.")
    given = erasures.files_of(db, numbers)
    for missing in (n for n in numbers if given.get(n, (erasures.ERASED,))[0] == erasures.ERASED):
        raise RingtraceError(f"There is no import {missing}. `ringtrace export imports` lists them.")
    chosen = _chosen(db, names)
    while twins := erasures.twins(db, list(chosen)) - chosen:
        chosen |= twins
    ids, whole = sorted(chosen), {sha256 for _, sha256 in given.values()}
    sources = erasures.sources(db, ids)
    for sha256, in_rows in sources.group_by("sha256").agg(pl.col("row").is_not_null().all()).iter_rows():
        if not (in_rows and erasures.holds_more(db, sha256, ids)):
            whole.add(sha256)
    files = erasures.files_of(db, erasures.imports_of(db, list(whole)))
    standing = imports.standing(db, list(files))
    loss = losses.of(db, standing) if standing else None
    rows = sources.filter(~pl.col("sha256").is_in(list(whole)))
    return Scope(sorted(chosen.union(loss.calls if loss else ())), files, loss, rows)


def told(casefile: Casefile, db: Connection, scope: Scope) -> Erasure:
    removal = losses.told(db, scope.loss) if scope.loss else None
    written = identifiers.written(casefile, db, scope.calls, scope.entries)
    tables = scope.rows.clear() if casefile.minimal else scope.rows
    by_file = tables.group_by("sha256", maintain_order=True).agg(
        pl.first("path"), pl.col("row").unique().sort()
    )
    supplied = erasures.sources(db, scope.calls).filter(pl.col("import").is_in(list(scope.files)))["call"]
    return Erasure(
        calls=dict(calls.names(db).filter(pl.col("id").is_in(scope.calls)).iter_rows()),
        imports={number: path for number, (path, _) in sorted(scope.files.items())},
        redactions=[Redaction(path, rows, sha256) for sha256, path, rows in by_file.iter_rows()],
        transfers=removal.transfers if removal else 0,
        work=shelf.count(db, scope.calls, scope.loss.orphans if scope.loss else scope.entries),
        blanked=written.blanked,
        held=sorted(set(erasures.held_with(db, scope.touched).values())),
        copies=[str(path) for path in leftovers.upgrade_copies(casefile)],
        refit=bool(removal and removal.refit),
        calls_kept=len(scope.loss.calls) + scope.loss.calls_kept - supplied.n_unique() if scope.loss else 0,
        transfers_kept=removal.transfers_kept if removal else 0,
        not_blanked=sorted(written.staying.values()),
        duplicates=erasures.duplicates(db, scope.calls),
        backups=[str(path) for path in leftovers.users_backups(casefile)],
    )


def _chosen(db: Connection, names: Sequence[str]) -> set[str]:
    known, chosen = calls.names(db), set()
    for name in names:
        if (found := calls.called(known, [name])).len() > 1:
            raise RingtraceError(
                f"{found.len():,} calls are named {name!r}. Give the id of each that is to go: "
                f"{', '.join(found.head(10))}."
            )
        chosen.add(found.item())
    return chosen
