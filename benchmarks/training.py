"""Times `train calls` beside the peer, as whole processes, and tests both models.

    python -m benchmarks.training [--shared ../shared] [--scale 1] [--repeats 1]

Both train on the four fifths of the groups that are not set aside, and are tested on the fifth.
A scale below 1 takes that share of the calls and of the training steps.
"""

import tempfile
from pathlib import Path

import polars as pl
from sklearn.metrics import confusion_matrix, f1_score

from benchmarks.invented.spliced import parted
from benchmarks.options import contest, scaled
from benchmarks.timing import RINGTRACE, heading, race, timed
from models.calls.design import Recipe

PROGRAMS = ("peer", "ringtrace")
FEWEST_CALLS = 200


def main() -> None:
    options = contest(__doc__, "calls.csv", repeats=1)
    (calls, aside), steps = parted(options.data), []
    if options.scale < 1:
        calls = calls.sample(scaled(calls.height, options.scale, FEWEST_CALLS), seed=0)
        steps = ["--steps", scaled(Recipe().steps, options.scale)]

    with tempfile.TemporaryDirectory(prefix="ringtrace-bench-") as name:
        taught, tested, scores = (Path(name, f"{stem}.csv") for stem in ("taught", "tested", "scores"))
        calls.write_csv(taught)
        aside.write_csv(tested)

        def train(program: str, repeat: int) -> list[object]:
            model = Path(name, f"{program}-{repeat}")
            if program == "peer":
                return [options.peer, "train-calls", taught, model]
            return [*RINGTRACE, "train", "calls", taught, *steps, "--out", model]

        heading()
        race(f"train on {calls.height:,} calls", PROGRAMS, train, options.repeats)
        truth = aside["label"] == 1
        for program in PROGRAMS:
            model = Path(name, f"{program}-0")
            if program == "peer":
                timed(options.peer, "classify", model, tested, scores)
            else:
                timed(*RINGTRACE, "classify", tested, "--model", model, "--out", scores)
            flagged = pl.read_csv(scores)["flagged"]
            _, alarms, missed, _ = confusion_matrix(truth, flagged).ravel()
            print(
                f"{program} on {len(truth)} calls set aside: F1 {f1_score(truth, flagged):.4f}, "
                f"{alarms} false alarms, {missed} missed"
            )


if __name__ == "__main__":
    main()
