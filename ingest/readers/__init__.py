"""Reads the files that users bring.

Each module of `formats` names its SUFFIXES. A format of tables has a FORM and
`sheets(path, content) -> list[Sheet]`. For `erase`, its `blanked(path, content, rows, copy) -> bytes` is
the file with nothing in those `Rows`, in bytes that differ for each number `copy`. Any other format has
`read(path, content) -> SourceFile`, for which
`segments.call_of` makes a call of timed speech. Both raise RingtraceError to refuse the whole file.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ingest.readers.source import Refusal, SourceFile, Unmapped

if TYPE_CHECKING:
    from ingest.readers.files import read
    from ingest.readers.labelled import read_labelled
    from ingest.readers.numeric import read_numbers
    from ingest.readers.passwords import Password

# Each is imported on first use: scoring a table of numbers needs nothing about calls or banks.
_HOMES = {"Password": "passwords", "read": "files", "read_labelled": "labelled", "read_numbers": "numeric"}
__all__ = ["Password", "Refusal", "SourceFile", "Unmapped", "read", "read_labelled", "read_numbers"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
