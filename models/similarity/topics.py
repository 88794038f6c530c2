"""Which story a call tells, guessed from any part of it, so that an opening can find an ending.

A story is a direction among the main axes of whole calls' syllable pairs. A ridge regression from random
parts of calls to their whole group's direction makes the guess.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import linalg, sparse

from models.similarity.features import Floats, Uses
from models.similarity.grams import GRAMS, Hashes, distinct, pack, syllables_of, unpack
from models.similarity.prior import FEWEST_GROUPS, shipped_weights

PAIR = GRAMS[1]
AXES = 48
GAIN = 2.8  # what the same story adds to a score
CALLS_A_GROUP, PARTS_A_CALL = 3, 6
SHORTEST, LONGEST_PART = 400, 1500  # characters


@dataclass(frozen=True)
class Topics:
    hashes: Hashes  # in order: the pairs that many groups of calls say
    rarity: Floats
    slopes: NDArray[np.int8]  # [pairs, axes]
    intercept: Floats

    @classmethod
    def learn(cls, calls: pl.DataFrame, seed: int = 0) -> Self:
        """From text, label and group. Only phishing calls are read."""
        rng = np.random.default_rng(seed)
        calls = calls.filter(pl.col("label") == 1, pl.col("text").str.len_chars() >= SHORTEST)
        calls = calls.filter(pl.int_range(pl.len()).over("group") < CALLS_A_GROUP)
        texts, group = calls["text"].to_list(), calls["group"].rank("dense").to_numpy() - 1
        uses = Uses.of(PAIR, syllables_of(texts))
        hashes, held = np.unique(unpack(distinct(pack(group[uses.call], uses.hashes)))[1], return_counts=True)
        hashes, held = hashes[held >= FEWEST_GROUPS], held[held >= FEWEST_GROUPS]
        rarity = (np.log((group.max() + 1) / held) + 1).astype(np.float32)

        wholes = _unit((np.arange(group.max() + 1)[:, None] == group) @ _counted(texts, hashes, rarity))
        left, spread, _ = linalg.svd(wholes - wholes.mean(axis=0), full_matrices=False)
        stories = _unit((left * spread)[:, :AXES])[group.repeat(PARTS_A_CALL)]
        cut = [_part(text, rng) for text in texts for _ in range(PARTS_A_CALL)]
        parts = _counted(cut, hashes, rarity).toarray()
        usual = parts.mean(axis=0)
        parts -= usual
        gram = parts @ parts.T + np.eye(len(parts), dtype=np.float32)
        slopes = parts.T @ linalg.solve(gram, stories - stories.mean(axis=0), assume_a="pos")
        slopes = np.rint(slopes * 127 / np.abs(slopes).max()).astype(np.int8)
        return cls(hashes, rarity, np.ascontiguousarray(slopes), -usual @ slopes)

    @classmethod
    def shipped(cls) -> Self:
        return cls(**{field.name: shipped_weights()[f"topics.{field.name}"] for field in fields(cls)})

    def weights(self) -> dict[str, NDArray]:
        return {f"topics.{name}": value for name, value in vars(self).items()}

    def of(self, texts: Sequence[str]) -> Floats:
        """[calls, axes]. The product of two is what their stories add to their score."""
        counted = _counted(texts, self.hashes, self.rarity)
        return _unit(counted @ self.slopes.astype(np.float32) + self.intercept) * np.float32(GAIN**0.5)


def _counted(texts: Sequence[str], hashes: Hashes, rarity: Floats) -> sparse.csr_array:
    """[calls, pairs]: TF-IDF, in rows of length 1."""
    uses = Uses.of(PAIR, syllables_of(texts))
    column = hashes.searchsorted(uses.hashes).clip(max=len(hashes) - 1)
    known = hashes[column] == uses.hashes
    call, column = uses.call[known], column[known]
    weights = (1 + np.log(uses.times[known])) * rarity[column]
    weights /= np.sqrt(np.bincount(call, weights**2))[call]
    return sparse.csr_array((weights.astype(np.float32), (call, column)), (len(texts), len(hashes)))


def _unit(rows: Floats) -> Floats:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)


def _part(text: str, rng: np.random.Generator) -> str:
    width = int(min(len(text) * rng.uniform(0.25, 0.55), LONGEST_PART))
    start = rng.integers(len(text) - width)
    return text[start : start + width]
