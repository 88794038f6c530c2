"""How common each run of syllables is in calls at large, so that a workspace of two can tell a greeting."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Self

import numpy as np
import polars as pl
import safetensors.numpy
from numpy.typing import NDArray

from models.similarity.grams import GRAMS, Hashes, distinct, pack, syllables_of, unpack

BITS = 20
# What fewer groups of calls say is left out, so nothing of any one call is in the table.
FEWEST_GROUPS = 8
# The shares of calls between which a run goes from telling to a commonplace.
RARE, COMMON = 0.005, 0.05
COMMONPLACE = 0.1  # what one still counts for

_SHARES = (np.arange(256, dtype=np.float32) / 255) ** 2
_RARITY = np.interp(np.log(_SHARES + 1e-9), np.log([RARE, COMMON]), [1, COMMONPLACE])


@cache
def shipped_weights() -> dict[str, NDArray]:
    return safetensors.numpy.load(files("models.similarity").joinpath("shipped.safetensors").read_bytes())


@dataclass(frozen=True)
class Prior:
    levels: NDArray[np.uint8]  # by a hash's first bits: 255 times the root of the share of calls that hold it

    @classmethod
    def learn(cls, calls: pl.DataFrame) -> Self:
        """From text, label and group. A run is as common as it is under the label where it is commoner."""
        shares = np.zeros(1 << BITS)
        for part in calls.partition_by("label"):
            syllables, group = syllables_of(part["text"].to_list()), part["group"].rank("dense").to_numpy()
            call, hashes = unpack(np.concatenate([gram.distinct(syllables) for gram in GRAMS]))
            held, counts = np.unique(unpack(distinct(pack(group[call], hashes)))[1], return_counts=True)
            kept = counts >= FEWEST_GROUPS
            np.maximum.at(shares, held[kept] >> (32 - BITS), counts[kept] / group.max())
        return cls(np.rint(np.sqrt(shares) * 255).astype(np.uint8))

    @classmethod
    @cache
    def shipped(cls) -> Self:
        weights, levels = shipped_weights(), np.zeros(1 << BITS, np.uint8)
        levels[np.unpackbits(weights["prior.held"]).astype(bool)] = weights["prior.levels"]
        return cls(levels)

    def weights(self) -> dict[str, NDArray]:
        return {"prior.held": np.packbits(self.levels > 0), "prior.levels": self.levels[self.levels > 0]}

    def share(self, hashes: Hashes) -> NDArray[np.float32]:
        return _SHARES[self.levels[hashes >> (32 - BITS)]]

    def rarity(self, hashes: Hashes) -> NDArray[np.float64]:
        """1 for what few calls say, and less for a commonplace."""
        return _RARITY[self.levels[hashes >> (32 - BITS)]]
