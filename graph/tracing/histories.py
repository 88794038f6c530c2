"""Each account's transfers in order, with its balance after each, read from the graph as they are needed."""

from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from graph.store import GraphStore

# `victim` is the payer's.
PAYMENTS = pl.Schema(
    {
        "transfer": pl.Int64(),
        "at": pl.Datetime("us"),
        "sequence": pl.Int64(),
        "precision": pl.Int64(),
        "amount": pl.Int64(),
        "channel": pl.String(),
        "inferred": pl.Boolean(),
        "report": pl.String(),
        "from_account": pl.String(),
        "from_name": pl.String(),
        "victim": pl.Boolean(),
        "to_account": pl.String(),
        "to_name": pl.String(),
    }
)
# A payment as one of its ends saw it. `stated` is the balance after it in that account's statement.
_SEEN = pl.Schema({"account": pl.String(), **PAYMENTS, "stated": pl.Int64()})
_PAGE = 32


class Move(NamedTuple):
    """A transfer. These sort in the order that they happened."""

    at: int  # microseconds
    sequence: int
    transfer: int
    precision: int
    amount: int
    channel: str
    inferred: bool
    report: str | None
    from_account: str | None
    from_name: str | None
    victim: bool | None
    to_account: str | None
    to_name: str | None
    # The rest is of the account in whose history this stands.
    balance: int = 0  # after it: as stated, or else the least that the known transfers allow
    stated: bool = False
    last_stated: int | None = None  # the id of the last transfer before it that has a stated balance
    ceiling: int | None = None  # the balance before it, if that is lower than the rows above lead to


def moves(frame: pl.DataFrame) -> list[Move]:
    columns = [frame[name].to_physical().to_list() for name in Move._fields if name in frame]
    return [Move(*row) for row in zip(*columns, strict=True)]


class History:
    """One account's stretch of a frame. A row becomes a Python object only when the money comes near it."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.frame = frame
        self._places = {transfer: place for place, transfer in enumerate(frame["transfer"].to_list())}
        self._pages: dict[int, list[Move]] = {}

    def place(self, transfer: int) -> int:
        return self._places[transfer]

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, place: int) -> Move:
        page, row = divmod(place, _PAGE)
        if page not in self._pages:
            self._pages[page] = list(map(Move._make, self.frame.slice(page * _PAGE, _PAGE).rows()))
        return self._pages[page][row]


class Histories:
    def __init__(self, store: GraphStore) -> None:
        self._store = store
        self._stretches: dict[str, tuple[pl.DataFrame, int, int]] = {}
        self._opened: dict[str, History] = {}
        self.frames = [_with_balances(_SEEN.to_frame())]

    def load(self, accounts: Collection[str]) -> pl.DataFrame:
        seen = self._store.fetch("tracing/histories", {"accounts": sorted(accounts)}, _SEEN)
        frame = _with_balances(seen)
        self.frames.append(frame)
        rows, start = frame.select(Move._fields).with_columns(pl.col("at").to_physical()), 0
        self._stretches |= dict.fromkeys(accounts, (rows, 0, 0))
        for length, account in frame["account"].rle().struct.unnest().iter_rows():
            self._stretches[account] = rows, start, length
            start += length
        return frame

    def load_all_onward(self) -> None:
        """Every account that those already loaded lead to, whether or not the money does."""
        payees = pl.concat(frame["to_account"] for frame in self.frames)
        while wanted := set(payees.drop_nulls().unique()) - self._stretches.keys():
            payees = self.load(wanted)["to_account"]

    def get(self, account: str) -> History | None:
        if account not in self._opened and account in self._stretches:
            rows, start, length = self._stretches[account]
            self._opened[account] = History(rows.slice(start, length))
        return self._opened.get(account)


def _with_balances(seen: pl.DataFrame) -> pl.DataFrame:
    stated, change, balance = pl.col("stated"), pl.col("change"), pl.col("balance")
    opens = pl.col("account").ne_missing(pl.col("account").shift())
    # A run begins with an account's first row or a stated balance, and goes on through rows with none.
    running = stated.fill_null(change).cum_sum().over("run")
    shortfall = (pl.col("running") - stated.first().fill_null(0).clip(upper_bound=0)).cum_min().over("run")
    expected = pl.when(~opens).then(balance.shift())
    return (
        seen.lazy()
        .filter(pl.col("transfer").is_not_null(), pl.col("from_account").ne_missing(pl.col("to_account")))
        .sort("account", "at", "sequence", "transfer")
        .with_columns(
            change=pl.when(pl.col("account") == pl.col("to_account"))
            .then("amount")
            .otherwise(-pl.col("amount")),
            run=(opens | stated.is_not_null()).cum_sum(),
        )
        .with_columns(running=running)
        .with_columns(balance=pl.col("running") - shortfall.clip(upper_bound=0))
        .with_columns(
            ceiling=pl.when(stated - change < expected).then((stated - change).clip(0)),
            last_stated=pl.when(stated.is_not_null()).then("transfer").shift().forward_fill().over("account"),
            stated=stated.is_not_null(),
        )
        .drop("change", "run", "running")
        .collect()
    )
