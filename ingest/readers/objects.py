"""From parsed JSON to a sheet: an object a row, with its keys for a header."""

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from ingest.readers import limits
from ingest.readers.calls import COLUMNS
from ingest.readers.segments import Segment, transcript_of
from ingest.readers.sheet import Sheet, places_of, plain
from records.errors import RingtraceError

_TEXT = {plain(name) for name in COLUMNS["text"]}


def records_in(document: Any) -> list[tuple[str | None, list[Any]]]:
    """The tables in a document, each under its key where there are several."""
    if isinstance(document, list):
        if document and all(isinstance(row, list) for row in document):
            return [(None, _under(document[0], document[1:]))]
        return [(None, document)]
    if not isinstance(document, dict):
        raise RingtraceError("its JSON is one value, not a transcript or a table")
    values = list(document.values())
    if isinstance(document.get("columns"), list) and _all(document.get("data"), list):
        return [(None, _under(document["columns"], document["data"]))]
    lists = {key: value for key, value in document.items() if _all(value, dict)}
    own = places_of([key for key in document if not isinstance(document[key], list | dict)], COLUMNS)
    if lists and not (own and any(_turns(value) is not None for value in lists.values())):
        return [(key if len(lists) > 1 else None, value) for key, value in lists.items()]
    if _all(values, list) and len({len(value) for value in values}) == 1:
        return [(None, _under(list(document), list(zip(*values, strict=True))))]
    if _all(values, dict):
        if len(values) == 1 and not all(map(str.isdecimal, values[0])):
            return records_in(values[0])
        if all(key.isdecimal() for value in values for key in value):  # pandas' columns
            index = dict.fromkeys(key for value in values for key in value)
            limits.check_table(len(index), len(values))
            return [(None, [{name: cells.get(key) for name, cells in document.items()} for key in index])]
        return [(None, [value if "id" in value else {"id": key} | value for key, value in document.items()])]
    return [(None, [document])]


def sheet_of(
    name: str | None, records: Sequence[tuple[int, Any]], unread: Sequence[tuple[int, str]] = ()
) -> Sheet:
    """`records` are numbered. The header is row 0, since the file has no such row."""
    rows, refused = {}, list(unread)
    for row, record in records:
        try:
            if isinstance(record, dict):
                rows[row] = dict(_cells(record))
            elif record is not None:
                raise RingtraceError("it is not an object with a key for each column")
        except RingtraceError as error:
            refused.append((row, str(error)))
    if refused and not rows:
        raise RingtraceError(f"in row {refused[0][0]}, {refused[0][1]}")
    header = list(dict.fromkeys(key for cells in rows.values() for key in cells))
    limits.check_table(len(rows), len(header))
    grid = [header, *([cells.get(key, "") for key in header] for cells in rows.values())]
    schema = pl.Schema({"row": pl.Int32(), "cells": pl.List(pl.String)})
    return Sheet(name, pl.DataFrame({"row": [0, *rows], "cells": grid}, schema), sorted(refused))


def _cells(record: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """A list of turns is the call's text, and an object's keys become `outer.inner`."""
    spoken = next((turns for value in record.values() if (turns := _turns(value)) is not None), None)
    for key, value in record.items():
        if plain(key) in _TEXT:
            if spoken is not None:
                continue
            if _all(value, str):
                value = "\n".join(value)
            elif value and isinstance(value, list | dict):
                raise RingtraceError(f"its {key} is neither text nor a list of turns")
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", _text(cell)) for inner, cell in value.items())
        else:
            yield key, _text(value)
    if spoken is not None:
        yield "text", transcript_of(_segments(spoken))


def _turns(value: Any) -> list[dict[str, Any]] | None:
    """Objects with words, that have no call's name or number of their own."""
    if not _all(value, dict):
        return None
    roles = places_of(list(value[0]), COLUMNS)
    is_turn = "speaker" in roles or "end" in roles or not roles.keys() & {"id", "caller", "at", "date"}
    return value if "text" in roles and is_turn and "call_id" not in value[0] else None


def _segments(turns: list[dict[str, Any]]) -> list[Segment]:
    from ingest.readers.engines import transcribed

    roles = {"text": COLUMNS["text"], "speaker": COLUMNS["speaker"], "start": ["start"], "end": ["end"]}
    renamed = [
        {role: list(turn.values())[places[0]] for role, places in places_of(list(turn), roles).items()}
        for turn in turns
    ]
    found = transcribed({"segments": renamed})
    return found[0] if found else []


def _text(value: Any) -> str:
    is_nothing = value is None or isinstance(value, list | dict) or value != value  # NaN
    return "" if is_nothing else str(value)


def _all(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(value, kind) for value in values)


def _under(header: list[Any], rows: Sequence[Sequence[Any]]) -> list[Any]:
    names = list(map(_text, header))
    if len(set(names)) < len(names):
        raise RingtraceError("two columns have one name; rename one")
    return [dict(zip(names, row, strict=False)) if len(row) <= len(names) else row for row in rows]
