"""Extremely randomised trees, grown by scikit-learn and kept as plain arrays."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

TREES = 150
BLOCK = 512  # rows at a time


def grow(rows: np.ndarray, fraud: np.ndarray, seed: int) -> Any:
    from sklearn.ensemble import ExtraTreesClassifier

    return ExtraTreesClassifier(TREES, criterion="entropy", random_state=seed, n_jobs=-1).fit(rows, fraud)


@dataclass(frozen=True)
class Forest:
    """The nodes of all the trees, end to end."""

    roots: np.ndarray  # [trees]
    children: np.ndarray  # [nodes, 2]: for a value up to the cut, and above it; -1 at a leaf
    columns: np.ndarray  # [nodes]
    cuts: np.ndarray  # [nodes]
    shares: np.ndarray  # [nodes]: of frauds, among the training rows that reached it

    def __post_init__(self) -> None:
        if not ((self.children > np.arange(len(self.cuts))[:, None]) | (self.children == -1)).all():
            raise ValueError("a tree has a loop")

    @classmethod
    def of(cls, grown: Any) -> Self:
        trees = [estimator.tree_ for estimator in grown.estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        children = np.concatenate([np.c_[tree.children_left, tree.children_right] for tree in trees])
        frauds = grown.classes_.astype(bool)
        return cls(
            roots,
            np.where(children < 0, -1, children + np.repeat(roots, sizes)[:, None]),
            np.concatenate([tree.feature.clip(0) for tree in trees]),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate([tree.value[:, 0, frauds].sum(axis=1) for tree in trees]),
        )

    def score(self, rows: np.ndarray) -> np.ndarray:
        """[rows]: the trees' mean vote for fraud."""
        rows = rows.astype(np.float32)  # as they were grown
        blocks = [self._votes(rows[start : start + BLOCK]) for start in range(0, len(rows), BLOCK)]
        return np.concatenate([np.empty(0), *blocks]) / len(self.roots)

    def _votes(self, rows: np.ndarray) -> np.ndarray:
        """Every row goes down every tree at once, a level at a time."""
        (count, width), cells, children = rows.shape, rows.ravel(), self.children.ravel()
        votes, start = np.zeros(count), np.repeat(np.arange(count) * width, len(self.roots))
        node = np.tile(self.roots, count)
        while len(node):
            below = children[2 * node + (cells[start + self.columns[node]] > self.cuts[node])]
            ended, going = np.flatnonzero(below < 0), np.flatnonzero(below >= 0)
            votes += np.bincount(start[ended] // width, self.shares[node[ended]], count)
            node, start = below[going], start[going]
        return votes
