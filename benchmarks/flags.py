"""Recall and false alarms of transfer flags on invented statements, and their speed on a million transfers.

    python -m benchmarks.flags [--first-seed N] [--seeds N]
    python -m benchmarks.flags --speed
    python -m benchmarks.flags --amlsim amlsim-transfers.parquet

The features and the threshold were chosen on seeds below 7,000. Report on others.
"""

import argparse
import resource
import time
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.invented.workspaces import Invented, invent
from models.transfers.behaviour import Behaviour, not_scored
from records.money import ACCOUNTS, TRANSFERS

# Honest people, and mules whom victims pay. Layering adds more mules behind those.
WORKSPACES = {
    "mixed": (60, 12),
    "mostly mules": (8, 20),
    "mule-only": (0, 20),
    "all-honest": (100, 0),
    "all-honest, small": (10, 0),
}
REPORTED = 0.5  # of victims' payments
TAUGHT_BY = 300  # honest people, for a given model


def outcomes(workspace: Invented, model: Behaviour | None) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Transfers and accounts, each with `flagged`. An account is flagged when a flag's reason names it."""
    transfers = workspace.transfers
    scores = model.score(transfers, workspace.accounts) if model else not_scored(transfers)
    named = scores.filter("flagged")["signs"].str.json_path_match("$.account").to_list()
    return (
        scores.join(workspace.roles, on="transfer"),
        workspace.kinds.with_columns(flagged=pl.col("account").is_in(named)),
    )


def _rate(chosen: pl.Series) -> str:
    return f"{chosen.mean():.2%} ({chosen.sum():,}/{chosen.len():,})" if chosen.len() else ""


def accuracy(seeds: range) -> None:
    taught = {seed: invent(seed + 1_000_000, TAUGHT_BY, 0) for seed in seeds}
    given = {seed: Behaviour.fit(one.transfers, one.accounts, ()) for seed, one in taught.items()}
    print("| workspace | model | fitted | recall: transfers | recall: accounts ", end="")
    print("| false alarms: transfers | false alarms: accounts | not scored |\n" + "|---" * 8 + "|")
    kinds = []
    for name, (honest, mules) in WORKSPACES.items():
        for way in ("own", "own, with reports", "given") if mules else ("own", "given"):
            found, fitted = [], 0
            for seed in seeds:
                one = invent(seed, honest, mules, REPORTED if "reports" in way else 0)
                own = way != "given"
                model = Behaviour.fit(one.transfers, one.accounts, one.suspects) if own else given[seed]
                found.append(outcomes(one, model))
                fitted += model is not None
            transfers, accounts = map(pl.concat, zip(*found, strict=True))
            rates = (
                transfers.filter(pl.col("role").is_in(["victim", "onward"]))["flagged"],
                accounts.filter("mule")["flagged"],
                transfers.filter(role="honest")["flagged"],
                accounts.filter(mule=False)["flagged"],
            )
            unscored = f"{transfers['score'].is_null().mean():.0%}"
            print("|", " | ".join([name, way, f"{fitted}/{len(seeds)}", *map(_rate, rates), unscored]), "|")
            if (name, way) == ("mixed", "own"):
                kinds = accounts.sort("mule", "kind").partition_by("kind")
    print("\n| kind of account, in mixed workspaces | flagged |\n|---|---|")
    for kind in kinds:
        print(f"| {kind['kind'][0].replace('_', ' ')} | {_rate(kind['flagged'])} |")


def _as_ledger(table: pl.DataFrame, precision: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    place = pl.int_range(pl.len())
    table = table.with_columns(
        transfer=place, sequence=place, precision=precision, channel=pl.lit("transfer")
    )
    accounts = table.select(
        account=pl.col("from_account").unique().append(pl.col("to_account").unique()).unique(),
        since=pl.col("at").min(),
        until=pl.col("at").max(),
    )
    return (
        table.match_to_schema(TRANSFERS, missing_columns="insert"),
        accounts.match_to_schema(ACCOUNTS, missing_columns="insert"),
    )


def amlsim(path: Path, won_a_unit: int = 1_400) -> None:
    """Its amounts give the planted transfers away, so this shows only that flags stay few on other data."""
    table = pl.read_parquet(path).select(
        pl.col("from_account", "to_account").cast(pl.String),
        amount=(pl.col("amount") * won_a_unit).cast(pl.Int64),
        at=pl.datetime(2026, 1, 1) + pl.duration(days="day"),
    )
    transfers, accounts = _as_ledger(table, precision=86_400)
    model = Behaviour.fit(transfers, accounts, ())
    assert model
    flagged = model.score(transfers, accounts)["flagged"]
    planted = table["amount"] < 100 * won_a_unit
    print(f"flagged: {_rate(flagged)}; of those under 100 units: {_rate(flagged.filter(planted))}")


def speed(size: int = 1_000_000, holders: int = 50_000) -> None:
    random = np.random.default_rng(0)
    names = pl.Series([f"004:{number:012}" for number in range(holders)])
    drawn = pl.DataFrame(
        {
            "at": np.sort(
                np.datetime64("2026-01-01", "us") + random.integers(90 * 86_400 * 10**6, size=size)
            ),
            "amount": random.lognormal(11.5, 1.3, size).astype(np.int64) + 1,
            "from_account": names[random.integers(holders, size=size)],
            "to_account": names[random.integers(holders, size=size)],
        }
    )
    transfers, accounts = _as_ledger(drawn, precision=1)
    wall, cpu = time.perf_counter(), time.process_time()
    model = Behaviour.fit(transfers, accounts, ())
    assert model
    fitting = time.process_time() - cpu
    flagged = model.score(transfers, accounts)["flagged"].sum()
    print(
        f"{size:,} transfers among {holders:,} accounts: {time.process_time() - cpu:.1f} s of CPU "
        f"({fitting:.1f} s to fit), {time.perf_counter() - wall:.1f} s in all, "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB at most, {flagged:,} flagged"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--first-seed", type=int, default=7000)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--amlsim", type=Path, metavar="FILE")
    asked = parser.parse_args()
    if asked.speed:
        speed()
    elif asked.amlsim:
        amlsim(asked.amlsim)
    else:
        accuracy(range(asked.first_seed, asked.first_seed + asked.seeds))
