"""Transfers as each account saw them: a deposit at one end, a payment at the other."""

from collections.abc import Iterator

import polars as pl

from records.money import Channel

MINUTE, HOUR, DAY = 60, 3_600, 86_400
ACQUAINTED = 14 * DAY  # dealings spread over this long, or begun this long ago, make a counterparty known
HISTORY = 35 * DAY  # of statement before anyone can be called new: monthly payers have all been seen by then
MARGIN = 3 * DAY  # a table of transfers dates an account by its payments, which follow its deposits
BATCH = 150_000  # entries at a time, to bound memory

NEW, UNSURE, KNOWN = 1.0, 0.5, 0.0


def entries(transfers: pl.DataFrame, accounts: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Batches of whole accounts, each in order of time. `row` and `owner` index the two frames given.

    Only an account's own statement shows all that it did, so an account known from others' has no entries.
    """
    owners = accounts.with_row_index("owner").filter(pl.col("since").is_not_null())
    since, until = (accounts[name].dt.epoch("s") for name in ("since", "until"))
    moved = transfers.select(
        "sequence",
        "amount",
        row=pl.int_range(pl.len(), dtype=pl.UInt32),
        at=pl.col("at").dt.epoch("s"),
        timed=pl.col("precision").fill_null(1) < DAY,
        cash=pl.col("channel").is_in([Channel.CASH, Channel.VOUCHER]).fill_null(False),
        reported=pl.col("report").is_not_null(),
        routine=pl.col("channel").is_in([Channel.CARD, Channel.BANK]).fill_null(False),
        **{
            f"{end}_owner": pl.col(f"{end}_account").replace_strict(
                owners["account"], owners["owner"], default=None, return_dtype=pl.UInt32
            )
            for end in ("from", "to")
        },
        **{f"{end}_party": _hash(pl.coalesce(f"{end}_account", f"{end}_name")) for end in ("from", "to")},
        **{f"{end}_name": _hash(pl.col(f"{end}_name")) for end in ("from", "to")},
    ).filter(~pl.col("from_owner").eq(pl.col("to_owner")).fill_null(False))
    holders = accounts.select(_hash(pl.col("holder"))).to_series()
    victims = accounts["victim"].fill_null(False)
    batches = 2 * moved.height // BATCH + 1
    for batch in range(batches):
        seen = pl.concat(
            moved.lazy()
            .filter(pl.col(f"{own}_owner") % batches == batch)
            .select(
                *("row", "sequence", "at", "timed", "amount", "cash", "routine", "reported"),
                owner=f"{own}_owner",
                party=f"{other}_party",
                name=f"{other}_name",
                deposit=pl.lit(own == "to"),
            )
            for own, other in (("from", "to"), ("to", "from"))
        ).collect()
        owner = seen["owner"]
        seen = seen.with_columns(
            since=since[owner], until=until[owner], holder=holders[owner], victim=victims[owner]
        )
        seen = seen.filter(pl.col("at").is_between(pl.col("since") - MARGIN, pl.col("until") + MARGIN))
        if seen.height:
            yield _with_novelty(seen.sort("owner", "at", "sequence"))


def _hash(text: pl.Expr) -> pl.Expr:
    return pl.when(text != "").then(text.hash())


def _with_novelty(seen: pl.DataFrame) -> pl.DataFrame:
    """`novelty` is NEW, KNOWN, or UNSURE for cash, a nameless party, or one met early in the statement.

    One counterparty may have an account in some rows and only a name in others, so either makes them
    known. Namesakes count as one here, which can only make a transfer look more familiar.
    """
    at = pl.col("at")
    keys = ("party", "name") if seen["name"].count() else ("party",)

    def by_each_key(time: pl.Expr) -> list[pl.Expr]:
        return [pl.when(pl.col(key).is_not_null()).then(time.over("owner", key)) for key in keys]

    first, last = pl.min_horizontal(by_each_key(at.min())), pl.max_horizontal(by_each_key(at.max()))
    early = first - pl.col("since") < HISTORY
    return seen.with_columns(
        novelty=pl.when("routine")
        .then(KNOWN)
        .when(pl.col("cash") | pl.col("party").is_null())
        .then(UNSURE)
        .when((at - first >= ACQUAINTED) | (pl.col("name") == pl.col("holder")))
        .then(KNOWN)
        .when(early & (last - first >= ACQUAINTED))
        .then(KNOWN)
        .when(early)
        .then(UNSURE)
        .otherwise(NEW),
    ).drop("sequence", "name", "holder")
