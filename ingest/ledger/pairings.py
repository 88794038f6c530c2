"""Choosing pairs among candidates, so that no claim is in two. `strength` is the evidence for a pair."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from ingest.ledger.candidates import candidates
from ingest.ledger.claims import right

PAIRS = pl.Schema({"n": pl.Int64(), "n_right": pl.Int64()})
LARGEST_WEIGHED = 1_000  # claims on one side of a tangle; past it, any fullest pairing will do

Judge = Callable[[pl.DataFrame], pl.DataFrame]  # drops the candidates that cannot be, and adds `strength`


def match(
    left: pl.DataFrame, others: pl.DataFrame, keys: Sequence[str], slack: int, judge: Judge
) -> pl.DataFrame:
    """As many PAIRS as can be made: for claims that must be the same transfers, whichever is which."""
    found = [PAIRS.to_frame()]
    while left.height and others.height:
        near = candidates(left, others, keys, slack)
        if near.is_empty():
            break
        found.append(pairs := fullest(judge(near)))
        if pairs.is_empty() or not near["crowded"].any():
            break
        left = left.join(pairs, on="n", how="anti")
        others = others.join(pairs, left_on="n", right_on="n_right", how="anti")
    return pl.concat(found)


def fullest(near: pl.DataFrame) -> pl.DataFrame:
    """The most PAIRS; of those the best attested, then the nearest in time, then the ones in order."""
    near = near.select("i", "j", *PAIRS, "strength", "gap")
    alone, tangled = _tangles(near)
    ordered = _in_order(tangled)
    strongest = tangled.group_by("i").agg(best=pl.col("strength").max())
    ordered = ordered.join(strongest, on="i").filter(
        (pl.col("strength") == pl.col("best")).all().over("tangle")
    )
    rest = tangled.join(ordered, on="tangle", how="anti").sort("tangle", "i", "j")
    return pl.concat([part.select(*PAIRS) for part in (alone, ordered, rest[_weighed(rest)])]).sort("n")


def only(near: pl.DataFrame) -> pl.DataFrame:
    """The candidates that nothing rivals. Equal payments between the same two accounts pair in order."""
    strength = pl.col("strength")
    near = near.filter(strength == strength.max().over("i"), strength == strength.max().over("j"))
    alone, tangled = _tangles(near)
    two_accounts = (pl.col("from_account").n_unique() == 1) & (right("to_account").n_unique() == 1)
    return pl.concat([alone, _in_order(tangled.filter(two_accounts.over("tangle"))).select(alone.columns)])


def _tangles(near: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Candidates with no rival; and the rest by `tangle`, with each side's `row` and `column` in it."""
    rivalled = pl.col("i").is_duplicated() | pl.col("j").is_duplicated()
    alone, tangled = near.filter(~rivalled), near.filter(rivalled)
    i, j = (tangled[side].rank("dense").to_numpy().astype(np.int64) for side in "ij")
    labels = np.empty(0, np.int32)
    if tangled.height:
        from scipy.sparse import coo_array, csgraph

        size = i.max() + j.max() + 1
        links = coo_array((np.ones(len(i), bool), (i, j + i.max())), (size, size))
        labels = csgraph.connected_components(links, directed=False)[1][i]
    return alone, tangled.with_columns(tangle=pl.Series(labels)).with_columns(
        row=pl.col("i").rank("dense").over("tangle") - 1, column=pl.col("j").rank("dense").over("tangle") - 1
    )


def _in_order(tangled: pl.DataFrame) -> pl.DataFrame:
    """First with first and second with second, in the tangles where that leaves nothing over."""
    diagonal = pl.col("row") == pl.col("column")
    complete = diagonal.sum() == pl.max_horizontal("row", "column").max() + 1
    return tangled.filter(diagonal & complete.over("tangle"))


def _weighed(tangled: pl.DataFrame) -> np.ndarray:
    """The positions of the chosen candidates. A squared distance keeps pairs from crossing."""
    if tangled.is_empty():
        return np.empty(0, np.int64)
    from scipy.optimize import linear_sum_assignment
    from scipy.sparse import csgraph, csr_array

    rows, columns = (tangled[side].to_numpy().astype(np.int64) for side in ("row", "column"))
    distance = (pl.col("gap").cast(pl.Float64) ** 2) + (
        pl.col("row").cast(pl.Float64) - pl.col("column")
    ) ** 2 / 1e3
    share = distance / (distance.sum().over("tangle") + 1)
    costs = tangled.select(share - pl.col("strength")).to_series().to_numpy()
    bounds = np.flatnonzero(np.diff(tangled["tangle"].to_numpy(), prepend=-1, append=-1))
    chosen = []
    for start, stop in pairwise(bounds):
        row, column = rows[start:stop], columns[start:stop]
        shape = (row.max() + 1, column.max() + 1)
        if shape[0] * shape[1] > LARGEST_WEIGHED**2:
            links = csr_array((np.ones(len(row), bool), (row, column)), shape)
            partner = csgraph.maximum_bipartite_matching(links, "column")
        else:
            table = np.full(shape, 100.0 * LARGEST_WEIGHED)
            table[row, column] = costs[start:stop]
            partner = np.full(shape[0], -1)
            np.put(partner, *linear_sum_assignment(table))
        chosen.append(start + np.flatnonzero(partner[row] == column))
    return np.concatenate(chosen)
