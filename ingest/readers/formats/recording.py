"""Recordings. A transcriber turns the bytes into segments, and returns `segments.call_of` them."""

from pathlib import Path

from ingest.readers.source import SourceFile
from records.errors import RingtraceError

SUFFIXES = [".mp3", ".m4a", ".wav", ".amr"]


def read(path: Path, content: bytes) -> SourceFile:
    raise RingtraceError(
        f"it is a recording ({path.suffix.lower()}), which Ringtrace does not transcribe; "
        "give its transcript from Whisper, Clova or AWS Transcribe"
    )
