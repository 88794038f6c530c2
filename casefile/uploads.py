"""Files from a browser, until a job has made evidence of them. Each lies under a number, never its name."""

import json
import os
import re
import shutil
import time
import unicodedata
from collections.abc import Collection
from pathlib import Path
from typing import BinaryIO

from casefile.connections import settle_names
from casefile.folder import Casefile
from records.errors import RingtraceError

MOST_FILES = 20_000
LONGEST_NAME = 1_000
ABANDONED_SECONDS = 600  # with no byte received and no job
_NAMES = "names.json"


def label(name: str) -> str:
    """A browser's name for a file, with its folders, as it is shown and recorded. Never absolute."""
    text = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", name)[-LONGEST_NAME:])
    return "/".join(part for part in re.split(r"[/\\]", text) if part.strip(". ")) or "unnamed"


class Upload:
    def __init__(self, casefile: Casefile, job: str) -> None:
        self._folder = casefile.uploads / job
        self.names: list[str] = []
        self._file: BinaryIO | None = None

    def open(self, name: str) -> None:
        if len(self.names) == MOST_FILES:
            raise RingtraceError(f"One upload takes at most {MOST_FILES:,} files. Put them in a zip.")
        self._close()
        self._folder.parent.mkdir(mode=0o700, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._file = self._create(str(len(self.names)))
        self.names.append(label(name))

    def write(self, content: bytes) -> None:
        if self._file:
            self._file.write(content)

    def seal(self) -> None:
        """Puts it all on the disk, so that its job outlasts a power cut."""
        if not self.names:
            raise RingtraceError("No file was sent.")
        self._close()
        self._file = self._create(_NAMES)
        self.write(json.dumps(self.names).encode())
        self._close()
        settle_names(self._folder)

    def files(self) -> list[tuple[str, Path]]:
        """Each name, and where its bytes are."""
        if not (listed := self._folder / _NAMES).exists():  # as after a restore, which brings no uploads
            raise RingtraceError("The uploaded files are no longer here. Send them again.")
        return [(name, self._folder / str(n)) for n, name in enumerate(json.loads(listed.read_bytes()))]

    def discard(self) -> None:
        file, self._file = self._file, None
        try:
            if file:
                file.close()
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _create(self, name: str) -> BinaryIO:
        (self._folder / name).touch(mode=0o600)
        return (self._folder / name).open("wb")

    def _close(self) -> None:
        if self._file:
            self._file.flush()
            os.fsync(self._file.fileno())
            self._file.close()
            self._file = None


def sweep(casefile: Casefile, pending: Collection[str]) -> None:
    """Remove what a killed server or worker left behind."""
    for folder in casefile.uploads.glob("*"):
        try:
            newest = max(path.stat().st_mtime for path in (folder, *folder.glob("*")))
        except FileNotFoundError:
            continue
        if folder.name not in pending and time.time() - newest > ABANDONED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
