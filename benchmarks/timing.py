"""Time and memory of whole Python processes, as a user would wait for them."""

import argparse
import contextlib
import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

SHARED = Path(__file__).resolve().parents[2] / "shared"
RINGTRACE = ("-m", "ringtrace")


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float  # the peak of the process and its children together, the graph's owner among them
    messages: str


def timed(*line: object, folder: Path | None = None) -> Run:
    peak, ended, began = 0, threading.Event(), time.perf_counter()
    command = psutil.Popen(
        [sys.executable, *map(str, line)], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )

    def watch() -> None:
        nonlocal peak
        while not ended.wait(0.05):
            with contextlib.suppress(psutil.Error):
                family = [command, *command.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))

    threading.Thread(target=watch, daemon=True).start()
    messages = command.communicate()[1].decode()
    seconds = time.perf_counter() - began
    ended.set()
    if command.returncode:
        sys.exit(messages)
    return Run(seconds, peak / 1e9, messages)


def contest(description: str | None, data: str) -> tuple[Path, Path, int]:
    """From the command line: the data file, the peer and the repeats. Ends the run if either is absent."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, default=SHARED)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    source, peer = options.shared / "data" / data, options.shared / "peer.py"
    if not (source.exists() and peer.exists()):
        parser.exit(0, f"Skipped: {data} and the peer are not in {options.shared}.\n")
    return source, peer, options.repeats


def heading(repeats: int) -> None:
    print(f"Medians of {repeats} runs on {os.cpu_count()} cores.")
    print(f"{'':36}{'seconds':>8}{'range':>14}{'GB':>6}{'times as fast':>15}")


def race(
    job: str, programs: Sequence[str], line: Callable[[str, int], Sequence[object]], repeats: int
) -> None:
    """Runs `line(program, repeat)` in turns, so that a busy spell slows all alike. The first is the peer."""
    rounds = [[timed(*line(program, repeat)) for program in programs] for repeat in range(repeats)]
    peers = statistics.median(runs[0].seconds for runs in rounds)
    for program, runs in zip(programs, zip(*rounds, strict=True), strict=True):
        walls = [run.seconds for run in runs]
        wall, spread = statistics.median(walls), f"{min(walls):.2f}-{max(walls):.2f}"
        memory = max(run.gigabytes for run in runs)
        name = f"{job}, {program}"
        print(f"{name:36}{wall:8.2f}{spread:>14}{memory:6.2f}{peers / wall:15.2f}", flush=True)
