"""The one way into a minimal workspace for a file's name, its bytes and what it says of money."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import polars as pl

from ingest.identifiers import find_identifiers
from ingest.ledger.spellings import ENDS
from ingest.readers import Refusal, SourceFile
from records.frames import conform
from ringtrace.minimal.disguise import Disguise, each

NOT_KEPT = "the words are not kept in a minimal workspace; `ingest` printed them"
STAND_IN = (
    "This workspace is minimal, and keeps no originals. This stands for a file whose keyed hash is {}.\n"
)
_KEPT = ("row", "at", "precision", "amount", "channel", "side", "balance")


class Sieve:
    """Holds what the readers said of the files, for the person who imports them, and stores none of it."""

    def __init__(self, disguise: Disguise) -> None:
        self._disguise = disguise
        self.refusals: list[Refusal] = []
        self.notices: list[Refusal] = []
        self.skipped: list[Refusal] = []

    def through(self, files: Iterable[SourceFile | Refusal]) -> Iterator[SourceFile | Refusal]:
        """Calls pass as they are, since they have yet to be scored: minimal.calls takes them."""
        for file in files:
            if isinstance(file, Refusal):
                self.refusals.append(file)
                yield self._message(file)
                continue
            self.refusals += file.refusals
            self.notices += file.notices
            yield SourceFile(
                self._path(file.path),
                STAND_IN.format(self._disguise.key.digest("file", file.content).hex()).encode(),
                file.calls,
                [self._message(one) for one in file.refusals],
                self._money(file.ledger_rows),
                self._money(file.reports),
                [self._message(one) for one in file.notices],
                form=file.form,
                holds=file.holds,
                rows_read=file.rows_read,
                rows_passed_over=file.rows_passed_over,
                rows_joined=file.rows_joined,
            )

    def skip(self, file: Refusal) -> Refusal:
        self.skipped.append(file)
        return Refusal(self._path(file.path), file.cause)

    def _path(self, path: Path) -> Path:
        """At the root, so that the current folder's name is not put before it."""
        return Path("/", self._disguise.exactly("file", str(path.absolute())))

    def _message(self, said: Refusal) -> Refusal:
        sheet = said.sheet and self._disguise.exactly("sheet", said.sheet)
        return Refusal(self._path(said.path), NOT_KEPT, said.row, sheet, said.rows)

    def _money(self, rows: pl.DataFrame) -> pl.DataFrame:
        """LEDGER_ROWS or REPORTS. A column that is not named here is emptied."""
        disguise = self._disguise
        hidden = [each(rows["sheet"], partial(disguise.exactly, "sheet"))]
        for account, name in ENDS:
            names = disguise.names(rows[name])
            ends = rows.select(pl.format("{} {}", account, _if_masked(account, names)).alias(account))
            hidden += [names, each(ends[account], lambda end: disguise.account(*end.split(" ")))]
        if "caller" in rows:
            hidden.append(each(rows["case_number"], partial(disguise.word, "case")))
            telling = _telling(rows["caller"])
            hidden.append(
                each(rows["caller"], lambda phone: disguise.phone(phone) if phone in telling else None)
            )
        kept = rows.select(*(name for name in _KEPT if name in rows), *hidden)
        return conform(pl.concat([rows.clear(), kept], how="diagonal"), rows.schema)


def _if_masked(account: str, names: pl.Series) -> pl.Expr:
    return pl.when(pl.col(account).str.contains("*", literal=True)).then(names).fill_null("")


def _telling(phones: pl.Series) -> set[str]:
    """Once it is hashed, a public number could not be told from a crew's."""
    if not phones.count():
        return set()
    found = find_identifiers(
        pl.DataFrame({"call": phones, "text": "", "caller": phones}).drop_nulls().unique()
    )
    return set(found.filter(pl.col("weight") == 1)["call"])
