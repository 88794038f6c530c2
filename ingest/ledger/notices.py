"""Messages about single rows."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

import polars as pl

from records.money import NOTICES


def notices(found: pl.DataFrame, message: Callable[[dict[str, Any]], str]) -> pl.DataFrame:
    return pl.DataFrame([(row["entry"], message(row)) for row in found.to_dicts()], NOTICES, orient="row")


def when(at: datetime) -> str:
    return at.isoformat(" ", "minutes")
