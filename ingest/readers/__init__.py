"""Reads the files that users bring.

Each module of `formats` names its SUFFIXES and has `read(path, content) -> SourceFile`. It raises
RingtraceError to refuse the whole file.
"""

from ingest.readers.files import read
from ingest.readers.labelled import read_labelled
from ingest.readers.source import Refusal, SourceFile

__all__ = ["Refusal", "SourceFile", "read", "read_labelled"]
