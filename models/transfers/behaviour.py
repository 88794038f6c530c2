"""A mixture fitted on normal transfers, and the flags that it raises."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
import safetensors
import safetensors.numpy

from models.transactions.mixture import Mixture
from models.transfers.entries import entries
from models.transfers.features import FEATURES, NIGHT, features
from models.transfers.figures import figures
from models.transfers.signs import WORDS, in_words, signs
from models.transfers.suspicion import MULE_LIKE, PASSING_ON, SUSPICIOUS
from records.errors import RingtraceError
from records.money import TRANSFER_SCORES

FILE = "behaviour.safetensors"
FORMAT = 1  # of the features: a mixture fitted on others means nothing here
FEWEST_TRANSFERS, FEWEST_ACCOUNTS = 200, 3
COMPONENTS, SAMPLE = 8, 10_000
BLUR = 0.6  # noise added for the fit, so that no feature counts for much just because it never varied
THRESHOLD = 12.0


@dataclass(frozen=True)
class Behaviour:
    mixture: Mixture

    @classmethod
    def fit(cls, transfers: pl.DataFrame, accounts: pl.DataFrame, suspects: Collection[str]) -> Self | None:
        named = accounts["account"].is_in(list(suspects)).to_numpy()
        kept, rows = [], []
        for batch in entries(transfers, accounts):
            seen = figures(batch)
            seen = seen.filter(
                ~pl.Series(named[seen["owner"]]), ~MULE_LIKE.any().over("owner"), ~pl.col("routine")
            )
            kept.append(seen.select("row", "owner"))
            rows.append(features(seen))
        if not kept:
            return None
        normal = pl.concat(kept)
        if normal["row"].n_unique() < FEWEST_TRANSFERS or normal["owner"].n_unique() < FEWEST_ACCOUNTS:
            return None
        random = np.random.default_rng(0)
        sample = random.choice(np.concatenate(rows), SAMPLE)
        return cls(Mixture.fit(sample + random.normal(0, BLUR, sample.shape), COMPONENTS))

    def surprise(self, rows: np.ndarray) -> np.ndarray:
        spreads = np.sqrt((np.linalg.inv(self.mixture.whiteners) ** 2).sum(axis=1)).astype(np.float32)
        joint = np.empty((len(spreads), len(rows)), np.float32)
        for component, (mean, spread) in enumerate(
            zip(self.mixture.means.astype(np.float32), spreads, strict=True)
        ):
            excess = np.maximum((rows - mean) / spread, 0)
            joint[component] = (
                np.log(self.mixture.weights[component]) - np.einsum("ij,ij->i", excess, excess) / 2
            )
        top = joint.max(axis=0)
        return np.maximum(-top - np.log(np.exp(joint - top).sum(axis=0)), 0)

    def score(self, transfers: pl.DataFrame, accounts: pl.DataFrame) -> pl.DataFrame:
        """TRANSFER_SCORES, in the order of `transfers`."""
        scores = np.full(transfers.height, np.nan)
        flags = []
        for batch in entries(transfers, accounts):
            seen = figures(batch)
            surprise = self.surprise(features(seen))
            share = pl.Series(surprise / (surprise + THRESHOLD), dtype=pl.Float64)
            seen = seen.with_columns(score=pl.when(SUSPICIOUS).then(share).otherwise(share / 2))
            np.fmax.at(scores, seen["row"].to_numpy(), seen["score"].to_numpy())
            flags.append(seen.filter(pl.col("score") > 0.5))
        reason = pl.repeat(None, transfers.height, dtype=pl.String, eager=True)
        parts = reason.clone()
        if (
            flags
            and (
                told := pl.concat(flags)
                .sort("deposit", descending=True)
                .unique("row", keep="first")
                .sort("row")
            ).height
        ):
            told = told.with_columns(
                passing_on=PASSING_ON, night=NIGHT, account=accounts["account"][told["owner"]]
            )
            found = [
                {
                    "account": entry["account"],
                    "role": "payee" if entry["deposit"] else "payer",
                    "signs": signs(entry),
                }
                for entry in told.iter_rows(named=True)
            ]
            reason.scatter(told["row"], [in_words(one) for one in found])
            parts.scatter(told["row"], [json.dumps(one) for one in found])
        return _scores(transfers, pl.Series(scores, nan_to_null=True), reason, parts, "no_statement")

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(self.to_bytes()).hexdigest()[:12]

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(self.mixture.arrays() | {"format": np.array([FORMAT])})

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        arrays = safetensors.numpy.load(stored)
        if arrays.pop("format").tolist() != [FORMAT] or arrays["means"].shape[1] != len(FEATURES):
            raise RingtraceError("The transfer model is from another version of Ringtrace. Train it again.")
        return cls(Mixture(**arrays))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE).write_bytes(self.to_bytes())

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls.from_bytes((folder / FILE).read_bytes())
        except (OSError, KeyError, safetensors.SafetensorError) as error:
            raise RingtraceError(f"{folder} holds no model from `train transfers`.") from error


def not_scored(transfers: pl.DataFrame) -> pl.DataFrame:
    """TRANSFER_SCORES for when there is no model."""
    return _scores(
        transfers, pl.lit(None, pl.Float64), pl.lit(None, pl.String), pl.lit(None, pl.String), "too_few"
    )


def _scores(
    transfers: pl.DataFrame,
    score: pl.Series | pl.Expr,
    reason: pl.Series | pl.Expr,
    parts: pl.Series | pl.Expr,
    why_not: str,
) -> pl.DataFrame:
    missing, flagged = pl.col("score").is_null(), pl.col("score") > 0.5
    return (
        transfers.select("transfer")
        .with_columns(score=score, reason=reason, signs=parts)
        .with_columns(
            flagged=flagged.fill_null(False),
            status=pl.when(missing)
            .then(pl.lit("not scored"))
            .when(flagged)
            .then(pl.lit("flagged"))
            .otherwise(pl.lit("not flagged")),
            reason=pl.when(missing).then(pl.lit(WORDS[why_not])).otherwise("reason"),
            signs=pl.when(missing)
            .then(pl.lit(json.dumps({"signs": [{"sign": why_not}]})))
            .otherwise("signs"),
        )
        .select(TRANSFER_SCORES.names())
    )
