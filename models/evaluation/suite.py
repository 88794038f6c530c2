"""Runs experiments into a folder. Each finished trial is a file there, so a stopped run carries on."""

import hashlib
import multiprocessing
import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import polars as pl
import torch

from models.calls.design import NGRAMS
from models.calls.examples import Extract
from models.evaluation.experiments import Experiment, Tables
from models.evaluation.trials import Bench, Trial
from models.metrics import measure
from records.errors import RingtraceError

RATES = (1.0, 0.5, 2.0)  # every row's tuning budget: its learning rates, or the peer's C, times each of these
MOST_WORKERS = 4  # each holds all the examples

_bench: Bench


def _start_worker(calls: pl.DataFrame, new_extract: Callable[[], Extract]) -> None:
    global _bench
    torch.set_num_threads(1)  # the networks are small: one trial a core is faster than one trial on all
    _bench = Bench(calls, new_extract)


def _run_trial(trial: Trial, path: Path, bench: Bench | None = None) -> Path:
    draft = path.with_suffix(".draft")
    (bench or _bench).run(trial).write_parquet(draft)
    return draft.replace(path)


@dataclass(frozen=True)
class Suite:
    bench: Bench
    new_extract: Callable[[], Extract]  # picklable, for the worker processes
    folder: Path
    seeds: int
    steps: int | None
    progress: Callable[[str, int, int | None], None]

    def claim(self, fingerprint: str) -> None:
        """Refuses a folder whose trials came from other calls, cues or settings."""
        marker = self.folder / "fingerprint.txt"
        if marker.exists() and marker.read_text() != fingerprint:
            raise RingtraceError(
                f"{self.folder} holds results for other calls, cues or settings. Give --out a new folder."
            )
        if not marker.exists() and (self.folder.is_file() or any(self.folder.glob("*"))):
            raise RingtraceError(f"{self.folder} is not empty. Give --out a new folder.")
        self.folder.mkdir(parents=True, exist_ok=True)
        marker.write_text(fingerprint)
        (self.folder / "predictions").mkdir(exist_ok=True)

    def run(self, experiments: dict[str, Experiment]) -> dict[str, Tables]:
        tuned = dict.fromkeys(cell for e in experiments.values() if e.tuned for cell in e.cells)
        candidates = {
            cell: [Trial(*cell, 0, rate, self.steps, tuning=True) for rate in RATES] for cell in tuned
        }
        workers = ProcessPoolExecutor(
            min(os.cpu_count() or 1, MOST_WORKERS),
            multiprocessing.get_context("spawn"),
            _start_worker,
            (self.bench.calls, self.new_extract),
        )
        try:
            self._complete(workers, "Tuning", [trial for trials in candidates.values() for trial in trials])
            rates = {cell: min(trials, key=self._validation_loss).rate for cell, trials in candidates.items()}
            plans = {
                name: [
                    Trial(*cell, seed, rates[cell] if experiment.tuned else 1.0, self.steps)
                    for cell in experiment.cells
                    for seed in range(self.seeds)
                ]
                for name, experiment in experiments.items()
            }
            self._complete(workers, "Running trials", [trial for plan in plans.values() for trial in plan])
        finally:
            workers.shutdown(cancel_futures=True)
        return {
            name: experiments[name].tabulate(
                pl.concat(pl.read_parquet(self._path(trial), glob=False) for trial in plan)
            )
            for name, plan in plans.items()
        }

    def _path(self, trial: Trial) -> Path:
        """The hash keeps apart names that differ only in what a file name cannot hold."""
        readable = re.sub(r"[^\w.]+", "-", trial.name)[:120]
        return (
            self.folder
            / "predictions"
            / f"{readable}-{hashlib.sha256(trial.name.encode()).hexdigest()[:6]}.parquet"
        )

    def _complete(self, workers: ProcessPoolExecutor, stage: str, trials: Sequence[Trial]) -> None:
        trials = list(dict.fromkeys(trials))
        missing = [trial for trial in trials if not self._path(trial).exists()]
        # A transformer's trials run here, so that it reads the calls once and not once in every worker.
        heavy = [trial for trial in missing if trial.row.design.encoder != NGRAMS]
        running = [workers.submit(_run_trial, t, self._path(t)) for t in missing if t not in heavy]
        done = len(trials) - len(missing)
        if missing:
            self.progress(stage, done, len(trials))
        in_workers = (finished.result() for finished in as_completed(running))
        for _ in chain(in_workers, (_run_trial(trial, self._path(trial), self.bench) for trial in heavy)):
            done += 1
            self.progress(stage, done, len(trials))

    def _validation_loss(self, trial: Trial) -> float:
        """The Brier score, since F1 ties too often on a saturated benchmark to choose by."""
        return measure(pl.read_parquet(self._path(trial), glob=False))["brier"] or 0.0
