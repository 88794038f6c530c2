"""Invented ledgers."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl

from records.money import ACCOUNTS, TRANSFER_SCORES, TRANSFERS, Ledger

START = datetime(2026, 3, 2, 9)
DAY = 24 * 60  # minutes, as `pay` counts time
M = 1_000_000


def pay(source, target, amount, minute, **more):
    """An end that begins with a digit is an account. Any other is a party's name, or None for no name."""
    row = {"amount": amount, "at": START + timedelta(minutes=minute), "precision": 1, "channel": "transfer"}
    for end, name in (("from", source), ("to", target)):
        row[f"{end}_account" if name and name[0].isdigit() else f"{end}_name"] = name
    return row | {"inferred": False} | more


def ledger(*payments, unseen=(), victims=()):
    """Every account has a statement for the whole year, unless it is `unseen`."""
    rows = [{"transfer": place, "sequence": place} | row for place, row in enumerate(payments)]
    return around(pl.DataFrame(rows, TRANSFERS), unseen, victims)


def around(transfers, unseen=(), victims=()):
    names = pl.concat([transfers["from_account"], transfers["to_account"]]).drop_nulls().unique().sort()
    seen = ~pl.col("account").is_in(list(unseen))
    accounts = names.to_frame("account").with_columns(
        holder="holder " + pl.col("account"),
        since=pl.when(seen).then(datetime(2026, 1, 1)),
        until=pl.when(seen).then(datetime(2026, 12, 31)),
        victim=pl.col("account").is_in(list(victims)),
    )
    scores = transfers.select(
        "transfer", score=pl.col("amount") / 8, flagged=pl.col("amount") % 2 == 0, status=pl.lit("flagged")
    )
    return Ledger(_fill(accounts, ACCOUNTS), transfers, _fill(scores, TRANSFER_SCORES))


def crowd(size, accounts, seed=0, first=0):
    """Transfers at random, of which a tenth have a party at one end."""
    random = np.random.default_rng(seed)

    def end():
        return "004:" + pl.Series(random.integers(accounts, size=size)).cast(pl.String).str.zfill(12)

    number = pl.col("transfer")
    frame = pl.DataFrame(
        {
            "transfer": np.arange(first, first + size),
            "from_account": end(),
            "to_account": end(),
            "amount": random.integers(1, 500, size) * 10_000,
            "seconds": np.sort(random.integers(90 * 86_400, size=size)),
        }
    ).with_columns(
        sequence=number,
        at=START + pl.duration(seconds="seconds"),
        precision=1,
        inferred=False,
        channel=pl.when(number % 20 == 1).then(pl.lit("cash")).otherwise(pl.lit("transfer")),
        from_account=pl.when(number % 20 != 0).then("from_account"),
        from_name=pl.when(number % 20 == 0).then(pl.lit("김철수")),
        to_account=pl.when(number % 20 != 1).then("to_account"),
    )
    return around(_fill(frame, TRANSFERS))


def amlsim(path):
    """IBM's simulated transfers, known only to the day, with amounts in hundredths."""
    rows = pl.read_parquet(path).with_row_index("transfer")
    rows = rows.with_columns(
        pl.col("amount").mul(100).round(),
        sequence="transfer",
        at=datetime(2026, 1, 1) + pl.duration(days="day"),
        precision=86_400,
        inferred=False,
        channel=pl.lit("transfer"),
    )
    return around(_fill(rows, TRANSFERS))


def _fill(frame, schema):
    return frame.select(
        (pl.col(name) if name in frame else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in schema.items()
    )
