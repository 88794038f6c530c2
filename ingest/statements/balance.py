"""Puts one account's rows in the order in which they happened, and checks the running balance."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import polars as pl

from ingest.statements.payments import noted, oldest_first

Step = tuple[int, int]  # the balance before a row, and after it

# What the rows so far do not explain. It stays the same from row to row, unless rows are missing.
_UNEXPLAINED = pl.col("balance") - pl.col("change").cum_sum()
_GAP = _UNEXPLAINED - _UNEXPLAINED.forward_fill().shift()


def gaps_in(rows: pl.DataFrame) -> int:
    return rows.select((_GAP != 0).sum()).item()


def in_order(rows: pl.DataFrame) -> pl.DataFrame:
    """Oldest first, with a notice on each row whose balance does not follow from the one before."""
    ordered = oldest_first(rows)
    if gaps_in(ordered):
        by_time = [way.sort("at", maintain_order=True) for way in (rows, rows.reverse())]
        ordered = min([ordered, *by_time], key=gaps_in)
    if gaps_in(ordered) and ordered["at"].is_duplicated().any():
        ordered = min([ordered, ordered[_by_balance(ordered)]], key=gaps_in)
    # A bank may date its interest at midnight and book it later. The file's own order then adds up.
    if not gaps_in(ordered) or not gaps_in(rows) or not gaps_in(rows.reverse()):
        return ordered
    gaps = ordered.select(
        "balance",
        gap=_GAP,
        earlier=pl.when(pl.col("balance").is_not_null()).then("row").forward_fill().shift(),
        index=pl.int_range(pl.len()),
    ).filter(pl.col("gap") != 0)
    messages = [
        f"the balance is {balance:,} but row {earlier} leads to {balance - gap:,}, a gap of {gap:+,} won; "
        "rows may be missing between them"
        for balance, gap, earlier, _ in gaps.iter_rows()
    ]
    notices = pl.repeat(None, ordered.height, dtype=pl.String, eager=True).scatter(gaps["index"], messages)
    return ordered.with_columns(noted(notices))


def _by_balance(rows: pl.DataFrame) -> list[int]:
    """The rows' places, with those of one time chained so that each starts from the last one's balance."""
    steps = rows.select(pl.col("balance") - pl.col("change"), after="balance").rows()
    groups: list[list[int]] = (
        rows.with_row_index().group_by("at", maintain_order=True).agg("index")["index"].to_list()
    )
    order: list[int] = []
    for group, following in zip(groups, [*groups[1:], []], strict=True):
        if len(group) > 1 and all(steps[index][1] is not None for index in group):
            hints = [steps[index][1] for index in order[-1:]] + [steps[index][0] for index in following]
            group = [group[place] for place in _chain([steps[index] for index in group], hints)]
        order += group
    return order


def _chain(steps: Sequence[Step], hints: Sequence[int]) -> list[int]:
    """Hierholzer's walk over every step. Where a row is missing, it takes several walks.

    Steps that come back to where they began could start anywhere, so they start at the first hint that fits.
    """
    leaving: dict[int, list[int]] = defaultdict(list)
    for place in reversed(range(len(steps))):
        leaving[steps[place][0]].append(place)
    surplus = Counter(before for before, _ in steps) - Counter(after for _, after in steps)
    starts = sorted(surplus.elements(), key=lambda start: start not in hints[:1])
    order: list[int] = []
    for start in [*starts, *hints, *(before for before, _ in steps)]:
        path: list[int] = []
        walk: list[int] = []
        while path or leaving[start]:
            if ways := leaving[steps[path[-1]][1] if path else start]:
                path.append(ways.pop())
            else:
                walk.append(path.pop())
        order += reversed(walk)
    return order
