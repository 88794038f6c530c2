"""Clova Speech: `segments`, with times in milliseconds."""

from typing import Any

from pydantic import AliasChoices, AliasPath, Field

from ingest.readers.engines.shapes import Many, Shape
from ingest.readers.segments import Segment
from ingest.stamps import MILLISECONDS_FROM
from records.errors import RingtraceError

FORM = "Clova Speech JSON"


class _Speaker(Shape):
    name: str | None = None
    label: str | None = None


class _Segment(Shape):
    start: float | None = None
    text: str
    edited: str | None = Field(None, alias="textEdited")  # as a person corrected it
    speaker: _Speaker | str | None = Field(
        None, validation_alias=AliasChoices("speaker", AliasPath("diarization", "label"))
    )


class _Result(Shape):
    segments: Many[_Segment]


def segments(document: dict[str, Any]) -> list[Segment] | None:
    parts = document.get("segments")
    if document.get("result") in ("FAILED", "PROCESSING", "WAITING", "TIMEOUT") and not parts:
        raise RingtraceError(f"Clova Speech gave no transcript: its result is {document['result']}")
    if not isinstance(parts, list) or not any(isinstance(part, dict) and _is_clovas(part) for part in parts):
        return None
    return [
        Segment(
            None if part.start is None else part.start / 1000,
            (part.speaker.name or part.speaker.label) if isinstance(part.speaker, _Speaker) else part.speaker,
            part.edited or part.text,
        )
        for part in _Result.model_validate(document).segments
    ]


def _is_clovas(part: dict[str, Any]) -> bool:
    if isinstance(part.get("speaker"), dict) or part.keys() & {"textEdited", "diarization"}:
        return True
    start, end = part.get("start"), part.get("end")
    return isinstance(start, int) and isinstance(end, int) and end - start >= MILLISECONDS_FROM
