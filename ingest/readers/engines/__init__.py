"""The JSON of speech engines. Each has a FORM, and `segments(document)`, which is None for another's."""

from typing import Any

from pydantic import ValidationError

from ingest.readers.engines import aws_transcribe, clova_speech, whisper
from ingest.readers.segments import Segment
from records.errors import RingtraceError

_ENGINES = [aws_transcribe, clova_speech, whisper]  # Clova's segments would pass for Whisper's


def transcribed(document: dict[str, Any]) -> tuple[list[Segment], str] | None:
    """The segments, and the engine's FORM."""
    for engine in _ENGINES:
        try:
            if (found := engine.segments(document)) is not None:
                return found, engine.FORM
        except ValidationError as error:
            first = error.errors()[0]
            where = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
            cause = first["msg"].split(" or instance of")[0].lower()
            raise RingtraceError(f"it looks like {engine.FORM}, but at {where[1:]}: {cause}") from None
    return None
