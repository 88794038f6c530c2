"""A table in no known layout: what a person needs in order to map its columns."""

from collections.abc import Sequence

import polars as pl

from ingest.hiding import hidden, hide
from ingest.readers import calls
from ingest.readers.sheet import LONGEST_NAME, Sheet, places_of
from ingest.readers.source import Unmapped
from ingest.statements.layouts import Kind
from ingest.statements.unknown import is_money_header, likely_mapping

ROWS_SHOWN = 5
_COLUMNS_SHOWN = 100
_CELL_SHOWN = 200  # characters


def unmapped(sheet: Sheet, header: Sequence[str]) -> Unmapped:
    below = [cells for cells in sheet.top[sheet.top.index(list(header)) + 1 :] if any(map(str.strip, cells))]
    header = [hidden(" ".join(name[:_CELL_SHOWN].split()))[:LONGEST_NAME] for name in header[:_COLUMNS_SHOWN]]
    rows = [_shown((cells + [""] * len(header))[: len(header)]) for cells in below[:ROWS_SHOWN]]
    if is_money_header(header):
        return Unmapped(header, rows, *likely_mapping(header))
    columns = {role: [header[places[0]]] for role, places in places_of(header, calls.COLUMNS).items()}
    if rows and header:
        wordiest = max(range(len(header)), key=lambda place: _words(rows, place))
        if _words(rows, wordiest):
            columns["text"] = [header[wordiest]]
    return Unmapped(header, rows, Kind.CALLS, columns)


def _words(rows: list[list[str]], place: int) -> int:
    """A date or an amount has none."""
    return sum(word.isalpha() for row in rows for word in row[place].split())


def _shown(cells: list[str]) -> list[str]:
    # Masked before it is cut, since a cut may leave part of a secret that no longer looks like one.
    texts = pl.Series([cell[: 2 * _CELL_SHOWN] for cell in cells], dtype=pl.String)
    return hide(texts).str.head(_CELL_SHOWN).to_list()
