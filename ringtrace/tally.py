"""Keeps each file of a delivery, and counts what became of its rows. The caller holds the lock."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

import polars as pl

from casefile import imports, ledger, readings, receipts
from casefile.folder import Casefile
from casefile.receipts import Counts, Hold, Outcome, Receipt, Way
from records.frames import Status

if TYPE_CHECKING:
    from ingest.readers import Refusal, SourceFile


class Tally:
    def __init__(
        self,
        casefile: Casefile,
        way: Way,
        job: str | None = None,
        again: int | None = None,
        replaced: Sequence[int] = (),
    ) -> None:
        """`again` is the delivery whose refused files, with the receipts `replaced`, are tried again."""
        self._casefile, self._way, self._replaced = casefile, way, replaced
        with casefile.write() as db:
            self.delivery = receipts.begin(db, way, job, again)
            self._stored_earlier = receipts.stored_so_far(db, self.delivery)
        self.refusals: list[Refusal] = []
        self.notices: list[Refusal] = []
        self.skipped: list[Refusal] = []
        self.money: list[tuple[imports.Original, readings.Reading]] = []  # for `money.book`
        self.holds: dict[int, Hold] = {}  # by the id() of a refusal
        self._receipts: list[Receipt] = []
        # Of each file with calls: its counts, and its rows that are a call's further turns.
        self._of_calls: list[tuple[Counts, int]] = []
        self._of_money: dict[str, Counts] = {}  # of the first file with each hash

    def skip(self, file: "Refusal") -> None:
        self.skipped.append(file)
        self._receipts.append(Receipt(self._written(file.path), Outcome.SKIPPED, file.cause))

    def keep(
        self, files: "Iterable[SourceFile | Refusal]"
    ) -> Iterator[tuple[imports.Original, pl.DataFrame]]:
        """Gives each file's calls. What it says of money is added to `money`."""
        from ingest.readers import Refusal

        for file in files:
            if isinstance(file, Refusal):
                self.refusals.append(file)
                hold = self.holds.get(id(file))
                self._receipts.append(
                    Receipt(self._written(file.path), Outcome.REFUSED, _stored(file.cause), hold=hold)
                )
                continue
            self.refusals += file.refusals
            self.notices += file.notices
            original = imports.keep(self._casefile.evidence, self._whole(file.path), file.content)
            original = replace(original, delivery=self.delivery.id)
            counts = Counts(file.rows_read, refused=file.rows_refused, passed_over=file.rows_passed_over)
            lines = _lines("refused", file.refusals) + _lines("notice", file.notices)
            holds = ", ".join(file.holds)
            self._receipts.append(
                Receipt(original.path, Outcome.READ, None, original, file.form, holds, counts, lines)
            )
            if entries := file.ledger_rows.height + file.reports.height:
                said = [(notice.sheet, notice.row, notice.cause) for notice in file.notices]
                self.money.append(
                    (original, readings.Reading(original.sha256, file.ledger_rows, file.reports, said))
                )
                self._of_money.setdefault(original.sha256, counts)
                counts.duplicates += entries  # until they turn out to be new
            if file.calls.height:
                self._of_calls.append((counts, file.rows_joined))
                yield original, file.calls

    def count_calls(self, batch: pl.DataFrame) -> int:
        """Takes the `places` of a batch that was stored, and returns how many calls were new."""
        added = 0
        for file, call, new, lines in batch.select("file", "call", "new", "lines").iter_rows():
            counts, joined = self._of_calls[file]
            # Where rows are turns, each is a line of its call.
            turns = min(joined, (lines or 1) - 1)
            self._of_calls[file] = counts, joined - turns
            if new or call in self._stored_earlier:
                self._stored_earlier.discard(call)
                added += 1
                counts.calls += 1
                counts.stored += 1 + turns
            else:
                counts.duplicates += 1 + turns
        return added

    def notice(self, found: "Sequence[Refusal]") -> None:
        """Of rows that were kept, from the ledger."""
        self.notices += found
        by_path = {one.path: one for one in reversed(self._receipts) if one.original}
        for notice in found:
            if receipt := by_path.get(str(notice.path)):
                receipt.lines += _lines("notice", [notice])

    def finish(self) -> None:
        for counts, empty_turns in self._of_calls:
            counts.stored += empty_turns if counts.calls else 0
            counts.duplicates += 0 if counts.calls else empty_turns
        if self._of_money:
            with self._casefile.read() as db:
                self._count_transfers(db)
        with self._casefile.write() as db:
            receipts.finish(db, self.delivery, self._receipts, self._replaced)

    def _count_transfers(self, db: Connection) -> None:
        """A transfer's id is the entry that first told of it. Any other entry of it is a duplicate."""
        new = ledger.statuses(db).filter(pl.col("transfer") >= self.delivery.next_entry).sort("transfer")
        found = new.join_asof(readings.spans(db), left_on="transfer", right_on="first")
        sums = found.group_by("sha256").agg(pl.len(), (pl.col("status") == Status.FLAGGED).sum())
        for sha256, added, flagged in sums.iter_rows():
            if counts := self._of_money.get(sha256):
                counts.stored += added
                counts.duplicates -= added
                counts.transfers, counts.flagged_transfers = added, flagged

    def _whole(self, path: Path) -> Path:
        """An upload has a name, and no place."""
        return path.absolute() if self._way == Way.COMMAND else path

    def _written(self, path: Path) -> str:
        return imports.written(self._whole(path))


def _lines(kind: str, found: "Sequence[Refusal]") -> list[tuple[str, str | None, int | None, int, str]]:
    return [(kind, one.sheet, one.row, one.rows, _stored(one.cause)) for one in found]


def _stored(cause: str) -> str:
    """It may quote a name that is not valid Unicode."""
    return cause.encode(errors="replace").decode()
