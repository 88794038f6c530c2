"""The declared shape of the frames about money.

An account is `bank code:digits`, or `digits` when its bank is unknown. Where a statement masks its own
number, each hidden digit is `*`. An end with no account is a party, known at most by its name.
Amounts are whole won, above zero. Times are Korean time, with no zone.
"""

from dataclasses import dataclass
from enum import StrEnum

import polars as pl


class Channel(StrEnum):
    TRANSFER = "transfer"
    CASH = "cash"
    VOUCHER = "voucher"
    CARD = "card"  # a purchase
    BANK = "bank"  # the bank's own interest and fees


_PAYMENT = {
    "at": pl.Datetime("us"),
    "precision": pl.Int32(),  # of `at`, in seconds: 1, 60 or 86,400
    "amount": pl.Int64(),
    "channel": pl.String(),
    "from_account": pl.String(),
    "from_name": pl.String(),
    "to_account": pl.String(),
    "to_name": pl.String(),
}

# A row of a statement or of a table of transfers, oldest first. `row` is as a spreadsheet numbers it, on
# `sheet` if the file has sheets. `side` is the end whose statement this is, "from" or "to", and `balance`
# is that account's after the row. Both are null in a table of transfers.
LEDGER_ROWS = pl.Schema(
    {
        "sheet": pl.String(),
        "row": pl.Int32(),
        **_PAYMENT,
        "side": pl.String(),
        "balance": pl.Int64(),
        "memo": pl.String(),
    }
)

# A victim's report of one payment. `from_name` is the victim, and `caller` the number that rang them.
REPORTS = pl.Schema(
    {
        "sheet": pl.String(),
        "row": pl.Int32(),
        **_PAYMENT,
        "case_number": pl.String(),
        "method": pl.String(),
        "pretext": pl.String(),
        "caller": pl.String(),
    }
)

# One movement of money, however many rows tell of it. Transfers happened in the order of (at, sequence).
# `inferred` says that only time and amount join its two ends. A balance is that end's after it.
# `report` is the case number of the victim's report that describes it, or "" for a report with none.
TRANSFERS = pl.Schema(
    {
        "transfer": pl.Int64(),
        "sequence": pl.Int64(),
        **_PAYMENT,
        "inferred": pl.Boolean(),
        "from_balance": pl.Int64(),
        "to_balance": pl.Int64(),
        "report": pl.String(),
    }
)

# `since` and `until` are the first and last times in the account's own statements, or in a table of
# transfers that has it paying; null when all that is known of it comes from others. `victim` says that
# it paid a reported transfer.
ACCOUNTS = pl.Schema(
    {
        "account": pl.String(),
        "holder": pl.String(),
        "since": pl.Datetime("us"),
        "until": pl.Datetime("us"),
        "victim": pl.Boolean(),
    }
)

# `status` is flagged, not flagged or not scored. `reason` says what was unusual, or why there is no score.
# `signs` is JSON: the parts of a flag's reason, as data.
TRANSFER_SCORES = pl.Schema(
    {
        "transfer": pl.Int64(),
        "score": pl.Float64(),
        "flagged": pl.Boolean(),
        "status": pl.String(),
        "reason": pl.String(),
        "signs": pl.String(),
    }
)

# Which transfer each row or report tells of. An `entry` numbers one row or report, in the order of arrival.
# A transfer's id is its earliest entry, so no later file changes it.
SOURCES = pl.Schema({"entry": pl.Int64(), "transfer": pl.Int64()})

# What only shows when files are read together, each said of one entry.
NOTICES = pl.Schema({"entry": pl.Int64(), "message": pl.String()})


@dataclass(frozen=True)
class Ledger:
    """Transfers, and every account at their ends."""

    accounts: pl.DataFrame  # ACCOUNTS
    transfers: pl.DataFrame  # TRANSFERS
    scores: pl.DataFrame  # TRANSFER_SCORES, a row for each transfer


@dataclass(frozen=True)
class Reconciled:
    """What rows and reports amount to, before any model has seen it."""

    accounts: pl.DataFrame  # ACCOUNTS
    transfers: pl.DataFrame  # TRANSFERS, in the order that they happened
    sources: pl.DataFrame  # SOURCES
    notices: pl.DataFrame  # NOTICES


def changed(new: pl.DataFrame, old: pl.DataFrame, key: str) -> pl.DataFrame:
    """The rows of `new` that `old` lacks, or has with another value in any of their columns."""
    if old.is_empty():
        return new
    numbered = old.select(key).with_row_index("place")
    place = new.select(key).join(numbered, on=key, how="left", maintain_order="left")["place"]
    differs = place.is_null()
    for column in new:  # one at a time, so that no second copy of a large frame is made
        differs |= column.ne_missing(old[column.name].gather(place))
    return new.filter(differs)
