"""Tells whether anything but the owner has changed the graph's files, in the current folder.

Ladybug keeps no checksums of its pages, so it would answer from overwritten bytes, or without a lost log.
"""

import json
import zlib
from contextlib import suppress
from pathlib import Path

from graph.embedded.files import GRAPH, SEAL

FILES = (Path(GRAPH), Path(f"{GRAPH}.wal"))


class Seal:
    """Lifted while the owner writes, so a kill in the middle is left to Ladybug's own recovery."""

    def __init__(self) -> None:
        self._marks: list[list[int]] | None = None
        self._summed: tuple[list[list[int]], int] | None = None

    def was_kept(self) -> bool:
        """Since the last owner set it. The checksum passes a copy, whose files have other times."""
        try:
            marks, checksum = json.loads(Path(SEAL).read_bytes())
        except (FileNotFoundError, ValueError):
            return True
        if checksum is None:
            return bool(marks == _marks())
        self._summed = _marks(), checksum
        return bool(marks == _marks() or checksum == _checksum())

    def is_broken(self) -> bool:
        """Safe beside a write: the marks count only if they were the same ones throughout."""
        marks = self._marks
        return marks is not None and marks != _marks() and marks is self._marks

    def lift(self) -> None:
        self._marks = None
        Path(SEAL).unlink(missing_ok=True)

    def set(self, closed: bool = False) -> None:
        marks = _marks()
        checksum = self._summed[1] if self._summed and self._summed[0] == marks else None
        with suppress(OSError):  # the write has succeeded, whether or not there is room for this
            if closed and checksum is None:
                checksum = _checksum()
            Path(SEAL).write_text(json.dumps([marks, checksum]))
        self._marks = marks


def _marks() -> list[list[int]]:
    marks = []
    for path in FILES:
        with suppress(FileNotFoundError):
            marks.append([(status := path.stat()).st_size, status.st_mtime_ns])
    return marks


def _checksum() -> int:
    checksum = 0
    for path in filter(Path.exists, FILES):
        with path.open("rb") as file:
            while chunk := file.read(2**20):
                checksum = zlib.crc32(chunk, checksum)
    return checksum
