"""The whole ledger in memory, for pages that must answer at once. A view never changes.

Text is slow to compare a million times, so each end of a transfer is also a place in `accounts`.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from sqlite3 import Connection
from typing import Any
from unicodedata import normalize

import numpy as np
import polars as pl
from numpy.typing import NDArray

from casefile import ledger, readings, transfer_tables, transfer_verdicts
from records.frames import Status

Places = NDArray[np.integer[Any]]  # of rows in `transfers`
NO_ACCOUNT = -1
LEAST_DIGITS = 3  # of a search
_ENDS = (("from_account", "from_name", "to_account"), ("to_account", "to_name", "from_account"))


class LedgerView:
    def __init__(self, db: Connection) -> None:
        stored = ledger.load(db)
        self.revision = ledger.revision(db)
        self.reports = transfer_tables.reports(db)
        self.transfers = stored.transfers.hstack(stored.scores.drop("transfer")).rechunk()  # by id
        sources = ledger.sources(db)
        self.sources = sources.join(readings.positions(db, more=["memo"]), on="entry", maintain_order="left")
        self.sources = self.sources.rechunk()
        self._places = {account: place for place, account in enumerate(stored.accounts["account"])}
        self.payers, self.payees = (
            self.transfers[end]
            .cast(pl.Enum(stored.accounts["account"]))
            .to_physical()
            .cast(pl.Int32)
            .fill_null(NO_ACCOUNT)
            .to_numpy()
            for end in ("from_account", "to_account")
        )
        signs = self.transfers["signs"].filter(self.transfers["flagged"])
        about = signs.str.json_path_match("$.account").alias("account").value_counts()
        self.accounts = stored.accounts.with_columns(
            bank=pl.col("account").str.extract(r"^(\d+):"),
            digits=pl.col("account").str.extract(r"^(?:\d+:)?([\d*]+)"),
            transfers=self._per_account(np.ones(self.transfers.height, bool)),
            flagged=self._per_account(self.transfers["flagged"].to_numpy()),
            # A flag says nothing against the end that its reason is not about, who may be the victim.
            stood_out=pl.col("account").replace_strict(
                about["account"], about["count"], default=0, return_dtype=pl.Int64
            ),
        )
        self._fuller: dict[str, str | None] = {}
        self._having = {status: (self.transfers["status"] == status).to_numpy() for status in Status}
        self._orders: dict[str, Places] = {}

    def account(self, account: str) -> dict[str, Any] | None:
        return self.accounts.row(self._places[account], named=True) if account in self._places else None

    def having(self, status: Status) -> NDArray[np.bool_]:
        return self._having[status]

    def touching(self, accounts: Iterable[str]) -> NDArray[np.bool_]:
        """For each transfer, whether one of these is at either end."""
        wanted = np.zeros(self.accounts.height + 1, bool)  # the last stands for NO_ACCOUNT
        wanted[[self._places[account] for account in accounts if account in self._places]] = True
        return wanted[self.payers] | wanted[self.payees]

    def of_accounts(self, accounts: Iterable[str]) -> pl.DataFrame:
        """TRANSFERS and TRANSFER_SCORES, in the order that they happened."""
        return self.transfers[np.flatnonzero(self.touching(accounts))].sort("at", "sequence")

    def by_id(self, transfers: Iterable[int]) -> pl.DataFrame:
        """The same, for those that exist. The id of one that was merged away finds what it became."""
        wanted = pl.Series([transfer for transfer in transfers if 0 <= transfer < 2**63], dtype=pl.Int64)
        ids = self.sources.select("entry", "transfer").filter(pl.col("entry").is_in(wanted.implode()))
        return self.transfers[self.places(ids["transfer"].unique())].sort("at", "sequence")

    def places(self, transfers: pl.Series) -> Places:
        """Of transfers that exist."""
        return self.transfers["transfer"].to_numpy().searchsorted(transfers.to_numpy())

    def order(self, column: str) -> Places:
        """From the lowest value, and then the earliest. Those with no value come first."""
        if column not in self._orders:
            keys = list(dict.fromkeys([column, "at", "sequence"]))
            self._orders[column] = self.transfers.select(pl.arg_sort_by(keys)).to_series().to_numpy()
        return self._orders[column]

    def entries_of(self, transfers: pl.Series) -> pl.DataFrame:
        ids, wanted = self.sources["transfer"].to_numpy(), transfers.unique().sort().to_numpy()
        starts = ids.searchsorted(wanted)
        counts = ids.searchsorted(wanted, "right") - starts
        return self.sources[np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())]

    def sources_of(self, db: Connection, transfers: pl.Series) -> pl.DataFrame:
        """As `ledger.sources_of`, with each row's `memo`."""
        return ledger.best_first(readings.with_files(db, self.entries_of(transfers)).drop("entry"))

    def described(self, db: Connection, transfers: pl.DataFrame, account: str | None = None) -> pl.DataFrame:
        """Some of `transfers`, in their order, as `export transfers` has them, with `signs` and `memo`.

        The first source of each is this account's own statement, if that has it.
        """
        ids = transfers["transfer"]
        sources, decisions = self.sources_of(db, ids), transfer_verdicts.standing(db, self.entries_of(ids))
        if account:
            received = pl.col("transfer").is_in(transfers.filter(to_account=account)["transfer"].implode())
            sources = sources.sort(~(received & pl.col("side").eq_missing("to")), maintain_order=True)
        table = transfer_tables.described(transfers, sources, decisions)
        return table.select(*transfer_tables.TRANSFER, "signs", "memo")

    def find_accounts(self, text: str) -> pl.DataFrame:
        """`accounts` with these digits in their number, or this in their holder's name; exact ones first."""
        number = re.fullmatch(r"(?:(\d{3}):)?([\d*.\-‐-—]+)", text := _squeezed(text))
        digits = re.sub(r"[^\d*]", "", number[2]) if number else ""
        if not text or (number and len(digits) < LEAST_DIGITS):
            return self.accounts.clear()
        column, wanted = (self.accounts["digits"], digits) if number else (self._holders, text)
        found = self.accounts.with_columns(inexact=column != wanted).filter(
            column.str.contains(wanted, literal=True)
        )
        if number and number[1]:
            found = found.filter(pl.col("bank").fill_null(number[1]) == number[1])
        return found.sort("inexact", -pl.col("flagged"), "account").drop("inexact")

    def find_parties(self, text: str) -> pl.DataFrame:
        """Names with no account that contain this: name, account, transfers, flagged, amount, last_at.

        A name belongs to the statement of `account`, and is never merged with a namesake in another.
        """
        text = _squeezed(text)
        found = self._parties.filter(pl.col("key").str.contains(text, literal=True) & bool(text))
        return found.sort(pl.col("key") != text, maintain_order=True).drop("key")

    def fullest(self, accounts: Iterable[str]) -> dict[str, str]:
        """For those that the ledger lacks, the one account that is the same number written more fully."""
        lacking = {account for account in accounts if account not in self._places}
        for account in lacking - self._fuller.keys():
            self._fuller[account] = _fuller(account, self.accounts)
        return {account: fuller for account in lacking if (fuller := self._fuller[account])}

    @cached_property
    def _holders(self) -> pl.Series:
        return self.accounts.select(_key("holder")).to_series()

    @cached_property
    def _parties(self) -> pl.DataFrame:
        ends = pl.concat(
            self.transfers.lazy()
            .filter(pl.col(account).is_null() & pl.col(name).is_not_null())
            .select("at", "amount", "flagged", name=name, account=other)
            for account, name, other in _ENDS
        )
        figures = pl.len().alias("transfers"), pl.sum("flagged", "amount"), pl.max("at").alias("last_at")
        parties = ends.group_by("name", "account").agg(figures).with_columns(key=_key("name"))
        return parties.sort("flagged", "amount", "name", descending=[True, True, False]).collect()

    def _per_account(self, counted: NDArray[np.bool_]) -> NDArray[np.int64]:
        ends = np.concatenate([self.payers[counted], self.payees[counted & (self.payers != self.payees)]])
        return np.bincount(ends + 1, minlength=len(self._places) + 1)[1:]


def _fuller(account: str, accounts: pl.DataFrame) -> str | None:
    if not (parts := re.fullmatch(r"(?:(\d+):)?([\d*]{1,20})(?: \((.+)\))?", account)):
        return None
    (bank, digits, holder), whole = parts.groups(), pl.col("digits")
    if "*" in digits:
        fits = whole.str.contains(f"^{digits.replace('*', '[0-9]')}$")
    else:
        fits = whole.str.ends_with(digits) & (whole.str.strip_chars_start("0") == digits.lstrip("0"))
    same = accounts.filter(
        fits, **{name: value for name, value in (("bank", bank), ("holder", holder)) if value}
    )
    return same["account"][0] if same.height == 1 else None


def _squeezed(text: str) -> str:
    return "".join(normalize("NFKC", text).lower().split())


def _key(column: str) -> pl.Expr:
    return pl.col(column).str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s", "")
