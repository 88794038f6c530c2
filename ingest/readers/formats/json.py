"""JSON and JSON Lines: a speech engine's transcript, or a table."""

import re
from pathlib import Path
from typing import Any

from ingest.readers import limits
from ingest.readers.objects import records_in, sheet_of
from ingest.readers.segments import call_of
from ingest.readers.sheet import Sheet
from ingest.readers.source import SourceFile, decode
from records.errors import RingtraceError

SUFFIXES = [".json", ".jsonl", ".ndjson"]
FORM = "JSON"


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
    for row, line in enumerate(re.split(r"\r*\n|\r", text), start=1):
        if line := line.strip().lstrip("\ufeff"):
            try:
                records.append((row, _parsed(line.removesuffix(","))))
            except RingtraceError as error:
                unread.append((row, str(error).replace(" line 1 column", " column")))
            if len(unread) > len(records) + (limits.BAD_LINES if by_name else 0):
                return None
    return sheet_of(None, records, unread) if any(isinstance(r, dict) for _, r in records) else None
