"""A trained scorer, and its answer for a table."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from models.status import STATUS
from models.transactions import cells, reasons, supervised
from models.transactions.density import Density, Method
from models.transactions.forest import Forest
from models.transactions.scaling import Scaling

ROW_SCORES = pl.Schema(
    {"score": pl.Float64(), "flagged": pl.Boolean(), "status": pl.String(), "reason": pl.String()}
)
BLOCK = 8192  # rows at a time
DECIMALS = 6  # the digits beyond depend on a row's place in its block


def scorable(rows: np.ndarray, optional: np.ndarray) -> np.ndarray:
    """A row may lack up to half of its values, in the columns that normal rows leave blank too."""
    blank = np.isnan(rows)
    return ~(np.isinf(rows) | (blank & ~optional)).any(axis=1) & (2 * blank.sum(axis=1) <= rows.shape[1])


@dataclass(frozen=True)
class Scorer:
    method: Method
    columns: list[str]
    threshold: float
    scaling: Scaling
    density: Density
    gate: supervised.Gate | None = None
    forest: Forest | None = None

    def answer(self, table: pl.DataFrame, title: str = "The table") -> pl.DataFrame:
        """ROW_SCORES, in the table's order."""
        numbers = cells.frame(table, self.columns, title)
        with threadpool_limits(1), ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as threads:
            blocks = list(threads.map(self._scores, numbers.iter_slices(BLOCK)))
        scores = np.concatenate([np.empty(0), *(scores for scores, _ in blocks)])
        whole = np.concatenate([np.empty(0, bool), *(whole for _, whole in blocks)])
        flagged = scores > self.threshold
        told = np.flatnonzero(flagged | ~whole)
        reason = pl.repeat(None, len(scores), dtype=pl.String, eager=True)
        if len(told):
            parts = np.array_split(told, 1 + len(told) // (8 * BLOCK))
            reason.scatter(told, pl.concat(self._reasons(numbers[p].to_numpy(), scores[p]) for p in parts))
        answer = pl.DataFrame({"score": scores, "flagged": flagged}, nan_to_null=True)
        return answer.with_columns(status=STATUS, reason=reason)

    def _scores(self, numbers: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """NaN for a row that cannot be scored, and whether each row has all its values."""
        rows = numbers.to_numpy()
        whole = np.isfinite(rows).all(axis=1)
        if whole.all():
            return self._judge(self.scaling.apply(rows)), whole
        scores, able = np.full(len(rows), np.nan), scorable(rows, self.scaling.optional)
        scores[able] = self._judge(self.density.complete(self.scaling.apply(rows[able])))
        return scores, whole

    def _judge(self, scaled: np.ndarray) -> np.ndarray:
        scores = self.density.score(scaled)
        if self.gate and self.forest:
            scores = supervised.score(self.gate, self.forest, supervised.features(scaled, scores))
        return scores.round(DECIMALS)

    def _reasons(self, rows: np.ndarray, scores: np.ndarray) -> pl.Series:
        flagged = np.flatnonzero(scores > self.threshold)
        evidence = pl.repeat(None, len(rows), dtype=pl.String, eager=True)
        if len(flagged):
            scaled = self.density.complete(self.scaling.apply(rows[flagged]))
            deviations = self.density.deviations(scaled)
            said = reasons.unusual(self.columns, self.scaling, rows[flagged], scaled, deviations)
            evidence.scatter(flagged, "like the known frauds; " + said if self.forest else said)
        faults = [
            reasons.listed("not a number: ", self.columns, np.isinf(rows)),
            reasons.listed("blank: ", self.columns, np.isnan(rows)),
        ]
        return pl.select(pl.concat_str([evidence, *faults], separator="; ", ignore_nulls=True)).to_series()
