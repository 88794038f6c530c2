"""Each account's transfers in order, with its balance after each, read from the graph as they are needed."""

from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from graph.store import GraphStore
from graph.tracing.balances import with_balances
from records.tracing import Rule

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
# A transfer as one of its ends saw it. `stated` is the balance after it in that account's statement.
_PAID = pl.Schema({**PAYMENTS, "stated": pl.Int64()})
_RECEIVED = pl.Schema(
    {
        name: _PAID[name]
        for name in ("transfer", "at", "sequence", "precision", "amount", "to_account", "stated")
    }
)
_PAGE = 16
_STRIDE = 256


class Move(NamedTuple):
    """A transfer. A deposit in a history has no more than its time, amount and payee."""

    at: int  # microseconds
    sequence: int
    transfer: int
    precision: int
    amount: int
    channel: str | None
    inferred: bool | None
    report: str | None
    from_account: str | None
    from_name: str | None
    victim: bool | None
    to_account: str | None
    to_name: str | None
    # The rest is of the account in whose history this stands.
    balance: int = 0  # after it: as stated, or else the least that the known transfers allow
    stated: bool = False
    kept: int = 0  # how much traced money the account can keep through it, if it is a payment
    last_stated: int | None = None  # the id of the last transfer before it that has a stated balance
    ceiling: int | None = None  # the balance before it, if that is lower than the rows above lead to
    paid_out: int = 0  # the sum of its payments so far


def moves(payments: pl.DataFrame) -> list[Move]:
    columns = [payments[name].to_physical().to_list() for name in Move._fields if name in PAYMENTS]
    return [Move(*row) for row in zip(*columns, strict=True)]


class History:
    """One account's stretch of a frame. A row becomes a Python object only when the money comes near it."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame = frame.drop("safe")
        self._safe = frame["safe"].to_list()
        self._places = {transfer: place for place, transfer in enumerate(frame["transfer"].to_list())}
        self._pages: dict[int, list[Move]] = {}

    def place(self, transfer: int) -> int:
        return self._places[transfer]

    def next_risk(self, after: int, traced: int) -> Move | None:
        """The next row that could take any of this much traced money, or a nearer one to look again from."""
        start = self._places[after] + 1
        end = start - start % _STRIDE + _STRIDE
        for place, safe in enumerate(self._safe[start:end], start):
            if safe < traced:
                return self[place]
        return self[end] if end < len(self) else None

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, place: int) -> Move:
        page, row = divmod(place, _PAGE)
        if page not in self._pages:
            self._pages[page] = list(map(Move._make, self._frame.slice(page * _PAGE, _PAGE).rows()))
        return self._pages[page][row]


class Histories:
    def __init__(self, store: GraphStore, rule: Rule) -> None:
        self._store, self._rule = store, rule
        self._stretches: dict[str, tuple[pl.DataFrame, int, int]] = {}
        self._opened: dict[str, History] = {}
        self.payments = [PAYMENTS.to_frame()]

    def load(self, accounts: Collection[str]) -> None:
        listed = sorted(accounts)
        paid = self._store.fetch("tracing/payments", {"accounts": listed}, _PAID).drop_nulls("transfer")
        received = self._store.fetch("tracing/deposits", {"accounts": listed}, _RECEIVED).drop_nulls(
            "transfer"
        )
        self.payments.append(paid.drop("stated"))
        seen = pl.concat(
            [paid.with_columns(account="from_account"), received.with_columns(account="to_account")],
            how="diagonal",
        )
        to_itself = paid.filter(pl.col("from_account") == pl.col("to_account"))["transfer"]
        frame = with_balances(seen.filter(~pl.col("transfer").is_in(to_itself.implode())), self._rule)
        rows, start = frame.select(*Move._fields, "safe").with_columns(pl.col("at").to_physical()), 0
        self._stretches |= dict.fromkeys(accounts, (rows, 0, 0))
        for length, account in frame["account"].rle().struct.unnest().iter_rows():
            self._stretches[account] = rows, start, length
            start += length

    def load_all_onward(self) -> None:
        """Every account that those already loaded lead to, whether or not the money does."""
        payees = pl.concat(frame["to_account"] for frame in self.payments)
        while wanted := set(payees.drop_nulls().unique()) - self._stretches.keys():
            self.load(wanted)
            payees = self.payments[-1]["to_account"]

    def get(self, account: str) -> History | None:
        if account not in self._opened and account in self._stretches:
            rows, start, length = self._stretches[account]
            self._opened[account] = History(rows.slice(start, length))
        return self._opened.get(account)
