"""Stored calls beside one another, and as they came."""

from enum import StrEnum
from typing import Protocol

import polars as pl

from records.errors import RingtraceError


class Missing(StrEnum):
    """Why an original cannot be shown."""

    GONE = "The original file is no longer in the evidence folder. Run ringtrace check."
    ALTERED = "The original file has been altered since it was imported. Run ringtrace check."
    UNREADABLE = "This call can no longer be found in the original file."
    LOCKED = "The original file is protected by a password."
    WRONG_PASSWORD = "This password does not open the original file."


class Locked(RingtraceError):
    """The original needs its password, or another one."""


class Comparing(Protocol):
    def similar(self, call: str, top: int) -> pl.DataFrame:
        """call, other, rank, strength."""

    def original(self, call: str, password: str) -> tuple[str, str]:
        """Its unmasked words and their file's hash, from evidence. Raises Locked or Unavailable."""
