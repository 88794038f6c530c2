"""Large frames, kept as pages of Parquet inside SQLite.

They share its transactions, and a million rows are written or read in well under a second.
A page holds a fixed range of a frame's key, so a change rewrites only the pages that it touches.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection

import polars as pl

from casefile.changes import Change, together
from casefile.tables import AMONG
from records.frames import conform

KEYS_A_PAGE = 2**16  # part of the format


@dataclass(frozen=True)
class Pages:
    name: str
    schema: pl.Schema
    key: str | None = None  # a frame with none is one page

    def read(
        self, db: Connection, keys: pl.Series | None = None, columns: Sequence[str] | None = None
    ) -> pl.DataFrame:
        """In the order of the key."""
        columns = list(columns or self.schema)
        sql, parameters = "SELECT parquet FROM pages WHERE frame = ?", [self.name]
        if keys is not None:
            sql, parameters = f"{sql} AND page IN {AMONG}", [self.name, str(_pages(keys))]
        stored = db.execute(f"{sql} ORDER BY page", parameters)
        parts = [pl.read_parquet(io.BytesIO(parquet), columns=columns) for (parquet,) in stored]
        frame = pl.concat([self.schema.to_frame().select(columns), *parts])
        return frame if keys is None else frame.filter(pl.col(str(self.key)).is_in(keys.implode()))

    def starts(self, db: Connection) -> list[int]:
        """The first key that each page can hold."""
        sql = "SELECT page FROM pages WHERE frame = ? ORDER BY page"
        return [page * KEYS_A_PAGE for (page,) in db.execute(sql, (self.name,))]

    def read_page(self, db: Connection, start: int) -> pl.DataFrame:
        return self.read(db, pl.int_range(start, start + KEYS_A_PAGE, eager=True))

    def writing(self, frame: pl.DataFrame, changed: pl.Series | None = None) -> Change:
        """Replace the pages that hold these keys with the frame's rows for them; or a frame with no key."""
        frame = conform(frame, self.schema)
        parts = {0: frame}
        if self.key is not None and changed is not None:
            keys = frame[self.key]
            if not keys.is_sorted():
                frame = frame.sort(self.key, maintain_order=True)
            bounds = {page: pl.Series([page, page + 1]) * KEYS_A_PAGE for page in _pages(changed)}
            parts = {
                page: frame[slice(*frame[self.key].search_sorted(ends, "left"))]
                for page, ends in bounds.items()
            }
        encoded = [(self.name, page, _parquet(part)) for page, part in parts.items()]
        return lambda db: db.executemany("REPLACE INTO pages VALUES (?, ?, ?)", encoded)

    def appending(self, db: Connection, frame: pl.DataFrame) -> Change:
        """Rows whose keys follow all that are stored."""
        if frame.is_empty():
            return together()
        keys = frame[str(self.key)]
        first = keys[0] // KEYS_A_PAGE * KEYS_A_PAGE
        earlier = self.read(db, pl.int_range(first, keys[0], eager=True))
        return self.writing(pl.concat([earlier, conform(frame, self.schema)]), keys)


def stamp(db: Connection) -> tuple[int, float]:
    """Changes whenever any page does."""
    return db.execute("SELECT max(rowid), total(length(parquet)) FROM pages").fetchone()


def _parquet(frame: pl.DataFrame) -> memoryview:
    frame.write_parquet(file := io.BytesIO(), compression="zstd", compression_level=1, statistics=False)
    return file.getbuffer()


def _pages(keys: pl.Series) -> list[int]:
    return (keys // KEYS_A_PAGE).unique().sort().to_list()
