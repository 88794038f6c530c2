"""Time and peak memory of the commands on generated transfers, each as a whole process.

    python -m benchmarks.money [--transfers 100000 1000000] [--input table statements]

`table` is one table of transfers. `statements` is the same traffic as the statements of its accounts, which
name the other party without a number; a tenth of them come as two overlapping downloads. The memory is that
of the command and its children, the graph's owner among them. All the data is invented.
"""

import os
import tempfile
from datetime import datetime
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.options import new_parser
from benchmarks.timing import RINGTRACE, timed

START, DAYS = datetime(2026, 1, 1), 90
BANKS = {"004": "KB국민은행", "088": "신한은행", "020": "우리은행", "081": "하나은행", "011": "농협"}
ROUND = [10_000, 20_000, 30_000, 50_000, 100_000, 200_000, 300_000, 500_000, 1_000_000]
WORDS = ["월세", "생활비", "회비", "정산", "용돈"]
HOPS, CHAINS_A_MILLION = 6, 2_000


def people(count: int, random: np.random.Generator) -> pl.DataFrame:
    syllables = (
        list("김이박최정강조윤장임한오서신권"),
        *[list("민서지현준우수영진하은도윤성재희주원경태")] * 2,
    )
    return pl.DataFrame(
        {
            "bank": random.choice(list(BANKS), count),
            "digits": (110_000_000_000 + random.choice(10**10, count, replace=False)).astype(str),
            "name": [
                "".join(name)
                for name in zip(*(random.choice(part, count) for part in syllables), strict=True)
            ],
            "clock": random.integers(0, 4, count),
        }
    )


def traffic(count: int, accounts: int, random: np.random.Generator) -> pl.DataFrame:
    """Daytime payments, mostly to a payer's regulars, and chains that pass a large sum on within minutes."""
    chains = max(1, count * CHAINS_A_MILLION // 10**6)
    honest = count - chains * HOPS
    busy = random.lognormal(0, 1, accounts)
    payer = random.choice(accounts, honest, p=busy / busy.sum())
    regular = payer * 7 + random.integers(1, 9, honest) * 7919
    payee = np.where(random.random(honest) < 0.7, regular, random.integers(0, accounts, honest)) % accounts
    payee = np.where(payee == payer, (payee + 1) % accounts, payee)
    second = random.integers(0, DAYS, honest) * 86_400 + random.normal(14 * 3600, 4 * 3600, honest) % 86_400
    odd = (random.lognormal(10.8, 1.3, honest) // 10 + 1) * 10
    amount = np.where(random.random(honest) < 0.5, random.choice(ROUND, honest), odd)
    route = np.stack([random.choice(accounts, HOPS + 1, replace=False) for _ in range(chains)])
    times = random.integers(0, DAYS * 86_400, (chains, 1)) + random.integers(30, 600, (chains, HOPS)).cumsum(
        1
    )
    sums = random.integers(300, 3000, (chains, 1)) * 10_000 - np.arange(HOPS) * 50_000
    columns = {
        "payer": (payer, route[:, :-1]),
        "payee": (payee, route[:, 1:]),
        "second": (second, times),
        "amount": (amount, sums),
    }
    frame = pl.DataFrame({name: np.append(*parts).astype(np.int64) for name, parts in columns.items()})
    return frame.with_row_index("number").with_columns(begins=pl.col("number") == honest).sort("second")


def written(second: pl.Expr) -> pl.Expr:
    return (pl.lit(START) + pl.duration(seconds=second)).dt.to_string("%Y-%m-%d %H:%M:%S")


def write_table(paid: pl.DataFrame, town: pl.DataFrame, path: Path) -> None:
    payer, payee = town[paid["payer"]], town[paid["payee"]]
    paid.select(
        time=written(pl.col("second")),
        from_bank=payer["bank"],
        from_account=payer["digits"],
        to_bank=payee["bank"],
        to_account=payee["digits"],
        amount="amount",
    ).write_csv(path)


def write_statements(
    paid: pl.DataFrame, town: pl.DataFrame, folder: Path, random: np.random.Generator
) -> None:
    rows = pl.concat(
        paid.select("number", "second", owner=own, other=other, change=sign * pl.col("amount"))
        for own, other, sign in (("payer", "payee", -1), ("payee", "payer", 1))
    ).sort("owner", "second", "number")
    change, balance = pl.col("change"), pl.col("change").cum_sum()
    text = np.where(random.random(rows.height) < 0.2, random.choice(WORDS, rows.height), None)
    rows = rows.select(
        "owner",
        written(pl.col("second") + town["clock"][rows["owner"]]).alias("거래일시"),
        pl.lit("전자금융").alias("적요"),
        pl.Series(text.tolist(), dtype=pl.String)
        .fill_null(town["name"][rows["other"]])
        .alias("보낸분/받는분"),
        (-change).clip(0).alias("출금액"),
        change.clip(0).alias("입금액"),
        (balance - balance.min().clip(upper_bound=0)).over("owner").alias("잔액"),
    )
    for (owner,), statement in rows.partition_by("owner", as_dict=True, include_key=False).items():
        holder, third = town.row(owner, named=True), statement.height // 3
        title = f"{BANKS[holder['bank']]} 거래내역\n계좌번호,{holder['digits']}\n예금주,{holder['name']}\n"
        for part, download in enumerate(
            [statement] if owner % 10 else [statement[: 2 * third], statement[third:]]
        ):
            (folder / f"{owner}-{part}.csv").write_text(title + download.write_csv(), encoding="utf-8")


def generate(count: int, form: str, folder: Path) -> str:
    """Writes `large/` and `small.csv`. Returns the account into which one chain's money was first paid."""
    random = np.random.default_rng(0)
    town = people(max(HOPS + 1, count // (20 if form == "table" else 2_000)), random)
    if form == "statements":
        town = town.with_columns(bank=pl.lit("004"))  # the layout that they are written in
    paid = traffic(count, town.height, random)
    (folder / "large").mkdir()
    if form == "table":
        write_table(paid, town, folder / "large" / "transfers.csv")
    else:
        write_statements(paid, town, folder / "large", random)
    later = traffic(200, town.height, random).with_columns(pl.col("second") // DAYS + (DAYS + 1) * 86_400)
    write_table(later, town, folder / "small.csv")
    return "{bank}:{digits}".format(**town.row(paid.filter("begins")["payee"].item(), named=True))


def measure(name: str, folder: Path, *arguments: str) -> None:
    run = timed(*RINGTRACE, *arguments, "--workspace", "workspace", folder=folder)
    summary = next((line for line in run.messages.splitlines() if line.startswith("Read ")), "")
    print(f"  {name:<14}{run.seconds:6.1f} s {run.gigabytes:5.2f} GB  {summary}", flush=True)


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--transfers", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument(
        "--input", nargs="+", choices=["table", "statements"], default=["table", "statements"]
    )
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores")
    for count in options.transfers:
        for form in options.input:
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                first = generate(count, form, folder)
                print(f"{count:,} transfers, as {form} ({len(list((folder / 'large').iterdir()))} files)")
                measure("ingest", folder, "ingest", "large")
                measure("200 more", folder, "ingest", "small.csv")
                measure("export", folder, "export", "transfers", "--out", "transfers.csv")
                measure("trace, 5 hops", folder, "trace", first, "--hops", "5", "--out", "trace.csv")


if __name__ == "__main__":
    main()
