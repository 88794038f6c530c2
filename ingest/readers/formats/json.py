"""JSON and JSON Lines: a speech engine's transcript, or a table."""

import json
import re
from pathlib import Path
from typing import Any

from ingest.readers import limits
from ingest.readers.objects import records_in, sheet_of
from ingest.readers.segments import call_of
from ingest.readers.sheet import Rows, Sheet
from ingest.readers.source import SourceFile, decode
from records.errors import RingtraceError

SUFFIXES = [".json", ".jsonl", ".ndjson"]
FORM = "JSON"

_LINE_END = r"\r*\n|\r"


def read(path: Path, content: bytes) -> SourceFile | list[Sheet]:
    from ingest.readers.engines import transcribed

    limits.check_size(len(content), limits.JSON_BYTES, advice="split it, or save it as CSV")
    limits.check(sum(map(content.count, b",[{\n")), limits.JSON_VALUES, "values")
    text = decode(content)
    try:
        document = _parsed(text)
    except RingtraceError:
        if sheet := _lines(text, path.suffix.lower() != ".json"):
            return [sheet]
        raise
    if isinstance(document, dict) and (found := transcribed(document)):
        return call_of(path, content, *found)
    return [sheet_of(name, list(enumerate(records, start=1))) for name, records in records_in(document)]


def sheets(path: Path, content: bytes) -> list[Sheet]:
    """For those who need a whole table."""
    if isinstance(found := read(path, content), SourceFile):
        raise RingtraceError(f"it is one call in {found.form}, not a table")
    for row, cause in (unread for sheet in found for unread in sheet.unread):
        raise RingtraceError(f"in row {row}, {cause}")
    return found


def blanked(path: Path, content: bytes, rows: Rows, copy: int) -> bytes:
    """An erased row is an empty object. A table that was laid out by columns becomes a list of objects."""
    text = decode(content)
    try:
        document = _parsed(text)
    except RingtraceError:
        gone, lines = set(rows[None]), enumerate(re.split(_LINE_END, text), start=1)
        return ("\n".join("{}" if row in gone else line for row, line in lines) + "\n" * copy).encode()
    tables = records_in(document)
    for name, records in tables:
        for row in rows.get(name, ()):
            records[row - 1] = {}
    if records_in(document) != tables:  # the lists were made for the reader, and are not the document's own
        document = dict(tables) if len(tables) > 1 else tables[0][1]
    return (json.dumps(document, ensure_ascii=False, indent=1) + "\n" * copy).encode()


def _parsed(text: str) -> Any:
    from pydantic_core import from_json

    try:
        return from_json(text)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise RingtraceError(f"its JSON is nested more than {limits.JSON_DEPTH} deep") from None
        raise RingtraceError(f"it is not valid JSON: {error}") from None


def _lines(text: str, by_name: bool) -> Sheet | None:
    """None unless it is JSON Lines, which under the name `.json` must show in the first line."""
    records: list[tuple[int, Any]] = []
    unread: list[tuple[int, str]] = []
    for row, line in enumerate(re.split(_LINE_END, text), start=1):
        if line := line.strip().lstrip("\ufeff"):
            try:
                records.append((row, _parsed(line.removesuffix(","))))
            except RingtraceError as error:
                unread.append((row, str(error).replace(" line 1 column", " column")))
            if len(unread) > len(records) + (limits.BAD_LINES if by_name else 0):
                return None
    return sheet_of(None, records, unread) if any(isinstance(r, dict) for _, r in records) else None
