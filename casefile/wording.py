"""The index from hashes of wording to the calls that hold them.

A posting is hash << 32 | call number. Each batch's postings are sorted into a segment, which is cut into
blocks by the hashes' first bits, so a search reads only the blocks that it needs. Segments merge as they
grow, so there are few of them, and adding a batch seldom touches the large ones.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from sqlite3 import Connection
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from casefile.calls import numbers
from casefile.tables import AMONG, NUMBERS, delete, fetch, listed

Postings = NDArray[np.uint64]

STORED = np.dtype("<u8")
BLOCK = 128  # postings, at most, on average
GROWTH = 3  # a segment is merged with those after it once they are a third of its size
LARGEST = 1 << 23  # postings in a merge, which bounds its memory and its pause
_OF_SEGMENT = "block >= ?1 << 32 AND block < (?1 + 1) << 32"


def ids(db: Connection, calls: Iterable[int]) -> dict[int, str]:
    return dict(db.execute(f"SELECT number, id FROM calls WHERE number IN {AMONG}", _array(calls)))


def sizes(db: Connection, calls: Sequence[str]) -> pl.DataFrame:
    """call, number and characters, in the order of arrival."""
    sql = f"""
        SELECT id, number, ifnull(length(text), 0) FROM calls LEFT JOIN texts ON call = number
        WHERE number IN {NUMBERS} ORDER BY number
    """
    return fetch(db, sql, listed(calls), {"call": pl.String, "number": pl.Int64, "characters": pl.Int64})


def texts(db: Connection, calls: Sequence[int]) -> list[str]:
    """In the order of `calls`."""
    found = dict(db.execute(f"SELECT call, text FROM texts WHERE call IN {AMONG}", _array(calls)))
    return [found[call] for call in calls]


def recordings(db: Connection, calls: Iterable[int], kinds: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """number, text, at, caller, callee, and the (kind, value, start) of what it names of these kinds."""
    among, named = _array(calls), defaultdict(list)
    sql = f"""
        SELECT number, kind, value, start FROM calls CROSS JOIN mentions ON member = id
        WHERE number IN {AMONG} AND +kind IN {AMONG} AND start IS NOT NULL
    """
    for number, *mention in db.execute(sql, (*among, *listed(kinds))):
        named[number].append(tuple(mention))
    sql = f"""
        SELECT number, text, at, caller, callee FROM calls JOIN texts ON call = number WHERE number IN {AMONG}
    """
    for number, text, at, caller, callee in db.execute(sql, among):
        yield number, text, at and datetime.fromisoformat(at), caller, callee, tuple(named[number])


def first_by_id(db: Connection, most: int) -> list[int]:
    """Ids are hashes, so this is a fair sample, and the same whatever order the calls came in."""
    return [number for (number,) in db.execute("SELECT number FROM calls ORDER BY id LIMIT ?", (most,))]


def indexed(db: Connection, calls: Iterable[int]) -> list[int]:
    return [call for (call,) in db.execute(f"SELECT call FROM wording WHERE call IN {AMONG}", _array(calls))]


def add(db: Connection, calls: Sequence[int], postings: Postings) -> None:
    db.execute(f"INSERT INTO wording SELECT * FROM {AMONG}", _array(calls))
    parts, size = [postings], len(postings)
    for segment, held in db.execute(
        "SELECT segment, postings FROM wording_segments ORDER BY 1 DESC"
    ).fetchall():
        if held > size * GROWTH or held + size > LARGEST:
            break
        parts.append(_read(db, segment))
        _drop(db, segment)
        size += held
    _write(db, merged(parts))


def remove(db: Connection, calls: Sequence[str]) -> None:
    gone = np.array(indexed(db, numbers(db, calls)), dtype=np.uint32)
    for segment, bits, first, last in db.execute(
        "SELECT segment, bits, first, last FROM wording_segments"
    ).fetchall():
        if not ((first <= gone) & (gone <= last)).any():
            continue
        postings = _read(db, segment)
        struck = np.isin(postings.astype(np.uint32), gone)
        if struck.all():
            _drop(db, segment)
            continue
        kept = postings[~struck]
        _save(db, segment, bits, kept, _distinct(_blocks(postings[struck] >> 32, bits)))
        db.execute("UPDATE wording_segments SET postings = ? WHERE segment = ?", (len(kept), segment))
    delete(db, ["wording"], calls)


def find(db: Connection, hashes: NDArray[np.uint32]) -> Postings:
    """Sorted: every posting of these hashes."""
    wanted = _distinct(hashes).astype(np.uint64)
    parts = [np.empty(0, np.uint64)]
    for segment, bits in db.execute("SELECT segment, bits FROM wording_segments").fetchall():
        blocks = _distinct(_blocks(wanted, bits)) + (segment << 32)
        sql = f"SELECT postings FROM wording_blocks WHERE block IN {AMONG} ORDER BY block"
        postings = _joined(db.execute(sql, _array(blocks.tolist())))
        edges = postings.searchsorted(wanted << 32), postings.searchsorted(wanted << 32 | 0xFFFFFFFF, "right")
        # Stretches that are not wanted and that are, in turn.
        lengths = np.diff(np.column_stack(edges).ravel(), prepend=0, append=len(postings))
        parts.append(postings[(np.arange(len(lengths)) & 1 == 1).repeat(lengths)])
    return merged(parts)


def _distinct(values: NDArray[Any]) -> NDArray[Any]:
    return pl.Series(np.sort(values, kind="stable")).set_sorted().unique(maintain_order=True).to_numpy()


def _array(values: Iterable[int]) -> tuple[str]:
    return (json.dumps(list(values)),)


def _blocks(hashes: NDArray[np.integer], bits: int) -> NDArray[np.int64]:
    return (hashes >> (32 - bits)).astype(np.int64)


def merged(parts: list[Postings]) -> Postings:
    joined = np.concatenate(parts)
    joined.sort(kind="stable")  # which finds the runs that are sorted already
    return joined


def _joined(rows: Iterable[tuple[bytes]]) -> Postings:
    return np.frombuffer(b"".join([blob for (blob,) in rows]), STORED)


def _read(db: Connection, segment: int) -> Postings:
    sql = f"SELECT postings FROM wording_blocks WHERE {_OF_SEGMENT} ORDER BY block"
    return _joined(db.execute(sql, (segment,)))


def _drop(db: Connection, segment: int) -> None:
    db.execute(f"DELETE FROM wording_blocks WHERE {_OF_SEGMENT}", (segment,))
    db.execute("DELETE FROM wording_segments WHERE segment = ?", (segment,))


def _write(db: Connection, postings: Postings) -> None:
    if not len(postings):
        return
    bits, calls = (len(postings) // BLOCK).bit_length(), postings.astype(np.uint32)
    (segment,) = db.execute(
        "INSERT INTO wording_segments VALUES (NULL, ?, ?, ?, ?) RETURNING segment",
        (len(postings), bits, int(calls.min()), int(calls.max())),
    ).fetchone()
    _save(db, segment, bits, postings, np.arange(1 << bits))


def _save(db: Connection, segment: int, bits: int, postings: Postings, blocks: NDArray[np.int64]) -> None:
    """Write these blocks of a segment, out of all its postings."""
    lowest = blocks.astype(np.uint64) << (32 - bits) << 32
    starts = postings.searchsorted(lowest).tolist()
    ends = postings.searchsorted(lowest | (1 << (64 - bits)) - 1, "right").tolist()
    stored = postings.astype(STORED, copy=False)
    rows = zip((blocks + (segment << 32)).tolist(), starts, ends, strict=True)
    db.executemany(
        "INSERT OR REPLACE INTO wording_blocks VALUES (?, ?)",
        ((block, stored[start:end].tobytes()) for block, start, end in rows),
    )
