"""Recordings, whose words come from the transcriber in force."""

from dataclasses import replace
from pathlib import Path

from ingest import speech
from ingest.readers.segments import Segment, call_of
from ingest.readers.source import Refusal, SourceFile, composed
from ingest.speech.transcriber import current

SUFFIXES = speech.SUFFIXES
UNHEARD_LISTED = 10


def read(path: Path, content: bytes, locked: bytes | None = None) -> SourceFile:
    """A renamed copy gives the call that it first gave. `locked` is the evidence, if it differs."""
    heard = current().transcribe(composed(path.name), content, locked or content)
    found = call_of(Path(heard.name), content, [Segment(*one) for one in heard.segments], "Recording")
    notices = [f"its words are a machine's transcript, by {heard.model}", *heard.flaws]
    if heard.unheard:
        spans = [
            f"{speech.clock(start)}–{speech.clock(end)}" for start, end in heard.unheard[:UNHEARD_LISTED]
        ]
        more = ", …" * (len(heard.unheard) > UNHEARD_LISTED)
        notices.append(f"no words could be made out at {', '.join(spans)}{more}")
    return replace(found, path=path, notices=[Refusal(path, notice) for notice in notices])
