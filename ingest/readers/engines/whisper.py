"""Whisper's `segments`, with WhisperX's speakers; Transformers' `chunks`; whisper.cpp's `transcription`."""

from typing import Any

from pydantic import AliasChoices, AliasPath, Field

from ingest.readers.engines.shapes import Many, Shape
from ingest.readers.segments import Segment

FORM = "Whisper JSON"
_LISTS = ("segments", "chunks", "transcription")


class _Segment(Shape):
    text: str
    speaker: str | None = None
    start: float | None = Field(None, validation_alias=AliasChoices("start", AliasPath("timestamp", 0)))
    milliseconds: float | None = Field(None, validation_alias=AliasPath("offsets", "from"))


class _Result(Shape):
    segments: Many[_Segment] = Field(validation_alias=AliasChoices(*_LISTS))
    text: str | None = None


def segments(document: dict[str, Any]) -> list[Segment] | None:
    if not any(isinstance(document.get(name), list) for name in _LISTS):
        return None
    result = _Result.model_validate(document)
    return [
        Segment(
            part.start if part.milliseconds is None else part.milliseconds / 1000, part.speaker, part.text
        )
        for part in result.segments
    ] or [Segment(None, None, result.text or "")]
