"""The rows of finished batches, kept so that a run that stops can go on where it was."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Self

import polars as pl

from ringtrace.cluster.worker import Job
from ringtrace.output import save


@dataclass(frozen=True)
class Part:
    path: Path

    @classmethod
    def of(cls, folder: Path, job: Job, batch: pl.DataFrame) -> Self:
        """Named by all that its rows depend on, so it can never stand in for another batch's."""
        digest = sha256(repr(job).encode() + batch.write_ndjson().encode())
        return cls(folder / f"{digest.hexdigest()}.parquet")

    def recall(self) -> pl.DataFrame | None:
        """None if it is missing, or if a power cut left it damaged."""
        try:
            return pl.read_parquet(self.path.read_bytes())
        except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
            return None

    def keep(self, rows: pl.DataFrame) -> None:
        self.path.parent.mkdir(mode=0o700, exist_ok=True)
        save(rows, self.path)
