"""Each account's transfers in order, with its balance after each, read from the graph as they are needed."""

from collections.abc import Collection
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graph.store import GraphStore
from graph.tracing.balances import UNLIMITED, Balances, Numbers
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
_STRIDE = 4096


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
    last_stated: int = -1  # the place of the last row before it that has a stated balance, or -1
    ceiling: int | None = None  # the balance before it, if that is lower than the rows above lead to
    paid_out: int = 0  # the sum of its payments so far


_FIELDS = [name for name in Move._fields if name in PAYMENTS]


def moves(payments: pl.DataFrame) -> list[Move]:
    columns = [payments[name].to_physical().to_list() for name in _FIELDS]
    return [Move(*row) for row in zip(*columns, strict=True)]


class _Side:
    """The payments, or the deposits, of several accounts."""

    def __init__(self, frame: pl.DataFrame, end: str, accounts: list[str]) -> None:
        self.frame = frame.select(pl.col(name).to_physical() for name in _FIELDS if name in frame)
        self.numbers: dict[str, NDArray[Any]] = {
            name: frame[name].to_physical().fill_null(0).to_numpy()
            for name in ("transfer", "at", "sequence", "amount", "stated")
        }
        self.numbers["known"] = frame["stated"].is_not_null().to_numpy()
        owners = frame[end].cast(pl.Enum(accounts)).to_physical().to_numpy()
        self._order = np.argsort(owners, kind="stable")
        bounds = np.searchsorted(owners[self._order], np.arange(len(accounts) + 1)).tolist()
        self._stretches = dict(zip(accounts, pairwise(bounds), strict=True))

    def rows(self, account: str) -> Numbers:
        return self._order[slice(*self._stretches[account])]


class History:
    """One account's transfers in order. A row becomes a Python object only when the money comes to it."""

    def __init__(self, account: str, paid: _Side, received: _Side, rule: Rule) -> None:
        out, into = paid.rows(account), received.rows(account)
        both = {
            name: np.concatenate([column[out], received.numbers[name][into]])
            for name, column in paid.numbers.items()
        }
        both["amount"][: len(out)] *= -1
        by_id = np.argsort(both["transfer"])
        # A transfer to itself is on both sides, and moves nothing.
        if len(twice := np.flatnonzero(np.diff(both["transfer"][by_id]) == 0)):
            by_id = np.delete(by_id, np.concatenate([twice, twice + 1]))
        self._ids = both["transfer"][by_id]
        in_time = np.lexsort((both["sequence"][by_id], both["at"][by_id]))
        self._places = np.empty_like(in_time)  # in step with `_ids`
        self._places[in_time] = np.arange(len(in_time))
        order = by_id[in_time]
        self._paid, self._received = paid.frame, received.frame
        self._pays, self._rows = order < len(out), np.concatenate([out, into])[order]
        self._balances = Balances(both["amount"][order], both["stated"][order], both["known"][order], rule)
        self._moves: dict[int, Move] = {}

    def place(self, transfer: int) -> int:
        found = self._ids.searchsorted(transfer)
        if found == len(self._ids) or self._ids.item(found) != transfer:
            raise KeyError(transfer)
        return self._places.item(found)

    def next_risk(self, after: int, traced: int) -> Move | None:
        """The next row that could take any of this much traced money, or a nearer one to look again from."""
        start = self.place(after) + 1
        end = start - start % _STRIDE + _STRIDE
        risky = self._balances.safe[start:end] < traced
        if len(risky) and risky[first := int(risky.argmax())]:
            return self[start + first]
        return self[end] if end < len(self) else None

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, place: int) -> Move:
        if place not in self._moves:
            if self._pays[place]:
                fields = self._paid.row(self._rows.item(place))
            else:
                *numbers, payee = self._received.row(self._rows.item(place))
                fields = (*numbers, None, None, None, None, None, None, payee, None)
            balances = self._balances
            ceiling = balances.ceiling.item(place)
            self._moves[place] = Move._make(
                (
                    *fields,
                    balances.after.item(place),
                    balances.known.item(place),
                    balances.kept.item(place),
                    balances.last_stated.item(place - 1) if place else -1,
                    None if ceiling == UNLIMITED else ceiling,
                    balances.paid_out.item(place),
                )
            )
        return self._moves[place]


class Histories:
    def __init__(self, store: GraphStore, rule: Rule) -> None:
        self._store, self._rule = store, rule
        self._sides: dict[str, tuple[_Side, _Side]] = {}
        self._opened: dict[str, History] = {}
        self.payments = [PAYMENTS.to_frame()]

    def load(self, accounts: Collection[str]) -> None:
        listed = sorted(accounts)
        paid, received = (
            self._store.fetch(f"tracing/{name}", {"accounts": listed}, schema).drop_nulls("transfer")
            for name, schema in (("payments", _PAID), ("deposits", _RECEIVED))
        )
        self.payments.append(paid.drop("stated"))
        sides = _Side(paid, "from_account", listed), _Side(received, "to_account", listed)
        self._sides |= dict.fromkeys(listed, sides)

    def load_all_onward(self) -> None:
        """Every account that those already loaded lead to, whether or not the money does."""
        payees = pl.concat(frame["to_account"] for frame in self.payments)
        while wanted := set(payees.drop_nulls().unique()) - self._sides.keys():
            self.load(wanted)
            payees = self.payments[-1]["to_account"]

    def get(self, account: str) -> History | None:
        if account not in self._opened and account in self._sides:
            self._opened[account] = History(account, *self._sides[account], self._rule)
        return self._opened.get(account)
