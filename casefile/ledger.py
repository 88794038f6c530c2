"""Transfers with their scores and sources, their accounts, and which graph holds how much of them.

Each change is a revision, and a transfer or account carries the one that last changed it. So a graph at
any earlier revision is told exactly what it lacks.
"""

from collections.abc import Sequence
from sqlite3 import Connection

import polars as pl

from casefile import readings
from casefile.changes import Change, together
from casefile.pages import Pages
from records.frames import Status, conform
from records.money import ACCOUNTS, NOTICES, SOURCES, TRANSFER_SCORES, TRANSFERS, Ledger, Reconciled, changed

_REVISION = {"revision": pl.Int64()}
_TRANSFERS = Pages("transfers", pl.Schema({**TRANSFERS, **TRANSFER_SCORES, **_REVISION}), "transfer")
_ACCOUNTS = Pages("accounts", pl.Schema({**ACCOUNTS, **_REVISION}))
_REMOVED = Pages("removed", pl.Schema({"transfer": pl.Int64(), "account": pl.String(), **_REVISION}))
_SOURCES = Pages("sources", SOURCES, "transfer")
_NOTICES = Pages("notices", NOTICES)


def load(db: Connection) -> Ledger:
    """Transfers and scores are in the order of their ids."""
    return _ledger(_ACCOUNTS.read(db), _TRANSFERS.read(db))


def page_starts(db: Connection) -> list[int]:
    return _TRANSFERS.starts(db)


def load_page(db: Connection, first: int, known: pl.DataFrame) -> Ledger:
    return _ledger(known, _TRANSFERS.read_page(db, first))


def accounts(db: Connection) -> pl.DataFrame:
    return conform(_ACCOUNTS.read(db), ACCOUNTS)


def statuses(db: Connection, transfers: pl.Series | None = None) -> pl.DataFrame:
    """transfer, status, inferred."""
    return _TRANSFERS.read(db, transfers, ["transfer", "status", "inferred"])


def counts(db: Connection) -> dict[Status, int]:
    found = dict(_TRANSFERS.read(db, columns=["status"])["status"].value_counts().rows())
    return {status: found.get(status, 0) for status in Status if status != Status.UNCERTAIN}


def sources(db: Connection) -> pl.DataFrame:
    return _SOURCES.read(db)


def sources_of(db: Connection, transfers: Sequence[int] | pl.Series) -> pl.DataFrame:
    """transfer, file, sheet, row, kind and side of every row that tells of these transfers.

    Within a transfer the payer's statement comes first, then the payee's, then tables and reports.
    """
    found = _SOURCES.read(db, pl.Series(transfers, dtype=pl.Int64))
    found = found.join(readings.places(db, found["entry"]), on="entry", maintain_order="right").drop("entry")
    return best_first(found)


def best_first(found: pl.DataFrame) -> pl.DataFrame:
    rank = pl.coalesce("side", "kind").cast(pl.Enum(["from", "to", "table", "report"]))
    return found.sort("transfer", rank, maintain_order=True)


def reports(db: Connection) -> pl.DataFrame:
    """REPORTS with `transfer` and `file`. The accounts are the transfer's, so in their fullest spelling."""
    told = readings.TOLD.read(db).join(sources(db), on="entry", maintain_order="left")
    ends = _TRANSFERS.read(db, told["transfer"], ["transfer", "from_account", "to_account"])
    files = readings.places(db, told["entry"]).unique("entry", keep="first").select("entry", "file")
    told = told.drop("from_account", "to_account").join(ends, on="transfer", maintain_order="left")
    return told.join(files, on="entry", maintain_order="left").drop("entry", "reading")


def notices(db: Connection) -> pl.DataFrame:
    """NOTICES with the file, sheet and row of each."""
    found = _NOTICES.read(db)
    places = readings.places(db, found["entry"]).unique("entry", keep="first")
    return found.join(places, on="entry", maintain_order="left").select("entry", *readings.PLACES, "message")


def saving_sources(db: Connection, reconciled: Reconciled) -> Change:
    both = reconciled.sources.join(sources(db), on="entry", how="full")
    moved = both.filter(pl.col("transfer").ne_missing(pl.col("transfer_right")))
    touched = pl.concat([moved["transfer"], moved["transfer_right"]]).drop_nulls()
    return together(_SOURCES.writing(reconciled.sources, touched), _NOTICES.writing(reconciled.notices))


def saving(db: Connection, ledger: Ledger) -> Change:
    """The whole ledger as it now stands, with scores in the order of its transfers."""
    following = pl.lit(revision(db) + 1, pl.Int64)
    transfers = ledger.transfers.hstack(ledger.scores.drop("transfer"))
    removed, changes = [_REMOVED.read(db)], []
    for pages, key, new in ((_TRANSFERS, "transfer", transfers), (_ACCOUNTS, "account", ledger.accounts)):
        old = pages.read(db)
        fresh, gone = changed(new, old, key)[key], old.select(key).join(new, on=key, how="anti")
        if fresh.len() or gone.height:
            kept = new.select(key).join(
                old.select(key, "revision"), on=key, how="left", maintain_order="left"
            )
            revisions = kept.select(
                revision=pl.when(pl.col(key).is_in(fresh.implode())).then(following).otherwise("revision")
            )
            changes.append(pages.writing(new.hstack(revisions), pl.concat([fresh, gone[key]])))
            removed.append(gone.with_columns(revision=following))
    if changes:
        changes.append(_REMOVED.writing(pl.concat(removed, how="diagonal")))
        changes.append(lambda db: db.execute("UPDATE ledger SET revision = revision + 1"))
    return together(*changes)


def revision(db: Connection) -> int:
    return int(db.execute("SELECT revision FROM ledger").fetchone()[0])


def held_by(db: Connection, graph: str) -> int:
    """The revision that this graph is known to hold."""
    return int((db.execute("SELECT revision FROM graphs WHERE id = ?", (graph,)).fetchone() or (0,))[0])


def changed_since(db: Connection, held: int) -> Ledger:
    later = pl.col("revision") > held
    transfers = _TRANSFERS.read(db).filter(later)
    ends = pl.concat([transfers["from_account"].unique(), transfers["to_account"].unique()])
    return _ledger(_ACCOUNTS.read(db).filter(later | pl.col("account").is_in(ends.implode())), transfers)


def removed_since(db: Connection, held: int) -> pl.DataFrame:
    """transfer, account: one of the two in each row. Some may have come back since."""
    return _REMOVED.read(db).filter(pl.col("revision") > held).drop("revision")


def forget_removed(db: Connection) -> None:
    db.execute("DELETE FROM pages WHERE frame = ?", (_REMOVED.name,))


def mark(db: Connection, graph: str) -> None:
    """Note that this graph now holds the ledger as it stands here."""
    db.execute("REPLACE INTO graphs SELECT ?, revision FROM ledger", (graph,))


def _ledger(known: pl.DataFrame, transfers: pl.DataFrame) -> Ledger:
    return Ledger(
        conform(known, ACCOUNTS), conform(transfers, TRANSFERS), conform(transfers, TRANSFER_SCORES)
    )
