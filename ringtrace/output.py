"""A result as a file on the disk."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO

import polars as pl

from records.errors import RingtraceError
from records.sheets import WRITERS

ROWS_A_GROUP = 50_000  # of Parquet


def check_destination(path: Path) -> None:
    """Before the work, so that a slip of the keyboard does not waste it."""
    if path.suffix.lower() not in WRITERS:
        raise RingtraceError(f"{path}: the name must end in one of {', '.join(WRITERS)}.")
    if path.is_dir():
        raise RingtraceError(f"{path} is a folder.")
    if not path.parent.is_dir():
        raise RingtraceError(f"{path}: there is no folder {path.parent}.")


def save(frame: pl.DataFrame, path: Path) -> None:
    with _whole(path) as file:
        WRITERS[path.suffix.lower()](frame, file)


def save_batches(batches: Iterable[pl.DataFrame], path: Path) -> None:
    """As `save`, for one batch or more. CSV, JSON Lines and Parquet hold only a few in memory."""
    check_destination(path)
    # It has no name until the last batch is in, so a run that is killed leaves nothing behind.
    with tempfile.TemporaryFile(dir=path.parent) as spool:
        write_batches(batches, path.suffix.lower(), spool)
        spool.seek(0)
        with _whole(path) as file:
            shutil.copyfileobj(spool, file)


def write_batches(batches: Iterable[pl.DataFrame], suffix: str, file: IO[bytes]) -> None:
    if suffix == ".parquet":
        _write_parquet(_joined(batches), file)
    elif suffix in (".csv", ".jsonl"):
        for number, batch in enumerate(batches):
            WRITERS[suffix](batch, lines := BytesIO())
            lines.seek(0)
            if number and suffix == ".csv":
                lines.readline()  # the header
            file.write(lines.read())
    else:
        WRITERS[suffix](pl.concat(batches), file)


def _write_parquet(groups: Iterator[pl.DataFrame], file: IO[bytes]) -> None:
    from pyarrow.parquet import ParquetWriter

    first = next(groups)
    with ParquetWriter(file, first.to_arrow().schema, compression="zstd") as writer:
        for group in chain([first], groups):
            writer.write_table(group.to_arrow())


def _joined(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    held: list[pl.DataFrame] = []
    for batch in batches:
        if sum(map(len, held)) >= ROWS_A_GROUP:
            yield pl.concat(held)
            held = []
        held.append(batch)
    yield pl.concat(held)


@contextmanager
def _whole(path: Path) -> Iterator[IO[bytes]]:
    """Readable by its owner alone. An earlier file stays as it was unless the new one is complete."""
    check_destination(path)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".ringtrace-") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
