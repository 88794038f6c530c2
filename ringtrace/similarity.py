"""Calls that share wording: keeping the casefile's index of it, and searching that index."""

from collections.abc import Callable, Sequence
from sqlite3 import Connection

import numpy as np
import polars as pl

from casefile import wording
from models.similarity.grams import Keys, pack, unpack
from models.similarity.passages import shared_passages
from models.similarity.sketches import RECIPE, bare, sketch, votes
from records.links import MATCHES

__all__ = ["SIMILAR", "forget", "index", "matches", "missing", "shared_passages", "similar"]

SIMILAR = pl.Schema({"call": pl.String(), "other": pl.String(), "rank": pl.Int64(), "strength": pl.Float64()})


def missing(db: Connection) -> pl.DataFrame:
    """call, characters: the stored calls that `index` has yet to see, as after an upgrade."""
    return wording.missing(db, RECIPE)


def index(db: Connection, calls: Sequence[str]) -> None:
    """Add a batch of stored calls. Those that are in the index already are left as they are."""
    held = wording.recipes(db, calls)
    forget(db, [call for call, recipe in held.items() if recipe != RECIPE])
    if new := wording.numbers(db, [call for call in calls if held.get(call) != RECIPE]):
        wording.add(db, new, _postings(wording.recordings(db, new)), RECIPE)


def forget(db: Connection, calls: Sequence[str]) -> None:
    """Take calls out of the index. Their rows cannot be deleted until this is done."""
    wording.remove(db, calls)


def matches(
    db: Connection, calls: Sequence[str], suspect: Callable[[Sequence[str]], set[str]]
) -> pl.DataFrame:
    """MATCHES, with a < b: each call's few best. `suspect` gives the ids that may have a script match."""
    near = _near(db, wording.recordings(db, wording.numbers(db, calls)), 4).filter(pl.col("shared") >= 6)
    held = {row[0]: row for row in wording.recordings(db, {*near["a"], *near["b"]}).iter_rows()}
    suspects = suspect([row[1] for row in held.values()])
    rows = []
    for x, y, shared in near.select("a", "b", "shared").iter_rows():
        (a, text_a), (b, text_b) = sorted((held[n][1], held[n][-1]) for n in (x, y))
        same = bare(text_a) == bare(text_b)
        if same or {a, b} <= suspects:
            for p in shared_passages(text_a, text_b)[:1]:
                kind, strength = ("duplicate", 1.0) if same else ("script", shared / (shared + 12))
                rows.append((a, b, kind, strength, text_a[p.start_a : p.end_a], text_b[p.start_b : p.end_b]))
    return (
        pl.DataFrame(rows, MATCHES, orient="row").sort("a", "b", "strength").unique(["a", "b"], keep="last")
    )


def similar(db: Connection, calls: Sequence[str], top: int) -> pl.DataFrame:
    """SIMILAR: for each call, the `top` stored calls that are most like it, from rank 1."""
    near = _near(db, wording.recordings(db, wording.numbers(db, calls)), top)
    ids = wording.ids(db, {*near["a"], *near["b"]})
    return near.select(
        call=pl.col("a").replace_strict(ids, return_dtype=pl.String),
        other=pl.col("b").replace_strict(ids, return_dtype=pl.String),
        rank=pl.int_range(1, pl.len() + 1).over("a"),
        strength=pl.col("weight") / (pl.col("weight") + 5),
    )


def _postings(calls: pl.DataFrame) -> Keys:
    place, hashes = unpack(sketch(calls["text"].to_list()))
    return np.sort(pack(hashes, calls["number"].to_numpy()[place]))


def _near(db: Connection, calls: pl.DataFrame, most: int) -> pl.DataFrame:
    asked = _postings(calls)
    found = votes(asked, wording.find(db, unpack(asked)[0]))
    return (
        found.sort("a", "weight", "b", descending=[False, True, False])
        .group_by("a", maintain_order=True)
        .head(most)
    )
