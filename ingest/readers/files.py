"""Walks files and folders, and hands each file to the reader of its format."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ingest.readers.contents import holds_money, read_sheets
from ingest.readers.formats import delimited
from ingest.readers.loading import load, refusal_of
from ingest.readers.source import Refusal, SourceFile, composed
from records.errors import RingtraceError

_LITTER = {
    "thumbs.db",
    "ehthumbs.db",
    "desktop.ini",
    "__macosx",
    "$recycle.bin",
    "system volume information",
    "icon\r",
}


def read(paths: Sequence[Path], layouts: Path | None = None) -> Iterator[SourceFile | Refusal]:
    """In the order given, and by name within a folder. A file reached twice is read once.

    `layouts` is the folder of the layouts that the user has saved.
    """
    seen: set[Path] = set()
    for path in paths:
        found = False
        for result in _visit(path, seen, layouts):
            found = True
            yield result
        if not found and not any(file.is_file() for file in seen if file.is_relative_to(path.resolve())):
            yield Refusal(path, "the folder holds no files")


def _visit(path: Path, seen: set[Path], layouts: Path | None) -> Iterator[SourceFile | Refusal]:
    try:
        path.stat()  # before resolving, which treats a missing file or a loop of links differently by version
        if (real := path.resolve()) in seen:
            return
        seen.add(real)
        if path.is_dir():
            for child in sorted(path.iterdir(), key=lambda child: composed(child.name)):
                if not child.name.startswith((".", "~$")) and child.name.lower() not in _LITTER:
                    yield from _visit(child, seen, layouts)
        else:
            yield _read_file(path, layouts)
    except (OSError, RingtraceError) as error:
        yield refusal_of(path, error)


def _read_file(path: Path, layouts: Path | None) -> SourceFile:
    reader, content = load(path)
    if hasattr(reader, "sheets"):
        return read_sheets(path, content, reader.sheets(path, content), layouts)
    # Excel saves a statement as .txt too.
    if delimited.may_be_a_table(content):
        sheets = delimited.sheets(path, content)
        if holds_money(sheets[0], layouts):
            return read_sheets(path, content, sheets, layouts)
    return reader.read(path, content)
