"""Invented rows: by hand, and from a random history whose true transfers are known."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import polars as pl

from ingest.ledger import reconcile
from records.money import LEDGER_ROWS, REPORTS

NOON = datetime(2026, 3, 2, 12)
MINUTE, HOUR, DAY = 60, 3600, 86_400
A, B, C, D, E = "004:1110001", "088:2220002", "020:3330003", "081:4440004", "011:5550005"
HOLDERS = {A: "김민준", B: "이서연", C: "박지훈", D: "최수빈", E: "정하은"}


def payment(second, amount, precision=1, **columns):
    at = NOON + timedelta(seconds=second)
    at -= timedelta(seconds=(at.hour * HOUR + at.minute * MINUTE + at.second) % precision)
    return {"at": at, "precision": precision, "amount": amount, "channel": "transfer", **columns}


def row(account, second, change, name=None, other=None, **columns):
    """A row of this account's statement. A negative change is a payment."""
    own, far = ("from", "to") if change < 0 else ("to", "from")
    ends = {
        f"{own}_account": account,
        f"{own}_name": columns.pop("holder", HOLDERS.get(account)),
        f"{far}_account": other,
        f"{far}_name": name,
    }
    return payment(second, abs(change), side=own, **ends, **columns)


def listed(payer, payee, second, amount, **columns):
    return payment(second, amount, from_account=payer, to_account=payee, **columns)


def report(victim, payee, second, amount, case="2026-1", precision=MINUTE, **columns):
    return payment(second, amount, precision, from_name=victim, to_account=payee, case_number=case, **columns)


def frames(files):
    """Files, by name, as the rows and the reports that `reconcile` takes."""
    told = [
        {**one, "file": name, "row": place + 2}
        for name, rows in files.items()
        for place, one in enumerate(rows)
    ]
    told = [{**one, "entry": entry} for entry, one in enumerate(told)]
    return [
        pl.DataFrame(
            [one for one in told if ("case_number" in one) == reports],
            schema={**schema, "file": pl.Int64, "entry": pl.Int64},
        )
        for schema, reports in ((LEDGER_ROWS, False), (REPORTS, True))
    ]


def reconciled(*files):
    return reconcile(*frames(dict(enumerate(files))))


def ends(*files):
    return reconciled(*files).transfers.select("from_account", "to_account").rows()


@dataclass(frozen=True)
class Truth:
    second: int
    payer: str
    payee: str
    amount: int


def history(random, count, amounts, pauses):
    seconds, found = 0, []
    for _ in range(count):
        seconds += random.choice(pauses)
        found.append(Truth(seconds, *random.sample(list(HOLDERS), 2), random.choice(amounts)))
    return found


def statement(truths, account, clock=0, precision=1, numbers=False, names=True):
    """All of an account's rows, each with the number of its `truth`."""
    rows, balance = [], 10_000_000
    for number, truth in enumerate(truths):
        if account in (truth.payer, truth.payee):
            change, other = (
                (-truth.amount, truth.payee) if account == truth.payer else (truth.amount, truth.payer)
            )
            balance += change
            seen = (HOLDERS[other] if names else None, other if numbers else None)
            rows.append(
                row(
                    account,
                    truth.second + clock,
                    change,
                    *seen,
                    precision=precision,
                    balance=balance,
                    truth=number,
                )
            )
    return rows
