"""Tells whether anything but the owner has changed the graph's files, in the current folder.

Ladybug keeps no checksums of its pages, so it would answer from overwritten bytes, or without a lost log.
"""

import json
import zlib
from contextlib import suppress
from pathlib import Path

from graph.embedded.files import GRAPH, SEAL, WRITE_AHEAD

Marks = dict[str, tuple[int, int]]  # the size and time of each file that exists


class Seal:
    """Lifted while the owner writes, so a kill in the middle is left to Ladybug's own recovery."""

    def __init__(self) -> None:
        self._marks: Marks | None = None
        self._sums: dict[tuple[str, tuple[int, int]], int] = {}  # so that a file is read only if it changed

    def was_kept(self) -> bool:
        """Since the last owner set it. The checksums pass a copy, whose files have other times."""
        try:
            left, *sums = json.loads(Path(SEAL).read_bytes())
        except (FileNotFoundError, ValueError):
            return True
        marks = _marks()
        if [tuple(mark) for mark in left] != list(marks.values()):
            return any(total is not None for total in sums) and sums == self._summed(marks, read=True)
        self._sums = {file: total for file, total in zip(marks.items(), sums, strict=False) if total}
        return True

    def is_broken(self) -> bool:
        """Safe beside a write: the marks count only if they were the same ones throughout."""
        marks = self._marks
        return marks is not None and marks != _marks() and marks is self._marks

    def lift(self) -> None:
        self._marks = None
        Path(SEAL).unlink(missing_ok=True)

    def set(self, closed: bool = False) -> None:
        marks = _marks()
        with suppress(OSError):  # the write has succeeded, whether or not there is room for this
            Path(SEAL).write_text(json.dumps([list(marks.values()), *self._summed(marks, read=closed)]))
        self._marks = marks

    def _summed(self, marks: Marks, read: bool) -> list[int | None]:
        for name, mark in marks.items():
            if read and (name, mark) not in self._sums:
                self._sums[name, mark] = _checksum(Path(name))
        return [self._sums.get(file) for file in marks.items()]


def _marks() -> Marks:
    marks = {}
    for name in (GRAPH, WRITE_AHEAD):
        with suppress(FileNotFoundError):
            marks[name] = (status := Path(name).stat()).st_size, status.st_mtime_ns
    return marks


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(2**20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
