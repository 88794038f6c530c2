"""The mappings of columns that a workspace remembers."""

from typing import Protocol

import polars as pl


class Layouts(Protocol):
    def saved(self) -> pl.DataFrame:
        """name, kind, bank and marks."""

    def forget(self, name: str) -> None:
        """Rows that were imported with it stay."""
