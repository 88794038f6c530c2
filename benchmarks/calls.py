"""Times `train calls` and `classify` against the peer, and `ingest` alone, as whole processes.

    python -m benchmarks.calls [--shared ../shared] [--repeats 3]

Both train on the four fifths of the groups that are not set aside, and are tested on the fifth. The largest
input is the corpus ten times over, under new names.
"""

import tempfile
from functools import partial
from pathlib import Path

import polars as pl
from sklearn.metrics import confusion_matrix, f1_score

from benchmarks.timing import RINGTRACE, contest, heading, race, timed
from records.holdout import is_set_aside

PROGRAMS = ("peer", "ringtrace")


def main() -> None:
    corpus, peer, runs = contest(__doc__, "calls.csv")
    calls = pl.read_csv(corpus, schema_overrides={"id": pl.String, "group": pl.String})
    aside = pl.Series([is_set_aside(group) for group in calls["group"]])
    tenfold = pl.concat(calls.with_columns(pl.col("id") + f"-{copy}") for copy in range(10))

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        taught, tested = folder / "taught.csv", folder / "tested.csv"
        calls.filter(~aside).write_csv(taught)

        def train(program: str, repeat: int) -> list[object]:
            model = folder / f"{program}-{repeat}"
            if program == "peer":
                return [peer, "train-calls", taught, model]
            return [*RINGTRACE, "train", "calls", taught, "--out", model]

        def classify(file: Path, program: str, repeat: int) -> list[object]:
            model, out = folder / f"{program}-0", folder / f"{program}.csv"
            if program == "peer":
                return [peer, "classify", model, file, out]
            return [*RINGTRACE, "classify", file, "--model", model, "--out", out]

        heading(runs)
        race("train, once", PROGRAMS, train, 1)
        for size in (calls[:1], calls, tenfold):
            file = folder / f"{len(size)}.csv"
            size.write_csv(file)
            job, repeats = f"classify {len(size):,}", runs
            if size is tenfold:
                job, repeats = f"{job}, once", 1
            race(job, PROGRAMS, partial(classify, file), repeats)
        for size in (calls, tenfold):
            run = timed(*RINGTRACE, "ingest", f"{len(size)}.csv", "--workspace", len(size), folder=folder)
            print(f"{f'ingest {len(size):,}, once':36}{run.seconds:8.2f}{run.gigabytes:20.2f}", flush=True)

        calls.filter(aside).write_csv(tested)
        truth = calls.filter(aside)["label"] == 1
        for program in PROGRAMS:
            timed(*classify(tested, program, 0))
            flagged = pl.read_csv(folder / f"{program}.csv")["flagged"]
            _, alarms, missed, _ = confusion_matrix(truth, flagged).ravel()
            print(
                f"{program} on {len(truth)} calls set aside: F1 {f1_score(truth, flagged):.4f}, "
                f"{alarms} false alarms, {missed} missed"
            )


if __name__ == "__main__":
    main()
