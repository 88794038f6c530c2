"""AWS Transcribe: `results.items`, a word or a mark each, and their speakers or channels."""

from bisect import bisect_right
from typing import Any

from pydantic import AliasChoices, AliasPath, Field

from ingest.readers.engines.shapes import Many, Shape
from ingest.readers.segments import Segment

FORM = "AWS Transcribe JSON"
_PAUSE = 1.5  # seconds of silence that end a segment


class _Timed(Shape):
    start_time: float | None = None
    end_time: float | None = None
    speaker: str | None = Field(None, validation_alias=AliasChoices("speaker_label", "channel_label"))


class _Item(_Timed):
    content: str = Field(validation_alias=AliasPath("alternatives", 0, "content"))
    type: str = "pronunciation"


class _Stretch(_Timed):
    items: Many[_Timed] = Field(default_factory=list)


class _Transcript(Shape):
    transcript: str | None = None


class _Results(Shape):
    transcripts: Many[_Transcript] = Field(default_factory=list)
    items: Many[_Item] = Field(default_factory=list)
    stretches: Many[_Stretch] = Field(
        default_factory=list,
        validation_alias=AliasChoices(
            AliasPath("speaker_labels", "segments"), AliasPath("channel_labels", "channels")
        ),
    )


class _Job(Shape):
    results: _Results


def segments(document: dict[str, Any]) -> list[Segment] | None:
    if not isinstance(found := document.get("results"), dict) or not found.keys() & {"transcripts", "items"}:
        return None
    results = _Job.model_validate(document).results
    if not results.items:
        return [Segment(None, None, part.transcript or "") for part in results.transcripts]
    _name_speakers(results)
    runs: list[tuple[_Item, list[str]]] = []
    last = results.items[0]
    for item in results.items:
        if runs and item.type == "punctuation":
            runs[-1][1].append(item.content)
            continue
        paused = (item.start_time or 0) - (last.end_time or item.start_time or 0) > _PAUSE
        if not runs or paused or item.speaker != last.speaker or runs[-1][1][-1] in (".", "?", "!"):
            runs.append((item, []))
        runs[-1][1].append(f" {item.content}")
        last = item
    return [Segment(first.start_time, first.speaker, "".join(words).strip()) for first, words in runs]


def _name_speakers(results: _Results) -> None:
    """Older jobs name the speakers apart from the words, by the words' times or by their own."""
    listed = {(item.start_time, item.end_time): s.speaker for s in results.stretches for item in s.items}
    stretches = sorted((s.start_time, s.speaker or "") for s in results.stretches if s.start_time is not None)
    for item in results.items:
        if item.start_time is not None and not item.speaker:
            before = bisect_right(stretches, item.start_time, key=lambda stretch: stretch[0])
            around = stretches[before - 1][1] if before else None
            item.speaker = listed.get((item.start_time, item.end_time), around)
