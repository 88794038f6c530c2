"""A grid of text, which is all that the readers of tables know of a file's format."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Literal, Self
from unicodedata import normalize

import polars as pl

HEADER_WITHIN = 50  # rows
UNIT = r"\( ?(?:단위 ?:? ?)?(?P<unit>천|만|백만|억)? ?(?:원|₩|krw|won) ?\)"
LONGEST_NAME = 80

Rows = Mapping[str | None, Collection[int]]  # by the name of their sheet


@dataclass(frozen=True)
class Sheet:
    name: str | None
    grid: pl.DataFrame  # `row`, as a spreadsheet numbers it, and `cells`, a list of text with no nulls
    unread: Sequence[tuple[int, str]] = ()  # rows that could not be cut into cells, and why

    @classmethod
    def of(cls, name: str | None, rows: pl.Series) -> Self:
        return cls(
            name,
            rows.to_frame("cells").select(row=pl.int_range(1, pl.len() + 1, dtype=pl.Int32), cells="cells"),
        )

    def without(self, rows: Rows) -> list[list[str]]:
        """Every row's cells, and none for these rows."""
        gone = set(rows.get(self.name, ()))
        return [[] if row in gone else cells for row, cells in self.grid.iter_rows()]

    @property
    def height(self) -> int:
        """Less a header that the file does not have as a row."""
        return int((self.grid["row"] > 0).sum())

    @cached_property
    def top(self) -> list[list[str]]:
        return self.grid["cells"].head(HEADER_WITHIN).to_list()

    @cached_property
    def lines(self) -> pl.Series:
        """Each row's cells with tabs between them, to search."""
        return self.grid["cells"].list.join("\t").alias("line")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A column's name, less what varies between exports: case, spaces, punctuation and `(원)`."""
    return re.sub(rf"{UNIT}|[\W_]", "", normalize("NFKC", name).lower())


def places_of(cells: Sequence[str], columns: Mapping[str, Sequence[str]]) -> dict[str, list[int]]:
    """Where each column's names stand in a row, in the order that the names are listed."""
    places: dict[str, list[int]] = {}
    for place, cell in enumerate(cells):
        if len(cell) <= LONGEST_NAME:
            places.setdefault(plain(cell), []).append(place)
    if places.keys().isdisjoint(map(plain, chain.from_iterable(columns.values()))):
        return {}
    found = {
        column: [place for name in dict.fromkeys(map(plain, names)) for place in places.get(name, [])]
        for column, names in columns.items()
    }
    return {column: places for column, places in found.items() if places}


def normalized(text: pl.Series, form: Literal["NFC", "NFKC"]) -> pl.Series:
    """Normalising is slow, and changes nothing in ASCII or whole syllables."""
    return text.str.normalize(form) if text.str.contains(r"[^\x00-\x7f가-힣]").any() else text
