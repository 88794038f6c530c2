"""From segments of speech to a call, written as a transcript whose labels and times cannot be misread."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ingest.identifiers.file_names import numbers_in_name
from ingest.readers import limits
from ingest.readers.source import SourceFile, composed
from records.errors import RingtraceError
from records.frames import RAW_CALLS

_SEGMENTS = pl.Schema({"second": pl.Float64(), "speaker": pl.String(), "text": pl.String()})
_LATEST = 99 * 3600  # a stamp has two digits for the hour


class Segment(NamedTuple):
    start: float | None  # seconds into the recording
    speaker: str | None
    text: str


def call_of(path: Path, content: bytes, segments: Iterable[Segment], form: str) -> SourceFile:
    """One call. `content` is the evidence, and `form` says what it was read as."""
    return one_call(path, content, transcript_of(segments), form)


def one_call(path: Path, content: bytes, text: str, form: str) -> SourceFile:
    """Named after its file, whose name may also give its caller, callee and time."""
    if len(text) > limits.CALL_CHARACTERS:
        raise RingtraceError(limits.TOO_LONG)
    named = numbers_in_name(name := composed(path.stem))
    calls = pl.DataFrame([{"name": name, "text": text, **named._asdict()}], RAW_CALLS)
    return SourceFile(path, content, calls, form=form, holds=("calls",), rows_read=1)


def transcript_of(segments: Iterable[Segment]) -> str:
    spoken = [segment for segment in segments if segment.text.strip()]
    turns = pl.DataFrame(spoken, _SEGMENTS, orient="row")
    return turns.select(written_turn(any(segment.speaker for segment in spoken)).str.join("\n")).item()


def written_turn(labelled: bool) -> pl.Expr:
    """`[00:01:02.500] [고객]: words`, from the columns `second`, `speaker` and `text`."""
    second = pl.col("second")
    ms = (pl.when(second.is_between(0, _LATEST)).then(second) * 1000).round().cast(pl.Int64)
    fields = [(ms // 3_600_000, 2), (ms // 60_000 % 60, 2), (ms // 1000 % 60, 2), (ms % 1000, 3)]
    stamp = pl.format("[{}:{}:{}.{}] ", *(field.cast(pl.String).str.zfill(width) for field, width in fields))
    # Brackets make a label of any speaker's name, and a bare number needs a word beside it.
    speaker = pl.col("speaker").str.normalize("NFKC").str.replace_all(r"[^\p{L}\p{N}_]+", " ")
    speaker = speaker.str.strip_chars().str.slice(0, 30).str.replace(r"^(\P{L}*)$", "화자 $1")
    label = [pl.format("[{}]: ", speaker.fill_null("화자"))] if labelled else []
    return pl.concat_str(stamp, *label, "text", ignore_nulls=True)
