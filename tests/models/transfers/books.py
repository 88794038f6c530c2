"""One invented account's statement, written a row at a time."""

from datetime import datetime, timedelta

import polars as pl

from records.money import ACCOUNTS, TRANSFERS

OWN = "004:000000000001"
NOON = datetime(2026, 3, 10, 12)
DAY = 24 * 60


def row(minutes, won, other, **more):
    """`minutes` after NOON. Won above zero come in."""
    own, far = ("to", "from") if won > 0 else ("from", "to")
    at = NOON + timedelta(minutes=minutes)
    told = {"at": at, "precision": 1, "amount": abs(won), "channel": "transfer"}
    return told | {f"{own}_account": OWN, f"{far}_name": other} | more


def book(*rows, days_before=90, **account):
    transfers = pl.DataFrame(rows, TRANSFERS).with_columns(
        transfer=pl.int_range(pl.len()), sequence=pl.int_range(pl.len())
    )
    covered = {"since": NOON - timedelta(days=days_before), "until": NOON + timedelta(days=40)}
    accounts = [{"account": OWN, "holder": "홍길동", "victim": False} | covered | account]
    return transfers, pl.DataFrame(accounts, ACCOUNTS)
