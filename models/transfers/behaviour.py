"""A mixture fitted on normal transfers, and the flags that it raises."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
import safetensors.numpy

from models.status import STATUS
from models.transactions.mixture import Mixture
from models.transfers.entries import entries
from models.transfers.features import FEATURES, features
from models.transfers.figures import figures
from models.transfers.signs import NO_STATEMENT, TOO_FEW, reasons
from models.transfers.surprise import surprise
from models.transfers.suspicion import SUSPICIOUS, UNDER_SUSPICION
from records.errors import RingtraceError
from records.money import TRANSFER_SCORES

FILE = "behaviour.safetensors"
FORMAT = 1  # of the features: a mixture fitted on others means nothing here
FEWEST_TRANSFERS, FEWEST_ACCOUNTS = 200, 3
COMPONENTS, SAMPLE = 8, 10_000
BLUR = 0.6  # noise added for the fit, so that no feature counts for much only because it never varied
DOUBT = 3  # a few accounts show only part of what is normal: with this many, the noise's variance doubles
THRESHOLD = 14.0  # of surprise. A quantile would flag a fixed share of an honest workspace.
THRESHOLD_IF_REPORTED = 4.0  # in the days round a deposit that a victim reported
FLAGGED = 0.5  # the score at the threshold


@dataclass(frozen=True, eq=False)
class Behaviour:
    mixture: Mixture

    @classmethod
    def fit(cls, transfers: pl.DataFrame, accounts: pl.DataFrame, suspects: Collection[str]) -> Self | None:
        """None when too little is left without the suspects, the victims and whatever looks like a mule."""
        accounts = accounts.sort("account")
        named = accounts["account"].is_in(list(suspects)) | accounts["victim"].fill_null(False)
        normal = pl.DataFrame()
        enough = False
        for batch in entries(transfers, accounts.filter(~named)):
            kept = figures(batch).filter(~UNDER_SUSPICION, ~pl.col("routine"))
            normal = pl.concat([normal, kept])
            enough = normal["row"].n_unique() >= FEWEST_TRANSFERS
            enough &= normal["owner"].n_unique() >= FEWEST_ACCOUNTS
            if enough and normal.height >= 5 * SAMPLE:  # a batch is a fair sample of the accounts
                break
        if not enough:
            return None
        random = np.random.default_rng(0)
        sample = features(normal[random.integers(normal.height, size=SAMPLE)])
        blur = BLUR * np.sqrt(1 + DOUBT / normal["owner"].n_unique())
        return cls(Mixture.fit(sample + random.normal(0, blur, sample.shape), COMPONENTS))

    def score(self, transfers: pl.DataFrame, accounts: pl.DataFrame) -> pl.DataFrame:
        """TRANSFER_SCORES, in the order given. A transfer takes the higher of its two ends' scores.

        Each depends on the rows of its two accounts and on the transfers that touch them, and no more.
        """
        scores, told = np.full(transfers.height, np.nan), []
        for batch in entries(transfers, accounts):
            seen = figures(batch)
            surprising = pl.lit(surprise(self.mixture, features(seen)))
            threshold = pl.when(pl.col("reports") > 0).then(THRESHOLD_IF_REPORTED).otherwise(THRESHOLD)
            scaled = surprising / (surprising + threshold)
            seen = seen.with_columns(score=pl.when(SUSPICIOUS).then(scaled).otherwise(scaled * FLAGGED))
            np.fmax.at(scores, seen["row"].to_numpy(), seen["score"].to_numpy())
            told.append(reasons(seen.filter(pl.col("score") > FLAGGED), accounts))
        found = transfers.select("transfer", score=pl.Series(scores, nan_to_null=True))
        if told:
            # The payee is named first: the payer may be a victim whom nobody has reported.
            said = pl.concat(told).sort("deposit").unique("row", keep="last")
            found = found.with_row_index("row").join(said, "row", "left", maintain_order="left")
        return _with_status(found, NO_STATEMENT)

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(self.to_bytes()).hexdigest()[:12]

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(self.mixture.arrays() | {"format": np.array([FORMAT])})

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        arrays = safetensors.numpy.load(stored)
        if arrays.pop("format").tolist() != [FORMAT] or arrays["means"].shape[1:] != (len(FEATURES),):
            raise RingtraceError("The transfer model is from another version of Ringtrace. Train it again.")
        return cls(Mixture(**arrays))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE).write_bytes(self.to_bytes())

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls.from_bytes((folder / FILE).read_bytes())
        except (OSError, KeyError, TypeError, safetensors.SafetensorError) as error:
            raise RingtraceError(f"{folder} holds no model from `train transfers`.") from error


def reported_payees(transfers: pl.DataFrame) -> list[str]:
    return transfers.drop_nulls("report")["to_account"].drop_nulls().unique().to_list()


def not_scored(transfers: pl.DataFrame) -> pl.DataFrame:
    """TRANSFER_SCORES for when there is no model."""
    return _with_status(transfers.select("transfer").with_columns(score=pl.lit(None, pl.Float64)), TOO_FEW)


def _with_status(scores: pl.DataFrame, why_not: dict[str, str]) -> pl.DataFrame:
    missing = pl.col("score").is_null()
    told = {
        name: pl.when(missing).then(pl.lit(said)).otherwise(name if name in scores.columns else None)
        for name, said in why_not.items()
    }
    scores = scores.with_columns(flagged=(pl.col("score") > FLAGGED).fill_null(False))
    return scores.with_columns(status=STATUS, **told).select(TRANSFER_SCORES.names())
