"""A result as a file on the disk."""

import tempfile
from pathlib import Path

import polars as pl

from records.errors import RingtraceError
from records.sheets import WRITERS
from records.sheets import flat as flat
from records.sheets import write_csv as write_csv


def check_destination(path: Path) -> None:
    """Before the work, so that a slip of the keyboard does not waste it."""
    if path.suffix.lower() not in WRITERS:
        raise RingtraceError(f"{path}: the name must end in one of {', '.join(WRITERS)}.")
    if path.is_dir():
        raise RingtraceError(f"{path} is a folder.")
    if not path.parent.is_dir():
        raise RingtraceError(f"{path}: there is no folder {path.parent}.")


def save(frame: pl.DataFrame, path: Path) -> None:
    """Readable by its owner alone. An earlier file stays as it was unless the new one is complete."""
    check_destination(path)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".ringtrace-") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            WRITERS[path.suffix.lower()](frame, file)
        draft.replace(path)
