"""Redacted copies of the tables that hold an erased call among other rows."""

import hashlib
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from sqlite3 import Connection

import polars as pl

from casefile import calls, erasures, imports
from casefile.erased import PasswordNeeded
from casefile.folder import Casefile
from ingest.readers.blanking import without
from ingest.readers.files import read_opened
from ingest.readers.kept import reopen
from ingest.readers.passwords import Password
from ingest.readers.source import LockedError, Refusal
from ingest.transcript import prepare
from records.errors import RingtraceError


def redacted(
    casefile: Casefile, db: Connection, rows: pl.DataFrame, password: Password | None
) -> dict[str, imports.Original]:
    """Puts each copy in the evidence folder, once all are made. Gives them by their originals' hashes."""
    made: dict[str, tuple[Path, bytes]] = {}
    taken: set[str] = set()
    for (sha256,), sources in rows.group_by("sha256", maintain_order=True):
        number, path = sources["import"][0], Path(sources["path"][0])
        try:
            for content in _copies(
                casefile, db, path, sha256, sources.filter(pl.col("import") == number), password
            ):
                # Two files may differ only in what is erased, and each stays an import of its own.
                new = hashlib.sha256(content).hexdigest()
                if new not in taken and not erasures.imports_of(db, [new]):
                    break
        except LockedError as error:
            raise PasswordNeeded(f"Nothing was erased. {path} has to be redacted, but {error}.") from error
        except RingtraceError as error:
            raise RingtraceError(
                f"Nothing was erased. {path} cannot be redacted: {error}. Erase the whole of import "
                f"{number}, and import a copy without those rows."
            ) from error
        made[sha256] = path, content
        taken.add(new)
    return {sha256: imports.keep(casefile.evidence, *copy) for sha256, copy in made.items()}


def _copies(
    casefile: Casefile,
    db: Connection,
    path: Path,
    sha256: str,
    sources: pl.DataFrame,
    password: Password | None,
) -> Iterator[bytes]:
    if (content := imports.intact(casefile.evidence, sha256)) is None:
        raise RingtraceError("its evidence file is missing or altered")
    kept = reopen(path, content, password)
    if isinstance(found := read_opened(kept.file, casefile.layouts), Refusal):
        raise RingtraceError(found.cause)
    gone = {_place(db, found.calls, *source) for source in sources.select("call", "name", "row").iter_rows()}
    return (kept.lock(without(kept.file, found, gone, casefile.layouts, copy)) for copy in count())


def _place(db: Connection, found: pl.DataFrame, call: str, name: str, row: int) -> int:
    """Several sheets may have a call in one row, and a call's name may depend on its file's other rows."""
    there = found.with_row_index("place").filter(row=row)
    if there.height:
        words = (
            prepare(there.select("text", call="place"))[0]["text"] == calls.texts(db, [call])["text"].item()
        )
        named = there["name"] == name
        for fits in (words & named, words, named):
            if fits.any():
                return int(there.filter(fits)["place"][0])
    raise RingtraceError(f"row {row} no longer reads as this call, as after a change of layout")
