"""The steps from rows to transfers. Each starts from all the rows, so the order of arrival cannot matter."""

import hashlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ingest.ledger.accounts import accounts
from ingest.ledger.candidates import CLOCKS
from ingest.ledger.claims import Claims, right
from ingest.ledger.histories import merge_downloads
from ingest.ledger.intake import as_claims
from ingest.ledger.names import plain
from ingest.ledger.order import in_order
from ingest.ledger.repeats import repeats
from ingest.ledger.reports import join_reports
from ingest.ledger.sides import join_inferred, join_named
from ingest.ledger.spellings import ENDS
from records.frames import conform
from records.money import LEDGER_ROWS, REPORTS, SOURCES, TRANSFERS, Reconciled

if TYPE_CHECKING:
    from ingest.readers import SourceFile

_ACCOUNTS = [account for account, _ in ENDS]


def reconcile_files(files: "Iterable[SourceFile]") -> Reconciled:
    distinct = {hashlib.sha256(file.content).hexdigest(): file for file in files}
    rows, reports = (
        pl.concat(
            [
                schema.to_frame().with_columns(file=pl.lit("")),
                *(getattr(file, part).with_columns(file=pl.lit(key)) for key, file in distinct.items()),
            ]
        )
        for part, schema in (("ledger_rows", LEDGER_ROWS), ("reports", REPORTS))
    )
    return reconcile(rows, reports)


def reconcile(rows: pl.DataFrame, reports: pl.DataFrame | None = None) -> Reconciled:
    """LEDGER_ROWS and REPORTS, each with `file`: a key that tells files apart, and settles ties by its order.

    Where they have no `entry`, the rows are numbered from 0, and the reports after them.
    """
    if reports is None:
        reports = REPORTS.to_frame().hstack(rows.select("file").clear())
    rows, reports, named = as_claims(rows, reports)
    entries = pl.concat([rows["entry"], reports["entry"]])
    claims, reported = Claims(rows), Claims(reports)
    del rows  # a million of them are worth freeing as soon as each step has its own copy

    history, notices = merge_downloads(claims)
    periods = history.group_by(account="owner").agg(opens=pl.col("t").min(), closes=pl.col("t").max())
    parties = {f"party_{name}": pl.when(pl.col(account).is_null()).then(name) for account, name in ENDS}
    tables = claims.standing(pl.col("tabled")).with_columns(**parties)
    claims.merge(repeats(tables, [*_ACCOUNTS, *parties, "amount"], CLOCKS))
    del tables
    join_named(claims, periods)
    join_inferred(claims)
    victims = reported.frame.with_columns(victim=plain(pl.col("from_name")))
    reported.merge(repeats(victims, ["report", "victim", "amount", "channel"], 0))

    joined = join_reports(
        reported.standing(), claims.standing(pl.col("amount").is_in(reports["amount"].implode())), periods
    )
    reported.merge(joined.corrections)
    transfers, places = _with_reports(claims, reported, joined.pairs)
    del claims
    ids = np.full(transfers.height, np.iinfo(np.int64).max)
    np.minimum.at(ids, places, entries.to_numpy())
    history = history.select("owner", place=pl.Series(places[history["n"].to_numpy()]))
    transfers = in_order(transfers.with_columns(transfer=pl.Series(ids)), history)
    return Reconciled(
        accounts(transfers, named, joined.doubted),
        conform(transfers, TRANSFERS),
        pl.DataFrame({"entry": entries, "transfer": ids[places]}, SOURCES).sort("entry"),
        pl.concat([notices, joined.notices]).sort("entry", "message"),
    )


def _with_reports(claims: Claims, reported: Claims, pairs: pl.DataFrame) -> tuple[pl.DataFrame, np.ndarray]:
    """Every transfer; and for each row and then each report, the place of its transfer among them."""
    reports = reported.standing()
    blanks = [name for end in ENDS for name in end]
    described = (
        reports.drop("inferred").join(pairs, on="n").select(*blanks, "report", "inferred", n="n_right")
    )
    transfers = claims.standing().join(described, on="n", how="left", maintain_order="left")
    transfers = transfers.with_columns(
        *(pl.coalesce(name, right(name)) for name in blanks),
        pl.col("inferred") | right("inferred").fill_null(False),
    )
    count = claims.frame.height
    alone = reports.join(pairs, on="n", how="anti", maintain_order="left").with_columns(pl.col("n") + count)
    transfers = pl.concat([transfers.select(alone.columns), alone])
    place = np.empty(count + reported.frame.height, np.int64)
    place[transfers["n"].to_numpy()] = np.arange(transfers.height)
    place[pairs["n"].to_numpy() + count] = place[pairs["n_right"].to_numpy()]
    return transfers, place[np.concatenate([claims.roots(), reported.roots() + count])]
