"""Times `train transactions` and `score` against the peer, as whole processes, in turns.

    python -m benchmarks.transactions [--shared ../shared] [--scale 1] [--repeats 3]

Both train on CSV files of the paper's split at seed 0, and score a CSV of a million rows, which is the card
data over again. The scores of the test rows among them give each program's F2. A scale below 1 keeps
every fraud, and that share of the other rows.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.options import contest, scaled
from benchmarks.timing import RINGTRACE, heading, race
from models.transactions.evaluation.splits import TEST, TRAIN, VALIDATION, at_random
from models.transactions.threshold import figures

ROWS = 1_000_000


def main() -> None:
    options = contest(__doc__, "card-transactions.parquet", repeats=3)
    table, peer = pl.read_parquet(options.data), options.peer
    drawn = pl.Series(np.random.default_rng(0).random(len(table)) < options.scale)
    table = table.filter(drawn | (table["Class"] == 1))
    rows = scaled(ROWS, options.scale, len(table))
    fraud = table["Class"].to_numpy() == 1
    parts = at_random(fraud, 0)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        normal, labelled, million = (folder / f"{stem}.csv" for stem in ("normal", "labelled", "million"))
        table.filter(parts == TRAIN).write_csv(normal)
        table.filter(parts == VALIDATION).write_csv(labelled)
        table.drop("Class")[np.arange(rows) % len(table)].write_csv(million)

        def line(job: str, program: str, repeat: int) -> list[object]:
            model, out = folder / f"{program}-{repeat}", folder / f"{program}.csv"
            if program == "peer":
                given = ["train-transactions", normal, labelled, model]
                return [peer, *(given if job == "train" else ["score", model, million, out])]
            if job == "score":
                return [*RINGTRACE, "score", million, "--model", model, "--out", out]
            train = ["train", "transactions", normal, "--labelled", labelled, "--method", program]
            return [*RINGTRACE, *train, "--out", model]

        programs = ("peer", "gmm", "supervised")
        heading()
        race(f"train on {(parts == TRAIN).sum():,}", programs, partial(line, "train"), options.repeats)
        race(f"score {rows:,}", programs, partial(line, "score"), options.repeats)
        for program in programs:
            flagged = pl.read_csv(folder / f"{program}.csv")["flagged"].to_numpy()
            assert len(flagged) == rows
            tested, truth = flagged[: len(table)][parts == TEST].astype(float), fraud[parts == TEST]
            print(f"F2 of {program} at seed 0: {figures(tested[truth], tested[~truth], 0.5)['f2']:.4f}")


if __name__ == "__main__":
    main()
