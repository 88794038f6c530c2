"""Times `train transactions` and `score` against the peer, as whole processes, in turns.

    python benchmarks/transactions.py [--shared ../shared] [--repeats 5]

Both train on CSV files of the paper's split at seed 0, and score a CSV of a million rows, which is the card
data over again. The scores of the test rows among them give each program's F2.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from models.transactions.evaluation.splits import TEST, TRAIN, VALIDATION, at_random
from models.transactions.threshold import figures

ROWS = 1_000_000


def timed(line: list[object]) -> tuple[float, float]:
    """Seconds on the clock, and of processor time."""
    start, before = time.perf_counter(), os.times()
    ended = subprocess.run([sys.executable, *map(str, line)], capture_output=True, text=True)
    wall, after = time.perf_counter() - start, os.times()
    if ended.returncode:
        sys.exit(ended.stderr)
    return wall, after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    source, peer = options.shared / "data" / "card-transactions.parquet", options.shared / "peer.py"
    if not (source.exists() and peer.exists()):
        print(f"Skipped: the card data and the peer are not in {options.shared}.")
        return
    table = pl.read_parquet(source)
    fraud = table["Class"].to_numpy() == 1
    parts = at_random(fraud, 0)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        normal, labelled, million = (folder / f"{stem}.csv" for stem in ("normal", "labelled", "million"))
        table.filter(parts == TRAIN).write_csv(normal)
        table.filter(parts == VALIDATION).write_csv(labelled)
        table.drop("Class")[np.arange(ROWS) % len(table)].write_csv(million)

        def line(program: str, job: str, repeat: int) -> list[object]:
            model, out = folder / f"{program}-{repeat}", folder / f"{program}.csv"
            if program == "peer":
                given = ["train-transactions", normal, labelled, model]
                return [peer, *(given if job == "train" else ["score", model, million, out])]
            if job == "score":
                return ["-m", "ringtrace", "score", million, "--model", model, "--out", out]
            train = ["train", "transactions", normal, "--labelled", labelled, "--method", program]
            return ["-m", "ringtrace", *train, "--out", model]

        programs = ("peer", "gmm", "supervised")
        print(f"Medians of {options.repeats} runs on {os.cpu_count()} cores.")
        print(f"{'':18}{'seconds':>8}{'range':>14}{'processor':>11}{'times as fast':>15}")
        for job in ("train", "score"):
            runs: dict[str, list[tuple[float, float]]] = {program: [] for program in programs}
            for repeat in range(options.repeats):
                for program in programs:
                    runs[program].append(timed(line(program, job, repeat)))
            peers = statistics.median(wall for wall, _ in runs["peer"])
            for program in programs:
                walls, processor = zip(*runs[program], strict=True)
                wall, spread = statistics.median(walls), f"{min(walls):.2f}-{max(walls):.2f}"
                print(
                    f"{job + ' ' + program:18}{wall:8.2f}{spread:>14}"
                    f"{statistics.median(processor):11.2f}{peers / wall:15.2f}",
                    flush=True,
                )
        for program in programs:
            flagged = pl.read_csv(folder / f"{program}.csv")["flagged"].to_numpy()
            assert len(flagged) == ROWS
            tested, truth = flagged[: len(table)][parts == TEST].astype(float), fraud[parts == TEST]
            print(f"F2 of {program} at seed 0: {figures(tested[truth], tested[~truth], 0.5)['f2']:.4f}")


if __name__ == "__main__":
    main()
