"""Walks files and folders, and hands each file to the reader of its format."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType

from ingest.readers import formats
from ingest.readers.source import MAX_FILE_BYTES, Refusal, SourceFile, composed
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
    """In the order given, and by name within a folder. A file reached twice is read once."""
    seen: set[Path] = set()
    for path in paths:
        found = False
        for result in _visit(path, seen):
            found = True
            yield result
        if not found and not any(file.is_file() for file in seen if file.is_relative_to(path.resolve())):
            yield Refusal(path, "the folder holds no files")


def load(path: Path) -> tuple[ModuleType, bytes]:
    """A file's reader and its bytes."""
    size = path.stat().st_size
    if not path.is_file():
        raise RingtraceError("it is not an ordinary file")
    readers = _readers()
    if (suffix := path.suffix.lower()) not in readers:
        kind = f"{suffix} files" if suffix else "files with no extension"
        raise RingtraceError(f"{kind} are not supported; use {', '.join(sorted(readers))}")
    if size > MAX_FILE_BYTES:
        raise RingtraceError(f"the file is larger than {MAX_FILE_BYTES // 1024**3} GB; split it")
    return readers[suffix], path.read_bytes()


def refusal_of(path: Path, error: OSError | RingtraceError) -> Refusal:
    if isinstance(error, FileNotFoundError):
        return Refusal(path, "no such file or folder")
    return Refusal(path, f"it cannot be read: {error.strerror}" if isinstance(error, OSError) else str(error))


@cache
def _readers() -> dict[str, ModuleType]:
    modules = [
        import_module(f"{formats.__name__}.{module.name}") for module in iter_modules(formats.__path__)
    ]
    return {suffix: module for module in modules for suffix in module.SUFFIXES}


def _visit(path: Path, seen: set[Path]) -> Iterator[SourceFile | Refusal]:
    try:
        path.stat()  # before resolving, which treats a missing file or a loop of links differently by version
        if (real := path.resolve()) in seen:
            return
        seen.add(real)
        if path.is_dir():
            for child in sorted(path.iterdir(), key=lambda child: composed(child.name)):
                if not child.name.startswith((".", "~$")) and child.name.lower() not in _LITTER:
                    yield from _visit(child, seen)
        else:
            reader, content = load(path)
            yield reader.read(path, content)
    except (OSError, RingtraceError) as error:
        yield refusal_of(path, error)
