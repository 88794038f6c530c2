"""A backup's file: a zip whose manifest gives the size and SHA-256 of everything in it."""

import hashlib
import json
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from casefile.migrations import FORMAT, refuse_newer
from records.errors import RingtraceError

MANIFEST = "manifest.json"
MANIFEST_BYTES = 2**29  # enough for three million files
CHUNK = 2**20


@dataclass
class Manifest:
    at: str
    format: int = FORMAT
    models: dict[str, str] = field(default_factory=dict)  # each call model's folder, and its name in here
    files: dict[str, tuple[int, str]] = field(default_factory=dict)  # size and SHA-256


@contextmanager
def packing(path: Path, manifest: Manifest) -> Iterator[Callable[[str, Path], str]]:
    """Gives the function that adds a file under a name, and returns its hash."""

    def add(name: str, source: Path) -> str:
        with source.open("rb") as content, archive.open(name, "w", force_zip64=True) as member:
            manifest.files[name] = _pour(content, member)
        return manifest.files[name][1]

    path.touch(mode=0o600, exist_ok=False)
    with path.open("wb") as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            yield add
            archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))
        _flush(file)


def unpack(
    path: Path, folder: Path, belongs: Callable[[str], bool], tell: Callable[[int, int], None]
) -> Manifest:
    """Raises unless every file is as the manifest says, and has a name that `belongs` in a backup."""
    try:
        with ZipFile(path) as archive:
            manifest = _manifest(archive, path)
            if stray := next((name for name in manifest.files if not (_plain(name) and belongs(name))), None):
                raise ValueError(f"{stray} has no place in a workspace")
            needed = sum(size for size, _ in manifest.files.values())
            if needed > shutil.disk_usage(folder).free:
                raise RingtraceError(f"{path} needs {needed / 1e6:,.1f} MB: make room, or use another disk.")
            for done, (name, recorded) in enumerate(manifest.files.items()):
                tell(done, len(manifest.files))
                if _extract(archive, name, folder) != recorded:
                    raise ValueError(f"{name} does not match its hash")
    except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise RingtraceError(f"{path} is damaged, or is not a Ringtrace backup: {error}.") from error
    return manifest


def _manifest(archive: ZipFile, path: Path) -> Manifest:
    if MANIFEST not in archive.namelist() or archive.getinfo(MANIFEST).file_size > MANIFEST_BYTES:
        raise ValueError("it has no manifest")
    stated = json.loads(archive.read(MANIFEST))
    refuse_newer(stated["format"], path)
    files = {name: (size, sha256) for name, (size, sha256) in dict(stated["files"]).items()}
    # A zip gives no more of a member than its stated size, so this also bounds what is written.
    held = [
        (member.filename, member.file_size) for member in archive.infolist() if member.filename != MANIFEST
    ]
    if sorted(held) != sorted((name, size) for name, (size, _) in files.items()):
        raise ValueError("its files are not those of its manifest")
    return Manifest(str(stated["at"]), stated["format"], dict(stated["models"]), files)


def _plain(name: str) -> bool:
    """Whether it stays inside a folder on every system."""
    parts = tuple(name.split("/"))
    spelt_alike = parts == PurePosixPath(name).parts == PureWindowsPath(name).parts
    return spelt_alike and ".." not in parts and ":" not in name


def _extract(archive: ZipFile, name: str, folder: Path) -> tuple[int, str]:
    for parent in reversed(PurePosixPath(name).parents):
        (folder / parent).mkdir(mode=0o700, exist_ok=True)
    (folder / name).touch(mode=0o600, exist_ok=False)
    with archive.open(name) as member, (folder / name).open("wb") as file:
        found = _pour(member, file)
        _flush(file)
    return found


def _pour(source: IO[bytes], target: IO[bytes]) -> tuple[int, str]:
    size, digest = 0, hashlib.sha256()
    while chunk := source.read(CHUNK):
        size += target.write(chunk)
        digest.update(chunk)
    return size, digest.hexdigest()


def _flush(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
