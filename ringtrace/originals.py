"""A call's words as they came, unmasked. They are kept nowhere but in the original file."""

from pathlib import Path

import polars as pl

from casefile import calls, imports
from casefile.folder import Casefile
from casefile.transcriptions import Transcriptions
from ingest.readers.files import read_opened
from ingest.readers.kept import reopen
from ingest.readers.source import LockedError, SourceFile
from ingest.speech.transcriber import Transcriber
from ingest.transcript import prepare
from records.errors import RingtraceError
from ringtrace.identity import call_ids
from ringtrace.progress import silent
from webui.evidence import original_bytes
from webui.needs.calls import Locked, Missing
from webui.pipeline import Unavailable


def original(casefile: Casefile, call: str, password: str) -> tuple[str, str]:
    """The words and their file's hash, from the first of the call's sources that can still be read."""
    with casefile.read() as db:
        sources, name = imports.sources_of(db, call), calls.load(db, [call]).calls["name"].item()
    faults: list[RingtraceError] = []
    for path, row, sha256 in sources.select("path", "row", "sha256").iter_rows():
        try:
            found = _read(casefile, Path(path), sha256, password)
            return _words(found.filter(pl.col("row").eq_missing(row)), name, call), sha256
        except (Locked, Unavailable) as fault:
            faults.append(fault)
    raise faults[0] if faults else Unavailable(Missing.GONE)


def _read(casefile: Casefile, path: Path, sha256: str, password: str) -> pl.DataFrame:
    content = original_bytes(casefile, sha256)
    try:
        kept = reopen(path, content, password)
    except LockedError as error:
        raise Locked(Missing.WRONG_PASSWORD if password else Missing.LOCKED) from error
    except RingtraceError as error:
        raise Unavailable(Missing.UNREADABLE) from error
    with Transcriber(None, silent, Transcriptions(casefile.evidence)).in_force():
        found = read_opened(kept.file, casefile.layouts)
    if not isinstance(found, SourceFile):
        raise Unavailable(Missing.UNREADABLE)
    return found.calls


def _words(placed: pl.DataFrame, name: str, call: str) -> str:
    """Two sheets may have one name in one row. Another call's words must never be shown for this one's."""
    # The last call that an erasure leaves in a table is named without its row.
    placed = placed.filter((pl.col("name") == name) | (pl.col("name") == name.rpartition("-")[0]))
    if placed.height > 1:
        texts = prepare(placed.select("text", call=pl.int_range(pl.len())))[0]
        placed = placed.filter(call_ids(placed.with_columns(texts["text"])) == call)
    if placed.is_empty():
        raise Unavailable(Missing.UNREADABLE)
    return str(placed["text"][0])
