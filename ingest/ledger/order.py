"""The order in which transfers happened: as each statement has it, and else paid in before passed on."""

import numpy as np
import polars as pl

SECOND = 1_000_000


def in_order(transfers: pl.DataFrame, history: pl.DataFrame) -> pl.DataFrame:
    """Claims with `at` settled and `sequence` added, in that order.

    history: the `owner` and the `place` among these transfers of each statement row, in order.
    """
    at = _forward(transfers, history)
    transfers = transfers.with_columns(at=pl.Series(at).cast(pl.Datetime("us")), place=pl.int_range(pl.len()))
    place, owner = history["place"].to_numpy(), history["owner"].to_physical().to_numpy()
    tied = (owner[1:] == owner[:-1]) & (at[place[1:]] == at[place[:-1]])
    stated = np.stack([place[:-1][tied], place[1:][tied]])
    # Where money goes round in one minute, what is only likely gives way to what statements say.
    ranks = [
        _ranks(links, transfers.height) for links in (np.hstack([stated, _passed_on(transfers)]), stated)
    ]
    ordered = transfers[np.lexsort([*reversed(ranks), at])].drop("place")
    place_now = pl.int_range(pl.len())
    begins = pl.when(pl.col("at").ne_missing(pl.col("at").shift())).then(place_now).forward_fill()
    return ordered.with_columns(sequence=place_now - begins)


def _forward(transfers: pl.DataFrame, history: pl.DataFrame) -> np.ndarray:
    """Another bank's clock, or a finer time, can put a row before the one above it. It is moved to that."""
    at = transfers["at"].to_physical().to_numpy().copy()
    place, owner = history["place"].to_numpy(), history["owner"].to_physical().to_numpy()
    same_owner = owner[1:] == owner[:-1]
    ends = pl.col("t").add(pl.col("precision")).mul(SECOND).alias("ends")
    numbered = transfers.select("from_account", "to_account", "paid", "precision", ends).with_row_index(
        "place"
    )
    rough = numbered.filter(~pl.col("paid"), pl.col("precision") > pl.col("precision").min())
    rough = rough.drop_nulls("from_account").sort("ends")
    funds = numbered.join(rough, left_on="to_account", right_on="from_account", how="semi")
    while True:
        before = at.copy()
        late = np.isin(owner, owner[1:][same_owner & (np.diff(at[place]) < 0)])
        rows = pl.DataFrame({"owner": owner[late], "at": at[place[late]]})
        np.maximum.at(
            at, place[late], rows.select(pl.col("at").cum_max().over("owner")).to_series().to_numpy()
        )
        if rough.height:
            # A payment known only to the minute or the day comes after the deposits of that minute or day.
            arrived = funds.select(from_account="to_account", at=pl.Series(at[funds["place"]])).sort("at")
            funded = rough.join_asof(
                arrived,
                left_on="ends",
                right_on="at",
                by="from_account",
                allow_exact_matches=False,
                check_sortedness=False,
            ).drop_nulls("at")
            np.maximum.at(at, funded["place"].to_numpy(), funded["at"].to_numpy())
        if np.array_equal(at, before):
            return at


def _passed_on(transfers: pl.DataFrame) -> np.ndarray:
    """Links from deposits to payments at the same time, through one extra node for each account and time."""
    tied = transfers.select("place", "at", "from_account", "to_account", "paid", "received")
    tied = tied.filter(pl.col("at").is_duplicated())
    links, nodes = [], transfers.height
    for deposit, payment in ((pl.lit(True), ~pl.col("paid")), (~pl.col("received"), pl.col("paid"))):
        deposits = tied.filter(deposit).select("place", "at", account="to_account")
        payments = tied.filter(payment).select("place", "at", account="from_account")
        key = ["account", "at"]
        hubs = deposits.select(key).unique().join(payments, on=key, how="semi").sort(key)
        hubs = hubs.with_columns(hub=pl.int_range(pl.len()) + nodes)
        nodes += hubs.height
        links.append(deposits.join(hubs, on=key).select("place", "hub").to_numpy().T)
        links.append(payments.join(hubs, on=key).select("hub", "place").to_numpy().T)
    return np.hstack(links)


def _ranks(links: np.ndarray, count: int) -> np.ndarray:
    """Rising along every link, and equal round a cycle."""
    if not links.size:
        return np.arange(count)
    from scipy.sparse import csgraph, csr_array

    # Strong components are numbered as a depth-first search leaves them, so after all that they point to.
    size = max(count, links.max() + 1)
    backwards = csr_array((np.ones(links.shape[1], bool), (links[1], links[0])), (size, size))
    return csgraph.connected_components(backwards, connection="strong")[1][:count]
