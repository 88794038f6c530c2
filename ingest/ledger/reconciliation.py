"""The steps from rows to transfers. Each starts from all the rows, so the order of arrival cannot matter."""

import hashlib
from collections.abc import Iterable

import numpy as np
import polars as pl

from ingest.ledger.accounts import accounts, holders
from ingest.ledger.candidates import CLOCKS
from ingest.ledger.claims import Claims, right
from ingest.ledger.downloads import histories
from ingest.ledger.gaps import gaps
from ingest.ledger.names import plain
from ingest.ledger.order import in_order
from ingest.ledger.repeats import repeats
from ingest.ledger.reports import join_reports
from ingest.ledger.sides import join_inferred, join_named
from ingest.ledger.spellings import ENDS, respell
from ingest.readers import SourceFile
from records.frames import conform
from records.money import LEDGER_ROWS, REPORTS, SOURCES, TRANSFERS, Reconciled

_ACCOUNTS = [account for account, _ in ENDS]


def reconcile_files(files: Iterable[SourceFile]) -> Reconciled:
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
    told = _told(rows, REPORTS.to_frame().with_columns(file=0) if reports is None else reports)
    named = holders(told)
    for account, name in ENDS:
        holder = told.select(account=account).join(named, on="account", how="left", maintain_order="left")
        told = told.with_columns(pl.col(name).fill_null(holder["holder"]))
    claims = Claims(told.filter(~pl.col("reported")).drop("reported", "report"))
    reported = Claims(told.filter("reported"))
    entries = pl.concat([claims.frame["entry"], reported.frame["entry"]])
    del told

    history, notices = _merge_downloads(claims)
    periods = history.group_by(account="owner").agg(opens=pl.col("t").min(), closes=pl.col("t").max())
    parties = {f"party_{name}": pl.when(pl.col(account).is_null()).then(name) for account, name in ENDS}
    tables = claims.standing(pl.col("tabled")).with_columns(**parties)
    claims.merge(repeats(tables, [*_ACCOUNTS, *parties, "amount"], CLOCKS))
    del tables
    join_named(claims, periods)
    join_inferred(claims)
    victims = reported.frame.with_columns(victim=plain(pl.col("from_name")))
    reported.merge(repeats(victims, ["report", "victim", "amount", "channel"], 0))

    joined = join_reports(reported.standing(), claims.standing(), periods)
    transfers, places = _with_reports(claims, reported, joined.pairs)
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


def _told(rows: pl.DataFrame, reports: pl.DataFrame) -> pl.DataFrame:
    """Rows and reports as claims, in an order that does not depend on their arrival."""
    side = pl.col("side")
    own = {"paid": side.eq_missing("from"), "received": side.eq_missing("to")}
    rows = rows.with_columns(
        **own,
        tabled=side.is_null(),
        from_balance=pl.when(own["paid"]).then("balance"),
        to_balance=pl.when(own["received"]).then("balance"),
    )
    reports = reports.with_columns(
        **dict.fromkeys(("paid", "received", "tabled"), False), report=pl.col("case_number").fill_null("")
    )
    parts = []
    for part, first in ((rows, 0), (reports, rows.height)):
        if "entry" not in part:
            part = part.with_columns(entry=pl.int_range(pl.len()) + first)
        if not part["file"].is_sorted():
            part = part.sort("file", maintain_order=True)
        part = part.with_columns(download=pl.struct("file", "sheet").rle_id())
        parts.append(
            part.select(
                pl.selectors.by_name(*TRANSFERS, *own, "tabled", "entry", "download", require_all=False)
            )
        )
    told = respell(pl.concat(parts, how="diagonal"))
    known = pl.concat(told[account].unique() for account in _ACCOUNTS).unique().drop_nulls().sort()
    return told.with_columns(
        pl.col(_ACCOUNTS).cast(pl.Enum(known)),
        t=pl.col("at").dt.epoch("s"),
        turn=pl.int_range(pl.len()),
        inferred=False,
        reported=pl.col("report").is_not_null(),
    ).rechunk()


def _merge_downloads(claims: Claims) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Every account's history, and the notices of its gaps."""

    def own(paid: pl.Expr | str, received: pl.Expr | str) -> pl.Expr:
        return pl.when("paid").then(paid).otherwise(received)

    columns = {
        "owner": own("from_account", "to_account"),
        "other": own("to_account", "from_account").to_physical(),
        "change": own(-pl.col("amount"), "amount"),
        "balance": own("from_balance", "to_balance"),
    }
    rows = claims.standing(~pl.col("tabled")).select("n", "download", "t", "precision", **columns)
    rows = rows.drop_nulls("owner")
    kept, copies = histories(rows.with_columns(pl.col("owner").to_physical()))
    claims.merge(copies)
    turns = np.arange(claims.frame.height) + len(kept)
    turns[kept] = np.arange(len(kept))
    claims.frame = claims.frame.with_columns(turn=pl.Series(turns))
    history = claims.frame.select("n", "entry", "at", "t", **columns)[kept]
    places = rows.with_columns(place=pl.Series(turns[claims.roots()[rows["n"].to_numpy()]]))
    downloads = places.group_by("owner", "download").agg(
        first=pl.col("place").min(), last=pl.col("place").max()
    )
    return history, gaps(history, downloads)


def _with_reports(claims: Claims, reported: Claims, pairs: pl.DataFrame) -> tuple[pl.DataFrame, np.ndarray]:
    """Every transfer; and for each row and then each report, the place of its transfer among them."""
    reports = reported.standing().drop("reported")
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
