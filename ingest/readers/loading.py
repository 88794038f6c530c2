"""A file's bytes, and the module that reads its format."""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType

from ingest.readers import formats, limits
from ingest.readers.source import LockedError, Refusal, UnmappedError
from records.errors import RingtraceError

_ZIP = ".zip"
_ADVICE = {
    **dict.fromkeys([".7z", ".rar", ".egg", ".alz", ".gz", ".tar", ".tgz"], "unpack it and give the folder"),
    **dict.fromkeys([".hwp", ".hwpx", ".doc", ".docx", ".rtf"], "save it as .txt"),
    ".pdf": "ask for a statement as Excel or CSV, and save a transcript as .txt",
}


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == _ZIP


def regular(path: Path) -> int:
    """The size of a file on the disk."""
    size = path.stat().st_size
    if not path.is_file():
        raise RingtraceError("it is not an ordinary file")
    return size


def reader_of(path: Path) -> ModuleType:
    readers = _readers()
    if is_zip(path):
        raise RingtraceError("one table is needed here, not a zip; unpack it")
    if (suffix := path.suffix.lower()) not in readers:
        kind = f"{suffix} files" if suffix else "files with no extension"
        advice = _ADVICE.get(suffix, "give text, a table, subtitles, a recording or a zip of them")
        raise RingtraceError(f"{kind} are not supported; {advice}")
    return readers[suffix]


def check_file(path: Path, size: int) -> None:
    """Refuses by name and size, before a byte is read."""
    if is_zip(path):
        limits.check_size(size, limits.ZIP_BYTES, "the zip", "unpack it and give the folder")
    else:
        reader_of(path)
        limits.check_size(size, limits.FILE_BYTES)


def load(path: Path) -> tuple[ModuleType, bytes]:
    check_file(path, regular(path))
    return reader_of(path), path.read_bytes()


def refusal_of(path: Path, error: OSError | RingtraceError) -> Refusal:
    if isinstance(error, FileNotFoundError):
        return Refusal(path, "no such file or folder")
    if isinstance(error, OSError):
        return Refusal(path, f"it cannot be read: {error.strerror}")
    if isinstance(error, LockedError):
        return Refusal(path, str(error), password="wrong" if error.wrong else "missing")
    return Refusal(path, str(error), unmapped=error.table if isinstance(error, UnmappedError) else None)


@cache
def _readers() -> dict[str, ModuleType]:
    modules = [
        import_module(f"{formats.__name__}.{module.name}") for module in iter_modules(formats.__path__)
    ]
    return {suffix: module for module in modules for suffix in module.SUFFIXES}
