"""Trains every scorer on every split, exactly as `train transactions` would, and tests it once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from sklearn.metrics import average_precision_score

from models.transactions import cells, columns
from models.transactions.density import Method
from models.transactions.evaluation import baselines, splits
from models.transactions.evaluation.splits import TEST, TRAIN, VALIDATION
from models.transactions.lessons import Lessons
from models.transactions.threshold import Curve, figures
from models.transactions.training import FEWEST_FRAUDS_SUPERVISED, train
from records.errors import RingtraceError

PAPER, NO_TWINS, BY_TIME = "paper", "paper, no twins in the test", "by time"
MEASURES = ("f2", "precision", "recall", "average_precision")
FEWEST_FRAUDS, FEWEST_NORMAL_ROWS = 20, 200
TABLE = "The table"


@dataclass(frozen=True)
class Trial:
    scorer: str
    threshold: float
    curve: Curve | None  # on the validation rows
    scores: np.ndarray  # of the test rows; -inf where there is none


@dataclass
class Experiments:
    table: pl.DataFrame  # with no blank label
    fraud: np.ndarray
    keep: Sequence[str] = ()
    ignore: Sequence[str] = ()
    runs: list[dict[str, Any]] = field(default_factory=list)
    first: dict[str, list[Trial]] = field(default_factory=dict)  # each split's trials at the first seed
    parts: list[tuple[str, int, np.ndarray]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.fraud.sum() < FEWEST_FRAUDS or (~self.fraud).sum() < FEWEST_NORMAL_ROWS:
            raise RingtraceError(
                f"The experiments need {FEWEST_FRAUDS} frauds and {FEWEST_NORMAL_ROWS} normal rows; "
                f"there are {self.fraud.sum():,} and {(~self.fraud).sum():,}."
            )
        lessons = Lessons.of(self.table, None, keep=self.keep, ignore=self.ignore)
        self.left_out, self.columns = lessons.left_out, lessons.columns
        self.rows = cells.frame(self.table, self.columns, TABLE).to_numpy()

    def run(self, seeds: int, time: str | None, progress: Callable[[str, int, int], None]) -> None:
        planned = [(PAPER, seed, splits.at_random(self.fraud, seed)) for seed in range(seeds)]
        timed = splits.by_time(self.fraud, self._order(time))
        if all(self.fraud[timed == part].any() for part in (VALIDATION, TEST)):
            planned += [(BY_TIME, seed, timed) for seed in range(seeds)]
        else:
            self.notes.append("There is no split by time: the third or the last quarter has no fraud.")
        for done, (split, seed, parts) in enumerate(planned):
            progress("Training and testing", done, len(planned))
            self.parts.append((split, seed, parts))
            trials, fraud = [*self._ours(parts, seed)], self.fraud[parts == TEST]
            if split == PAPER or seed == 0:  # the baselines have no seed of their own
                trials += self._baselines(parts)
            self.first.setdefault(split, trials)
            tested = {split: np.full(len(fraud), True)}
            if split == PAPER:
                tested[NO_TWINS] = ~splits.has_twin(self.rows, parts)[parts == TEST]
            self.runs += [
                {"split": name, "scorer": trial.scorer, "seed": seed}
                | _measure(trial.scores[rows], fraud[rows], trial.threshold)
                for name, rows in tested.items()
                for trial in trials
                if fraud[rows].any()
            ]

    def _order(self, time: str | None) -> np.ndarray:
        time = time or next((name for name, why in self.left_out.items() if why == columns.TIME), None)
        self.notes.append(f"Time is taken from {f'the column {time}' if time else 'the order of the rows'}.")
        if time is None:
            return np.arange(len(self.table))
        (column,) = cells.find(self.table, [time], TABLE)
        if column.dtype == pl.String and (numbers := cells.numbers(column)).is_finite().all():
            column = numbers
        if column.null_count() or (column.dtype == pl.String and not column.str.contains(_ISO).all()):
            raise RingtraceError(
                f"The rows cannot be ordered by {time}: every cell must be a number, or a time such as "
                "2024-03-09 14:05. Give --time another column, or --ignore this one to use the rows' order."
            )
        return np.argsort(column.rank("min").to_numpy(), kind="stable")

    def _ours(self, parts: np.ndarray, seed: int) -> Iterator[Trial]:
        normal, labelled, test = (self.table.filter(parts == part) for part in (TRAIN, VALIDATION, TEST))
        lessons = Lessons.of(normal, labelled, seed, self.keep, self.ignore)
        for method in Method:
            if method != Method.SUPERVISED or len(lessons.frauds) >= FEWEST_FRAUDS_SUPERVISED:
                training = train(lessons, method, seed=seed)
                scorer = training.scorer
                scores = scorer.answer(test)["score"].fill_null(-np.inf).to_numpy()
                yield Trial(method.value, scorer.threshold, training.curve, scores)

    def _baselines(self, parts: np.ndarray) -> Iterator[Trial]:
        clocks = [
            name
            for name, why in self.left_out.items()
            if why in (columns.TIME, columns.RUNNING) and self.table[name].dtype.is_numeric()
        ]
        names = [name for name in self.table.columns if name in clocks or name in self.columns]
        rows = baselines.prepared(cells.frame(self.table, names, TABLE).to_numpy(), parts == TRAIN)
        fraud = self.fraud[parts == VALIDATION]
        for name, fit in baselines.BASELINES.items():
            score = fit(rows[parts == TRAIN])
            scores = score(rows[parts == VALIDATION])
            curve = Curve.of(scores[fraud], scores[~fraud])
            yield Trial(name, curve.best(), curve, score(rows[parts == TEST]))

    def tables(self) -> dict[str, pl.DataFrame]:
        runs = pl.DataFrame(self.runs)
        summary = runs.group_by("split", "scorer", maintain_order=True).agg(
            *(e for m in MEASURES for e in (pl.mean(m), pl.std(m).alias(f"{m} sd"))), runs=pl.len()
        )
        sizes = runs.filter(scorer=Method.GMM.value).select("split", "seed", "test_rows", "test_frauds")
        return {"summary": summary, "runs": runs, "tests": sizes.sort("split", "seed")}


_ISO = r"^\d{4}[-./]\d\d[-./]\d\d([ T]\d\d:.*)?$"  # sorts as text


def _measure(scores: np.ndarray, fraud: np.ndarray, threshold: float) -> dict[str, Any]:
    flagged = scores > threshold
    return figures(scores[fraud], scores[~fraud], threshold) | {
        "average_precision": float(average_precision_score(fraud, np.nan_to_num(scores, neginf=-1e300))),
        "threshold": threshold,
        "caught": int((flagged & fraud).sum()),
        "false_alarms": int((flagged & ~fraud).sum()),
        "not_scored": int(np.isinf(scores).sum()),
        "test_frauds": int(fraud.sum()),
        "test_rows": len(fraud),
    }
