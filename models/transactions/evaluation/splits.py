"""Which rows train, which set the threshold, and which test."""

import numpy as np
import polars as pl

PARTS = ("train", "validation", "test", "unused")
TRAIN, VALIDATION, TEST, UNUSED = range(4)


def at_random(fraud: np.ndarray, seed: int) -> np.ndarray:
    """The paper's: four fifths of the normal rows train. The rest, and the frauds, are halved."""
    random, parts = np.random.default_rng(seed), np.full(len(fraud), TEST)
    normal, frauds = (random.permutation(np.flatnonzero(rows)) for rows in (~fraud, fraud))
    train, rest = np.split(normal, [len(normal) * 4 // 5])
    parts[train] = TRAIN
    parts[rest[: len(rest) // 2]] = parts[frauds[: len(frauds) // 2]] = VALIDATION
    return parts


def by_time(fraud: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The first half's normal rows train, the third quarter validates, and the last tests."""
    parts = np.empty(len(fraud), int)
    for part, rows in enumerate(np.split(order, [len(order) // 2, len(order) * 3 // 4])):
        parts[rows] = part
    parts[(parts == TRAIN) & fraud] = UNUSED
    return parts


def has_twin(rows: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Whether a row's values are also those of a training or validation row."""
    hashes = pl.DataFrame(rows, orient="row").hash_rows()
    return hashes.is_in(hashes.filter(parts <= VALIDATION).implode()).to_numpy()
