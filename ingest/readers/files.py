"""Hands each file to the reader of its format."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from ingest.readers.contents import holds_a_table, read_sheets
from ingest.readers.formats import delimited, recording, text
from ingest.readers.loading import reader_of, refusal_of
from ingest.readers.passwords import Password
from ingest.readers.secrets import masked
from ingest.readers.source import Refusal, SourceFile
from ingest.readers.walking import Opened, Walk
from records.errors import RingtraceError


def read(
    paths: Sequence[Path],
    layouts: Path | None = None,
    password: Password | None = None,
    on_skip: Callable[[Refusal], object] | None = None,
) -> Iterator[SourceFile | Refusal]:
    """In the order given, and by name within a folder or a zip. A file reached twice is read once.

    `layouts` is the folder of the layouts that the user has saved. `password` is asked for a locked file's,
    and again after a wrong one, until it gives None or repeats itself. `on_skip` is told of each hidden or
    system file. A path may lead into a zip: `case.zip/folder/a.txt`.
    """
    for file in Walk(password, on_skip).through(paths):
        yield file if isinstance(file, Refusal) else read_opened(file, layouts)


def read_opened(file: Opened, layouts: Path | None) -> SourceFile | Refusal:
    try:
        found = masked(_read_file(file, layouts))
    except (OSError, RingtraceError) as error:
        return refusal_of(file.path, error)
    return replace(found, content=file.encrypted, encrypted=True) if file.encrypted else found


def reader_for(file: Opened, layouts: Path | None) -> ModuleType:
    reader = reader_of(file.path)
    # Excel saves a table as .txt too.
    if reader is text and delimited.may_be_a_table(file.content):
        head = delimited.sheets(file.path, file.content, head=True)[0]
        return delimited if holds_a_table(head, layouts) else text
    return reader


def _read_file(file: Opened, layouts: Path | None) -> SourceFile:
    path, content, reader = file.path, file.content, reader_for(file, layouts)
    if reader is recording:
        return recording.read(path, content, file.encrypted)
    found = reader.read(path, content) if hasattr(reader, "read") else reader.sheets(path, content)
    if isinstance(found, SourceFile):
        return found
    return replace(read_sheets(path, content, found, layouts), form=reader.FORM)
