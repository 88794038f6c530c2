"""What the web app needs from the pipeline, which it may not import."""

from enum import StrEnum
from typing import Protocol

import polars as pl

from records.errors import RingtraceError


class Obstacle(StrEnum):
    """Why a stored score cannot be worked out again turn by turn."""

    NOT_SCORED = "This call has no score."
    MODEL_GONE = "The model or cues that scored this call can no longer be loaded. Run ringtrace rescore."
    MODEL_CHANGED = "The model has changed since this call was scored. Run ringtrace rescore."
    CUES_CHANGED = "The cues have changed since this call was scored. Run ringtrace rescore."


class Unavailable(RingtraceError):
    """Its message is an Obstacle."""


class Pipeline(Protocol):
    def score_by_turn(self, call: str) -> pl.DataFrame:
        """turn, score, flagged, status: the stored call heard as far as each turn. Raises Unavailable."""
