"""Times `classify` and `ingest` beside the peer and MiniLM, as whole processes, with their peak memory.

    python -m benchmarks.calls [--shared ../shared] [--scale 1] [--repeats 1]

The calls are spliced from those of the corpus that are not set aside, so no two are alike. The peer
trains on those, and Ringtrace has its shipped model. Each `ingest` makes a new, embedded workspace.
"""

import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks.invented.spliced import parted, spliced_calls
from benchmarks.options import contest, scaled
from benchmarks.timing import RINGTRACE, SKIPPED, Run, heading, race, target, timed

PROGRAMS = ("peer", "classify", "ingest")
SMALL, GROWTH = 5_000, 10
FOR_MINILM = 100
REPEATS_OF_ONE_CALL = 3
FLAT = 1.25  # the most that flat memory may grow


def main() -> None:
    options = contest(__doc__, "calls.csv", repeats=1)
    small = scaled(SMALL, options.scale)
    large = small * GROWTH
    taught, _ = parted(options.data)
    load = spliced_calls(taught, large)

    with tempfile.TemporaryDirectory(prefix="ringtrace-bench-") as name:
        folder = Path(name)
        taught.write_csv(folder / "taught.csv")
        timed(options.peer, "train-calls", folder / "taught.csv", folder / "peer")

        def written(size: int) -> Path:
            load.head(size).write_csv(file := folder / f"{size}.csv")
            return file

        def line(file: Path, program: str, repeat: int) -> list[object]:
            if program == "peer":
                return [options.peer, "classify", folder / "peer", file, folder / "peer.csv"]
            if program == "classify":
                return [*RINGTRACE, "classify", file, "--out", folder / "scores.csv"]
            return [*RINGTRACE, "ingest", file, "--workspace", folder / f"{file.stem}-{repeat}"]

        heading()
        race("1 call", PROGRAMS, partial(line, written(1)), max(REPEATS_OF_ONE_CALL, options.repeats))
        few, many = (
            race(f"{size:,} calls", PROGRAMS, partial(line, written(size)), options.repeats)
            for size in (small, large)
        )
        _targets(few, many, large)
        if find_spec("transformers"):
            _beside_minilm(written(scaled(FOR_MINILM, options.scale)), many["classify"], large)
        else:
            print(f"{SKIPPED}MiniLM, which needs the transformer extra.")


def _targets(few: dict[str, Run], many: dict[str, Run], calls: int) -> None:
    for program, speed, memory in (("classify", 2, FLAT), ("ingest", 1, GROWTH + 1)):
        before, run, job = few[program], many[program], f"{program} {calls:,} calls"
        target(f"{job}: speed over the peer's classify", many["peer"].seconds / run.seconds, least=speed)
        target(f"{job}: time over that of a tenth", run.seconds / before.seconds, most=GROWTH + 1)
        target(f"{job}: memory over that of a tenth", run.gigabytes / before.gigabytes, most=memory)
        target(f"{job}: peak memory in GB", run.gigabytes, most=2)


def _beside_minilm(sample: Path, ours: Run, calls: int) -> None:
    run = timed("-m", "benchmarks.minilm", sample)
    theirs = float(run.messages.split()[-1])
    print(f"MiniLM reads {theirs:.1f} calls a second, in {run.gigabytes:.2f} GB, on {sample.stem} of them.")
    target(f"classify {calls:,} calls: speed over MiniLM's", calls / ours.seconds / theirs, least=100)


if __name__ == "__main__":
    main()
