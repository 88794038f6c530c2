"""Plain text: one call a file."""

from pathlib import Path

import polars as pl

from ingest.readers.source import MAX_CALL_CHARACTERS, TOO_LONG, SourceFile, composed, decode
from records.errors import RingtraceError
from records.frames import RAW_CALLS

SUFFIXES = [".txt"]


def read(path: Path, content: bytes) -> SourceFile:
    # No character takes more than four bytes.
    if len(content) > 4 * MAX_CALL_CHARACTERS or len(text := decode(content)) > MAX_CALL_CHARACTERS:
        raise RingtraceError(TOO_LONG)
    return SourceFile(
        path, content, pl.DataFrame([{"name": composed(path.stem), "text": text}], RAW_CALLS), []
    )
