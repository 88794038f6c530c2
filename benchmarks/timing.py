"""Time and memory of whole Python processes, as a user would wait for them."""

import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SHARED = Path(__file__).resolve().parents[2] / "shared"
RINGTRACE = ("-m", "ringtrace")
WATCH_SECONDS = 0.05
# `python -m benchmarks` repeats the lines that begin with these at its end.
TARGET, SKIPPED = "Target: ", "Skipped: "


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu: float  # seconds. This and the peak of memory include its children, the graph's owner among them
    gigabytes: float
    messages: str

    @classmethod
    def typical(cls, runs: Sequence["Run"]) -> "Run":
        """The median times, and the highest peak."""
        return cls(
            statistics.median(run.seconds for run in runs),
            statistics.median(run.cpu for run in runs),
            max(run.gigabytes for run in runs),
            "".join(run.messages for run in runs),
        )


def gigabytes(processes: Iterable[psutil.Process]) -> float:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e9


def timed(*line: object, folder: Path | None = None) -> Run:
    """Exits with the process's messages if it fails."""
    peak, ended, seen = 0.0, threading.Event(), set(psutil.pids())
    began, spent = time.perf_counter(), sum(os.times()[2:4])
    command = psutil.Popen(
        [sys.executable, *map(str, line)], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )

    def watch() -> None:
        """Asks only new processes for their parents. psutil's `children` asks all of them, every time."""
        nonlocal peak, seen
        family = {command.pid: command}
        while not ended.wait(WATCH_SECONDS):
            # A child counts from its second sighting, since at birth it shows its parent's memory.
            peak = max(peak, gigabytes(family.values()))
            before, seen = seen, set(psutil.pids())
            for pid in sorted(seen - before):
                with suppress(psutil.Error):
                    if (process := psutil.Process(pid)).ppid() in family:
                        family[pid] = process
            family = {pid: process for pid, process in family.items() if pid in seen}

    threading.Thread(target=watch, daemon=True).start()
    messages = command.communicate()[1].decode()
    seconds = time.perf_counter() - began
    ended.set()
    if command.returncode:
        sys.exit(messages or f"{' '.join(map(str, line))} ended with status {command.returncode}.")
    return Run(seconds, sum(os.times()[2:4]) - spent, peak, messages)


def heading() -> None:
    print(f"{f'On {os.cpu_count()} cores':36}{'runs':>5}{'seconds':>9}{'range':>15}", end="")
    print(f"{'CPU':>8}{'GB':>6}{'times as fast':>15}")


def race(
    job: str, programs: Sequence[str], line: Callable[[str, int], Sequence[object]], repeats: int
) -> dict[str, Run]:
    """Runs `line(program, repeat)` in turns, so that a busy spell slows all alike. The first is the peer."""
    rounds = [[timed(*line(program, repeat)) for program in programs] for repeat in range(repeats)]
    typical: dict[str, Run] = {}
    for program, runs in zip(programs, zip(*rounds, strict=True), strict=True):
        run = typical[program] = Run.typical(runs)
        walls = [one.seconds for one in runs]
        print(
            f"{f'{job}, {program}':36}{repeats:5}{run.seconds:9.2f}{f'{min(walls):.2f}-{max(walls):.2f}':>15}"
            f"{run.cpu:8.2f}{run.gigabytes:6.2f}{typical[programs[0]].seconds / run.seconds:15.2f}",
            flush=True,
        )
    return typical


def target(what: str, measured: float, *, least: float = 0, most: float = float("inf")) -> None:
    wanted = f"at least {least:g}" if least else f"at most {most:g}"
    verdict = "met" if least <= measured <= most else "MISSED"
    print(f"{TARGET}{what:68}{measured:8.2f}  {wanted:14}{verdict}", flush=True)
