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
# `inferred` says that its two sides were paired by time and amount. A balance is that end's after it.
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
TRANSFER_SCORES = pl.Schema(
    {
        "transfer": pl.Int64(),
        "score": pl.Float64(),
        "flagged": pl.Boolean(),
        "status": pl.String(),
        "reason": pl.String(),
    }
)


@dataclass(frozen=True)
class Ledger:
    """Transfers, and every account at their ends."""

    accounts: pl.DataFrame  # ACCOUNTS
    transfers: pl.DataFrame  # TRANSFERS
    scores: pl.DataFrame  # TRANSFER_SCORES, a row for each transfer
