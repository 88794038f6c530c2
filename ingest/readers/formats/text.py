"""Plain text, Clova Note's export among it: one call a file."""

from pathlib import Path

from ingest.readers import limits
from ingest.readers.formats import subtitles
from ingest.readers.segments import one_call
from ingest.readers.source import SourceFile, decode
from records.errors import RingtraceError

SUFFIXES = [".txt"]


def read(path: Path, content: bytes) -> SourceFile:
    if len(content) > 4 * limits.CALL_CHARACTERS:  # no character takes more than four bytes
        raise RingtraceError(limits.TOO_LONG)
    if subtitles.OPENING.match(text := decode(content)):
        return subtitles.read(path, content)
    return one_call(path, content, text, "Plain text")
