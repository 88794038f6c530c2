"""What there is to learn from in a user's tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from models.transactions import cells, columns
from records.errors import RingtraceError

MOST_COLUMNS = 500
MOST_NORMAL_ROWS = 300_000  # more are sampled
NORMAL, LABELLED = "The table of normal rows", "The labelled table"


@dataclass(frozen=True)
class Lessons:
    """Rows are [rows, columns] of `cells.numbers`."""

    columns: list[str]
    left_out: dict[str, str]  # a column's name, and why
    normal: np.ndarray  # in random order
    frauds: np.ndarray
    honest: np.ndarray  # the labelled table's other rows
    normal_count: int  # before sampling
    notices: list[str]

    @classmethod
    def of(
        cls,
        table: pl.DataFrame,
        labelled: pl.DataFrame | None,
        seed: int = 0,
        keep: Sequence[str] = (),
        ignore: Sequence[str] = (),
    ) -> Self:
        """With no labelled table, the frauds are those that `table` itself marks."""
        normal, frauds, notices = table, table.clear(), []
        if (marked := cells.labels(table, NORMAL)) is not None and marked.any():
            normal, frauds = table.filter(~marked.fill_null(False)), table.filter(marked)
        honest = frauds.clear()
        if labelled is not None:
            if (label := cells.labels(labelled, LABELLED)) is None:
                raise RingtraceError(f"{LABELLED} has no label column: name it label or Class.")
            frauds, honest = labelled.filter(label), labelled.filter(~label)
            if label.null_count():
                notices.append(f"Labelled rows left out for a blank label: {label.null_count():,}.")
            if marked is None:
                normal = _without_copies(normal, frauds)
        if known := len(table) - len(normal):
            notices.append(f"Known frauds among the normal rows, not learned as normal: {known:,}.")
        if normal.is_empty():
            raise RingtraceError("There is no normal row to learn from.")

        kept, ignored = ({c.name for c in cells.find(table, names, NORMAL)} for names in (keep, ignore))
        asked = dict.fromkeys(kept) | dict.fromkeys(ignored, "as asked")
        left_out, names = {}, []
        for name in (name for name in table.columns if cells.key(name) not in cells.LABELS):
            why = asked[name] if name in asked else columns.why_left_out(normal[name])
            if why is None or (why == columns.CONSTANT and _only_frauds_differ(normal[name], frauds, honest)):
                names.append(name)
            else:
                left_out[name] = why
        if not names:
            causes = ", ".join(f"{name} ({why})" for name, why in list(left_out.items())[:8])
            raise RingtraceError(f"No column of numbers is left to learn from. Left out: {causes or 'none'}.")
        if len(names) > MOST_COLUMNS:
            raise RingtraceError(f"A model takes up to {MOST_COLUMNS} columns; these are {len(names):,}.")

        order = np.random.default_rng(seed).permutation(len(normal))[:MOST_NORMAL_ROWS]
        return cls(
            names,
            left_out,
            cells.frame(normal.select(names)[order], names, NORMAL).to_numpy(),
            cells.frame(frauds, names, LABELLED).to_numpy(),
            cells.frame(honest, names, LABELLED).to_numpy(),
            len(normal),
            notices,
        )


def _shared(table: pl.DataFrame, other: pl.DataFrame) -> list[str]:
    return [name for name in table.columns if cells.key(name) in map(cells.key, other.columns)]


def _without_copies(normal: pl.DataFrame, frauds: pl.DataFrame) -> pl.DataFrame:
    """Labelled rows are often drawn from the same export. A fraud that looks exactly like many normal rows
    takes none of them away."""
    names = _shared(normal.select(pl.selectors.numeric()), frauds)
    if not names or frauds.is_empty():
        return normal
    ours, theirs = (
        cells.frame(table, names, LABELLED).hash_rows().alias("row") for table in (normal, frauds)
    )
    found = ours.filter(ours.is_in(theirs.implode())).value_counts()
    copies = found.join(theirs.value_counts(name="frauds"), on="row").filter(
        pl.col("count") <= pl.col("frauds")
    )
    return normal.filter(~ours.is_in(copies["row"].implode())) if len(copies) else normal


def _only_frauds_differ(constant: pl.Series, frauds: pl.DataFrame, honest: pl.DataFrame) -> bool:
    """Then the column is a sign of fraud, and not the export's year or branch."""
    if not _shared(constant.to_frame(), frauds):
        return False
    usual = cells.numbers(constant.drop_nulls().head(1))[0]
    values = [cells.frame(table, [constant.name], LABELLED).to_series() for table in (frauds, honest)]
    in_frauds, in_honest = ((kind.is_finite() & (kind != usual)).any() for kind in values)
    return in_frauds and not in_honest
