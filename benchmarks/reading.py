"""How long a million generated rows take to read, each file in a process of its own.

python benchmarks/reading.py [ROWS]
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

BANKS = ["국민", "신한은행", "농협", "카카오뱅크"]


def generate(folder: Path, rows: int) -> None:
    import numpy as np

    random = np.random.default_rng(0)
    accounts = random.integers(10**11, 10**13, rows // 10)
    ends = dict(zip(("from", "to"), random.choice(accounts, (2, rows)), strict=True))
    transfers = pl.DataFrame(
        {"time": np.sort(random.integers(1_767_225_600, 1_777_225_600, rows)) * 10**6}
        | {f"{end}_account": numbers.astype(str) for end, numbers in ends.items()}
        | {f"{end}_bank": pl.Series(BANKS)[numbers % len(BANKS)] for end, numbers in ends.items()}
        | {"amount": random.integers(1, 5_000_000, rows)}
    ).with_columns(pl.col("time").cast(pl.Datetime("us")))
    transfers.write_parquet(folder / "transfers.parquet")
    transfers.write_csv(folder / "transfers.csv", datetime_format="%Y-%m-%d %H:%M:%S")
    spelled = transfers.with_columns(
        pl.col("time").dt.strftime("%Y.%m.%d %p %-I:%M:%S").str.replace_many(["AM", "PM"], ["오전", "오후"]),
        amount=pl.Series([f"{amount:,}원" for amount in transfers["amount"]]),
    )
    (folder / "transfers-cp949.csv").write_bytes(spelled.write_csv().encode("cp949"))
    numbers = pl.DataFrame(random.normal(size=(rows, 31)))
    numbers.write_parquet(folder / "numbers.parquet")
    numbers.write_csv(folder / "numbers.csv")


def measure(reader: str, path: Path) -> None:
    from ingest.readers import read, read_numbers

    readers = {
        "read": lambda: next(read([path])).ledger_rows,
        "read_numbers": lambda: read_numbers(path),
        "polars": lambda: pl.read_csv(path) if path.suffix == ".csv" else pl.read_parquet(path),
    }
    wall, cpu = time.perf_counter(), time.process_time()
    rows = readers[reader]().height
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    peak = int(status["VmHWM"].split()[0]) / 1024**2
    print(f"{path.name:22}{reader:14}{rows:>10,} rows {wall:6.1f} s {cpu:6.1f} s of CPU {peak:5.2f} GB")


def main() -> None:
    if len(sys.argv) == 3:
        measure(sys.argv[1], Path(sys.argv[2]))
        return
    with TemporaryDirectory() as folder:
        generate(Path(folder), int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
        for path in sorted(Path(folder).iterdir()):
            for reader in ["read"] if path.stem.startswith("transfers") else ["polars", "read_numbers"]:
                subprocess.run([sys.executable, __file__, reader, path], check=True)


if __name__ == "__main__":
    main()
