"""What the web app needs from the pipeline, which it may not import."""

from enum import StrEnum
from typing import Annotated, Any, Protocol

import polars as pl
from fastapi import Depends, Request

from casefile.folder import Casefile
from graph.store import GraphStore
from records.errors import RingtraceError


class Obstacle(StrEnum):
    """Why a stored score cannot be worked out again turn by turn."""

    NOT_SCORED = "This call has no score."
    MODEL_GONE = "The model or cues that scored this call can no longer be loaded. Run ringtrace rescore."
    MODEL_CHANGED = "The model has changed since this call was scored. Run ringtrace rescore."
    CUES_CHANGED = "The cues have changed since this call was scored. Run ringtrace rescore."


class Unavailable(RingtraceError):
    """The fault is not the request's. From `score_by_turn`, its message is an Obstacle."""


class Pipeline(Protocol):
    def score_by_turn(self, call: str) -> pl.DataFrame:
        """turn, score, flagged, status: the stored call heard as far as each turn. Raises Unavailable."""

    def graph(self) -> GraphStore:
        """Opened on first use, and shared by every thread. Never close it."""

    def provide(self, need: type) -> Any:
        """The one instance of what implements this Protocol from webui.needs."""


def provided(need: type) -> Any:
    """A dependency: `Annotated[Tracing, provided(Tracing)]`."""

    def find(request: Request) -> Any:
        return request.app.state.pipeline.provide(need)

    return Depends(find)


async def _casefile(request: Request) -> Casefile:
    return request.app.state.casefile


def _graph(request: Request) -> GraphStore:
    return request.app.state.pipeline.graph()


OpenCasefile = Annotated[Casefile, Depends(_casefile)]
Graph = Annotated[GraphStore, Depends(_graph)]
