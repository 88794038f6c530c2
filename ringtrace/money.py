"""The path of money: rows into the casefile, transfers from all the rows, scores, and then the graph.

Rows, transfers and scores are committed together, so the casefile never holds half an import. They are
worked out beforehand, so that nobody's verdict waits for them. The caller holds the workspace's lock. The
reconciliation and the model are imported only when there is work for them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

import polars as pl

from casefile import imports, ledger, readings, shelf
from casefile.changes import Change, together
from casefile.folder import Casefile
from casefile.pages import Pages
from graph.store import GraphStore
from records.frames import Status
from ringtrace.progress import Progress

if TYPE_CHECKING:
    from ingest.readers import Refusal
    from models.transfers.behaviour import Behaviour

REREAD = "it now reads differently, so its rows replace those read from it before"


@dataclass
class Booked:
    """What an import read about money. The last three count the transfers that its files tell of."""

    rows: int = 0
    reports: int = 0
    added: int = 0  # new transfers
    known: int = 0  # rows and reports that told of a transfer already stored, or repeated in these files
    inferred: int = 0
    flagged: int = 0
    not_scored: int = 0


def book(
    casefile: Casefile,
    found: list[tuple[imports.Original, readings.Reading]],
    given: "Behaviour | None",
    progress: Progress,
) -> "tuple[Booked, list[Refusal]]":
    """Also gives the notices that these files bring. Empties `found`, so that its rows can leave memory."""
    from ingest.readers import Refusal
    from ringtrace import money_scores

    booked = Booked(sum(one.rows.height for _, one in found), sum(one.reports.height for _, one in found))
    paths = {original.sha256: Path(original.path) for original, _ in found}
    originals = [original for original, _ in found]
    with casefile.read() as db:
        first, noticed = readings.next_entry(db), ledger.notices(db)
        addition = readings.adding(db, [reading for _, reading in found])
        found.clear()
        if addition.numbers:
            derived = deriving(db, partial(readings.standing, db, addition=addition), given, progress)
        else:
            derived = money_scores.renewing(db, given) if given else together()
    with casefile.write() as db:
        for original in originals:
            imports.record(db, original)
        together(addition.change, derived, shelf.bring_back)(db)
    entries = addition.entries
    with casefile.read() as db:
        _count(db, booked, entries, first)
        notices = ledger.notices(db)
    fresh = notices.filter(
        pl.col("entry").is_in(entries.implode()) | ~pl.col("message").is_in(noticed["message"].implode())
    )
    said = [Refusal(Path(n["file"]), n["message"], n["row"], n["sheet"]) for n in fresh.to_dicts()]
    return booked, [Refusal(paths[sha256], REREAD) for sha256 in addition.reread] + said


def deriving(
    db: Connection,
    standing: Callable[[Pages], pl.DataFrame],
    given: "Behaviour | None",
    progress: Progress,
    refit: bool = False,
) -> Change:
    """Replace the ledger with what some rows and reports amount to, given as `readings.standing` does."""
    from ingest.ledger import reconcile
    from ringtrace import money_scores

    progress("Matching transfers", 0, None)
    reconciled = reconcile(standing(readings.ROWS), standing(readings.TOLD))
    sources = ledger.saving_sources(db, reconciled)
    accounts, transfers = reconciled.accounts, reconciled.transfers.sort("transfer")
    del reconciled
    progress("Scoring transfers", 0, None)
    return together(sources, money_scores.updating(db, transfers, accounts, given, refit))


def rescore(casefile: Casefile, given: "Behaviour | None", refit: bool, progress: Progress) -> None:
    from ringtrace import money_scores

    progress("Scoring transfers", 0, None)
    with casefile.read() as db:
        change = money_scores.renewing(db, given, refit)
    with casefile.write() as db:
        change(db)


def fill_graph(casefile: Casefile, store: GraphStore, progress: Progress) -> None:
    graph = store.id
    with casefile.read() as db:
        if (held := ledger.held_by(db, graph)) == ledger.revision(db):
            return
        progress("Writing transfers to the graph", 0, None)
        # Held by no name here, so that the store can free it before the graph's owner needs the memory.
        store.write_ledger(ledger.changed_since(db, held), ledger.removed_since(db, held))
    with casefile.write() as db:
        ledger.mark(db, graph)


def _count(db: Connection, booked: Booked, entries: pl.Series, first_new: int) -> None:
    told = ledger.sources(db).filter(pl.col("entry").is_in(entries.implode()))["transfer"]
    transfers = ledger.statuses(db, told)
    booked.added = int((transfers["transfer"] >= first_new).sum())
    booked.known = booked.rows + booked.reports - booked.added
    booked.inferred = int(transfers["inferred"].sum())
    booked.flagged = int((transfers["status"] == Status.FLAGGED).sum())
    booked.not_scored = int((transfers["status"] == Status.NOT_SCORED).sum())
