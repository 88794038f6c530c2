"""Times `train calls`, `classify` and `ingest` against the peer, as whole processes, with their peak memory.

    python -m benchmarks.calls [--shared ../shared] [--repeats 3]

Both train on the four fifths of the groups that are not set aside, and are tested on the fifth. The timed
inputs are spliced from the training calls, so no two are alike. MiniLM reads a sample of the same calls.
"""

import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import polars as pl
from sklearn.metrics import confusion_matrix, f1_score

from benchmarks.invented.spliced import spliced_calls
from benchmarks.timing import RINGTRACE, contest, heading, race, timed
from records.holdout import is_set_aside

PROGRAMS = ("peer", "ringtrace")
SMALL, LARGE = 5_000, 50_000
FOR_MINILM = 100


def main() -> None:
    corpus, peer, runs = contest(__doc__, "calls.csv")
    calls = pl.read_csv(corpus, schema_overrides={"id": pl.String, "group": pl.String})
    aside = pl.Series([is_set_aside(group) for group in calls["group"]])
    load = spliced_calls(calls.filter(~aside), LARGE)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        taught, tested = folder / "taught.csv", folder / "tested.csv"
        calls.filter(~aside).write_csv(taught)
        for size in (1, FOR_MINILM, SMALL, LARGE):
            load.head(size).write_csv(folder / f"{size}.csv")
        load.write_parquet(folder / f"{LARGE}.parquet")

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

        def alone(job: str, *line: object) -> float:
            run = timed(*line, folder=folder)
            print(f"{f'{job}, once':36}{run.seconds:8.2f}{run.gigabytes:20.2f}", flush=True)
            return run.seconds

        heading(runs)
        race("train, once", PROGRAMS, train, 1)
        for size in (1, SMALL):
            race(f"classify {size:,}", PROGRAMS, partial(classify, folder / f"{size}.csv"), runs)
        race(f"classify {LARGE:,}, once", PROGRAMS, partial(classify, folder / f"{LARGE}.csv"), 1)
        seconds = alone(
            f"classify {LARGE:,}, Parquet", *classify(folder / f"{LARGE}.parquet", "ringtrace", 0)
        )
        for size in (SMALL, LARGE):
            alone(f"ingest {size:,}", *RINGTRACE, "ingest", f"{size}.csv", "--workspace", size)
        _beside_minilm(folder / f"{FOR_MINILM}.csv", LARGE / seconds)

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


def _beside_minilm(sample: Path, ours: float) -> None:
    if not find_spec("transformers"):
        print("MiniLM is skipped: it needs the transformer extra.")
        return
    run = timed("-m", "benchmarks.minilm", sample)
    theirs = float(run.messages.split()[-1])
    print(
        f"MiniLM on {FOR_MINILM} calls: {theirs:.1f} a second, {run.gigabytes:.2f} GB. "
        f"Ringtrace on the Parquet file: {ours:,.0f} a second, {ours / theirs:.0f} times as fast.",
        flush=True,
    )


if __name__ == "__main__":
    main()
