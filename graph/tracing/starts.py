"""What the user named, as the transfers that a trace starts from."""

import re
from collections.abc import Iterable
from unicodedata import normalize

import polars as pl

from graph.store import GraphStore
from graph.tracing.histories import PAYMENTS
from records.account import bank_name, parse_account
from records.errors import RingtraceError
from records.pseudonyms import is_pseudonym

_NUMBERS = pl.Schema(dict.fromkeys(("account", "bank", "number", "holder"), pl.String()))
_LISTED = 10


def find_account(store: GraphStore, typed: str) -> str:
    """The one account that this can mean. A near match is named in the error, and never taken."""
    typed = _plain(typed)
    bankless, written = typed.startswith(":"), typed.removeprefix(":")
    holder = re.fullmatch(r"(.*\*.*?)( \(.+\))", written)  # two holders' masked numbers can read the same
    try:
        account = written if is_pseudonym(written) else parse_account(holder[1] if holder else written)
        bank, _, digits = account.rpartition(":")
    except ValueError as error:
        raise RingtraceError(f"The account cannot be read: {error}.") from None
    near = store.fetch("tracing/numbers", {"digits": digits.lstrip("0") or "0"}, _NUMBERS).sort("account")
    same = near.filter(pl.col("number") == digits)
    if holder and (named := same.filter(pl.col("account").str.ends_with(holder[2]))).height:
        same = named
    if bank:
        at_bank = same.filter(pl.col("bank") == bank)
        same = at_bank if at_bank.height or same.height > 1 else same.filter(pl.col("bank").is_null())
    elif bankless:
        same = same.filter(pl.col("bank").is_null())
    if same.height == 1:
        return same["account"][0]
    if same.height:
        raise RingtraceError(
            f"{typed} matches {same.height} accounts. Type one of these: {_described(same)}."
        )
    told = store.fetch("tracing/only_named", {"digits": digits}, _NUMBERS)
    if any(not bank or code in (bank, None) for code in told["bank"]):
        raise RingtraceError(
            f"{typed} is named in a call or a report, but no transfer in this workspace touches it. "
            "Import its statement to trace it."
        )
    alike = near.filter(pl.Series([_alike(digits, number) for number in near["number"]], dtype=pl.Boolean))
    hint = f"Did you mean {_described(alike)}?" if alike.height else "`ringtrace export accounts` lists them."
    raise RingtraceError(f"No account in this workspace is {typed}. {hint}")


def reported(store: GraphStore, case_number: str | None) -> pl.DataFrame:
    """The payments of one report, or of all."""
    payments = store.fetch("tracing/reports", {}, PAYMENTS)
    if payments.is_empty():
        raise RingtraceError("This workspace has no victim's report to start from. Name an account to trace.")
    if case_number is None:
        return payments
    case_number = _plain(case_number)
    written = pl.col("report").str.normalize("NFKC").str.strip_chars()
    if (found := payments.filter(written == case_number)).height:
        return found
    cases = payments["report"].unique().sort()
    known = _some(f"'{case}'" for case in cases)
    raise RingtraceError(f"No report has the case number '{case_number}'. This workspace has {known}.")


def _plain(typed: str) -> str:
    return normalize("NFKC", typed).encode(errors="replace").decode().strip()


def _alike(digits: str, number: str) -> bool:
    if digits.lstrip("0") == number.lstrip("0"):
        return True
    return len(digits) == len(number) and all(
        a == b or "*" in (a, b) for a, b in zip(digits, number, strict=True)
    )


def _described(accounts: pl.DataFrame) -> str:
    def describe(account: str, bank: str | None, _: str, holder: str | None) -> str:
        about = ", ".join(filter(None, [bank_name(bank) if bank else "bank unknown", holder]))
        return f"{account if bank else ':' + account} [{about}]"

    return _some(describe(*row) for row in accounts.iter_rows())


def _some(items: Iterable[str]) -> str:
    listed = list(items)
    more = f" and {len(listed) - _LISTED:,} more" if len(listed) > _LISTED else ""
    return ", ".join(listed[:_LISTED]) + more
