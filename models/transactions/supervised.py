"""A classifier over the columns and the mixture's score, in two stages.

A logistic regression clears the plainly honest rows, and trees judge the rest. The trees thus learn from the
hardest of very many normal rows, and most rows cost one dot product to score.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from models.transactions.forest import Forest, grow

FOLDS = 5
HONEST_PASSED, FRAUDS_PASSED = 0.05, 0.95  # by the gate, at least
FEWEST_PASSED, MOST_LEARNED = 2_000, 30_000  # honest rows


@dataclass(frozen=True)
class Gate:
    weights: np.ndarray  # [features]
    bar: np.ndarray  # [1]

    @classmethod
    def fit(cls, frauds: np.ndarray, honest: np.ndarray) -> Self:
        from sklearn.linear_model import LogisticRegression

        regression = LogisticRegression(C=0.01, class_weight="balanced", max_iter=1000)
        with threadpool_limits(1):
            weights = regression.fit(*_labelled(frauds, honest[:MOST_LEARNED])).coef_[0]
        share = max(HONEST_PASSED, FEWEST_PASSED / len(honest))
        if share >= 1:
            return cls(weights, np.array([-np.inf]))
        bar = min(np.quantile(honest @ weights, 1 - share), np.quantile(frauds @ weights, 1 - FRAUDS_PASSED))
        return cls(weights, np.array([bar]))

    def admit(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which rows pass, and those rows with the regression's opinion as one more feature."""
        opinion = features @ self.weights
        passed = opinion >= self.bar - 1e-9
        return passed, np.c_[features[passed], opinion[passed]]


def features(rows: np.ndarray, density_scores: np.ndarray) -> np.ndarray:
    return np.c_[rows, np.arcsinh(density_scores / np.sqrt(rows.shape[1]))]


def fit(frauds: np.ndarray, honest: np.ndarray, seed: int) -> tuple[Gate, Forest]:
    """From features, with the honest rows in random order."""
    gate = Gate.fit(frauds, honest)
    hard = gate.admit(frauds)[1], gate.admit(honest)[1][:MOST_LEARNED]
    return gate, Forest.of(grow(*_labelled(*hard), seed))


def score(gate: Gate, forest: Forest, features: np.ndarray) -> np.ndarray:
    """From 0 to 1."""
    scores, (passed, hard) = np.zeros(len(features)), gate.admit(features)
    scores[passed] = forest.score(hard)
    return scores


def held_out_scores(frauds: np.ndarray, honest: np.ndarray, seed: int) -> list[np.ndarray]:
    """The frauds' scores and the honest rows', each from a fit that saw neither the row nor a copy of it.
    Trees remember their rows, so no other score can set a threshold."""
    kinds = [(rows, _folds(rows, seed), np.empty(len(rows))) for rows in (frauds, honest)]
    for fold in range(FOLDS):
        taught_frauds, taught_honest = (rows[folds != fold] for rows, folds, _ in kinds)
        gate, forest = fit(taught_frauds, taught_honest, seed)
        for rows, folds, scores in kinds:
            scores[folds == fold] = score(gate, forest, rows[folds == fold])
    return [scores for _, _, scores in kinds]


def _folds(rows: np.ndarray, seed: int) -> np.ndarray:
    random = np.random.default_rng(seed)
    distinct, group = np.unique((rows @ random.normal(size=rows.shape[1])).round(9), return_inverse=True)
    if len(distinct) < len(rows) / 3:  # the columns take few values, so new rows will be copies as well
        return random.permutation(len(rows)) % FOLDS
    return random.permutation(len(distinct))[group] % FOLDS


def _labelled(frauds: np.ndarray, honest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate([frauds, honest]), np.arange(len(frauds) + len(honest)) < len(frauds)
