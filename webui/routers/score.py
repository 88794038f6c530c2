"""Scoring a call in progress."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from webui.access.roles import Viewer, reads_only
from webui.calls.shapes import Fact, Scored
from webui.needs.live import Listening
from webui.pipeline import provided

LONGEST = 100_000  # characters: some four hours of speech

router = APIRouter()


class Words(BaseModel):
    text: str = Field(
        max_length=LONGEST, description="All the words so far, with or without speakers' labels."
    )


class LiveScore(Scored):
    text: str = Field(description="Masked, one turn a line. The facts' `start` and `end` count in it.")
    facts: list[Fact] = Field(description="Most attended first.")


@router.post("/api/score", response_model=LiveScore)
@reads_only
def score(person: Viewer, listening: Annotated[Listening, provided(Listening)], words: Words) -> Any:
    """The score that these words would get if they were imported now. They are neither stored nor logged."""
    return listening.score(words.text)
