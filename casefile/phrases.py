"""The index from each pair of letters to the places at which calls' names and masked words have it.

A phrase is found, exactly and with no text read, where its pairs stand at the right distances. Calls are laid
end to end in segments, and a segment's pairs are cut into blocks, so a search reads only those that it needs.

FTS5 is no use here. Its trigrams miss two-syllable words and take several times as long to write, and before
SQLite 3.42 it keeps what was deleted.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from sqlite3 import Connection
from unicodedata import normalize

import numpy as np
import polars as pl
from numpy.typing import NDArray

from casefile.letters import Codes, folded, letters
from casefile.tables import AMONG

Numbers = NDArray[np.int64]
Call = tuple[int, str, str]  # number, name, text

SHORTEST = 2  # letters
LARGEST = 4_000_000  # characters in a segment, which bounds memory, and the work that a deletion leaves
GROWTH = 2  # a small segment is laid again with new calls once they are half its size
STORED = np.dtype("<u4")
_SCATTER = np.uint32(0x9E3779B1)  # odd, so no two pairs become one
_SHIFT = 22  # 1,024 blocks
_WAITING = """
    SELECT number, name, text FROM phrase_calls p CROSS JOIN calls ON number = p.call CROSS JOIN texts t
    ON t.call = p.call WHERE segment IS NULL ORDER BY p.call
"""


def catch_up(db: Connection) -> None:
    while advance(db):
        pass


def behind(db: Connection) -> bool:
    return bool(db.execute("SELECT EXISTS (SELECT 1 FROM phrase_calls WHERE segment IS NULL)").fetchone()[0])


def advance(db: Connection) -> bool:
    """Index one segment's worth of the calls that wait, if any does."""
    if not (calls := _waiting(db)):
        return False
    before = size = sum(len(name) + len(text) for _, name, text in calls)
    for segment, held in db.execute("SELECT segment, letters FROM phrase_segments ORDER BY 2").fetchall():
        if held > size * GROWTH or held + size > LARGEST // 2:
            break
        db.execute("DELETE FROM phrase_segments WHERE segment = ?", (segment,))
        size += held
    _write(db, calls if size == before else _waiting(db))
    return True


def find(db: Connection, phrase: str) -> tuple[Numbers, Numbers]:
    """The numbers of the calls that have these `letters` in their name, and of those that say them."""
    named, saying = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    if len(phrase) < SHORTEST:
        return named[0], saying[0]
    pairs = _pairs(folded(phrase)).tolist()
    covering = {offset: pairs[offset] for offset in (*range(0, len(pairs), 2), len(pairs) - 1)}
    for segment, stored in db.execute("SELECT segment, layout FROM phrase_segments").fetchall():
        starts = _starts(db, segment, covering)
        layout = np.frombuffer(stored, STORED).reshape(-1, 3).astype(np.int64)
        edges = np.append(starts.searchsorted(layout[:, 1:].ravel()), len(starts))
        in_name, in_words = (np.diff(edges) > 0).reshape(-1, 2).T
        named.append(layout[in_name, 0])
        saying.append(layout[in_words, 0])
    for number, *parts in db.execute(_WAITING):
        for found, part in zip((named, saying), parts, strict=True):
            if phrase in letters(part):
                found.append(np.array([number]))
    return np.concatenate(named), np.concatenate(saying)


def _waiting(db: Connection) -> list[Call]:
    calls, size = [], 0
    for call in (cursor := db.execute(_WAITING)):
        calls.append(call)
        if (size := size + len(call[1]) + len(call[2])) >= LARGEST:
            break
    cursor.close()
    return calls


def _pairs(codes: Codes) -> NDArray[np.uint32]:
    wide = codes.astype(np.uint32)
    return (wide[:-1] << 16 | wide[1:]) * _SCATTER


def _write(db: Connection, calls: Sequence[Call]) -> None:
    # A zero ends each name and each text, so that no phrase runs from one into the next.
    parts = [part + "\n" for _, name, text in calls for part in (normalize("NFKC", name), text)]
    codes, ends = folded("".join(parts)), np.cumsum([len(part) for part in parts])
    kept = codes != 0
    kept[ends - 1] = True
    codes = codes[kept]
    starts = np.append(0, np.flatnonzero(codes == 0)[:-1] + 1).reshape(-1, 2)
    numbers = [number for number, _, _ in calls]
    layout = np.column_stack([numbers, starts]).astype(STORED).tobytes()
    segment = db.execute("INSERT INTO phrase_segments VALUES (NULL, ?, ?)", (len(codes), layout)).lastrowid
    rows = ((segment, *block) for block in _blocks(codes))
    db.executemany("INSERT INTO phrase_blocks VALUES (? << 32 | ?, ?, ?, ?)", rows)
    db.execute(f"UPDATE phrase_calls SET segment = ? WHERE call IN {AMONG}", (segment, str(numbers)))


def _blocks(codes: Codes) -> Iterator[tuple[int, bytes, bytes, bytes]]:
    postings = _pairs(codes).astype(np.uint64) << 32 | np.arange(len(codes) - 1, dtype=np.uint64)
    postings = pl.Series(postings).sort().to_numpy()  # twice as fast as NumPy's
    pairs, places = (postings >> 32).astype(STORED), postings.astype(STORED)
    edges = _edges(pairs)
    pairs = pairs[edges[:-1]]
    blocks = _edges(pairs >> _SHIFT).tolist()
    for first, end in pairwise(blocks):
        ends = (edges[first + 1 : end + 1] - edges[first]).astype(STORED)
        held = pairs[first:end], ends, places[edges[first] : edges[end]]
        yield int(pairs[first]) >> _SHIFT, held[0].tobytes(), held[1].tobytes(), held[2].tobytes()


def _edges(ordered: np.ndarray) -> Numbers:
    """Where each run of equal values begins, and where the last ends."""
    return np.concatenate([[0], np.flatnonzero(ordered[1:] != ordered[:-1]) + 1, [len(ordered)]])


def _starts(db: Connection, segment: int, pairs: dict[int, int]) -> Numbers:
    """The places from which each pair stands at its offset."""
    starts = None
    for offset, pair in pairs.items():
        found = _places(db, segment, pair) - offset
        if starts is not None and len(found):
            few, many = sorted((starts, found), key=len)
            found = few[many.take(many.searchsorted(few), mode="clip") == few]
        if not len(starts := found):
            break
    return found


def _places(db: Connection, segment: int, pair: int) -> Numbers:
    sql = "SELECT pairs, ends, places FROM phrase_blocks WHERE block = ? << 32 | ?"
    block = db.execute(sql, (segment, pair >> _SHIFT)).fetchone() or (b"",) * 3
    pairs, ends, places = (np.frombuffer(part, STORED) for part in block)
    at = pairs.searchsorted(pair)
    if at == len(pairs) or pairs[at] != pair:
        return np.empty(0, np.int64)
    return places[ends[at - 1] if at else 0 : ends[at]].astype(np.int64)
