"""A file's bytes, and the module that reads its format."""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType

from ingest.readers import formats
from ingest.readers.source import MAX_FILE_BYTES, Refusal
from records.errors import RingtraceError


def reader_of(path: Path) -> ModuleType:
    path.stat()
    if not path.is_file():
        raise RingtraceError("it is not an ordinary file")
    readers = _readers()
    if (suffix := path.suffix.lower()) not in readers:
        kind = f"{suffix} files" if suffix else "files with no extension"
        raise RingtraceError(f"{kind} are not supported; use {', '.join(sorted(readers))}")
    return readers[suffix]


def load(path: Path) -> tuple[ModuleType, bytes]:
    reader = reader_of(path)
    if path.stat().st_size > MAX_FILE_BYTES:
        raise RingtraceError(f"the file is larger than {MAX_FILE_BYTES // 1024**3} GB; split it")
    return reader, path.read_bytes()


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
