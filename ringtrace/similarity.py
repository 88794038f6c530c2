"""The stored calls that are most like a call."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from sqlite3 import Connection
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from casefile import wording
from casefile.calls import numbers
from models.similarity.prior import Prior
from ringtrace.wording import near, postings

if TYPE_CHECKING:
    from models.similarity.ranking import Ranker, Voice

SIMILAR = pl.Schema({"call": pl.String(), "other": pl.String(), "rank": pl.Int64(), "strength": pl.Float64()})
REFERENCE = 600  # calls
SPARE = 10  # candidates beyond `top`, since the index's order is only rough
MOST_VOICES = 6_000  # calls held in memory for ranking


def forget(db: Connection, calls: Sequence[str]) -> None:
    """Take calls out of the index. Their rows cannot be deleted until this is done."""
    wording.remove(db, calls)


def similar(db: Connection, calls: Sequence[str], top: int) -> pl.DataFrame:
    """SIMILAR: for each stored call among these, the `top` others that are most like it, from rank 1."""
    asked = numbers(db, calls)
    if not asked or top < 1:
        return pl.DataFrame(schema=SIMILAR)
    ranked = pl.concat(_ranked(db, asked, top))
    ids = wording.ids(db, {*asked, *ranked["other"].unique()})
    named = ranked.with_columns(pl.col("call", "other").replace_strict(ids, return_dtype=pl.String))
    return named.with_columns(pl.col("strength").cast(pl.Float64).round(4)).cast(SIMILAR)


def _ranked(db: Connection, asked: list[int], top: int) -> Iterator[pl.DataFrame]:
    """Each call against its candidates from the index, and the reference: all of a small workspace."""
    sample = wording.first_by_id(db, max(REFERENCE, top + 1))
    reference, filling = sample[:REFERENCE], sample[REFERENCE:]
    ranker = _ranker(tuple(wording.texts(db, reference)))
    own = dict(zip(reference, ranker.voices, strict=True))
    voices: dict[int, Voice] = {}
    step = max(1, MOST_VOICES // (top + SPARE + 1))
    for batch in (asked[first : first + step] for first in range(0, len(asked), step)):
        rivals = {call: set(filling) for call in batch}
        for a, b in near(db, postings(db, batch), top + SPARE).select("a", "b").iter_rows():
            rivals[a].add(b)
        needed = set(batch).union(*rivals.values()) - own.keys()
        if len(needed | voices.keys()) > MOST_VOICES:
            voices = {call: voices[call] for call in needed & voices.keys()}
        new = sorted(needed - voices.keys())
        voices.update(zip(new, ranker.outsiders(wording.texts(db, new)), strict=True))
        rows = []
        for call in batch:
            voice, outside = own.get(call) or voices[call], sorted(rivals[call] - own.keys())
            others = np.array([*reference, *outside])
            strengths = np.append(
                voice.strengths, ranker.strengths(voice, [voices[other] for other in outside])
            )
            best = np.argsort(-strengths, kind="stable")
            best = best[others[best] != call][:top]
            rows.append((np.full(len(best), call), others[best], np.arange(len(best)) + 1, strengths[best]))
        yield pl.DataFrame(dict(zip(SIMILAR, map(np.concatenate, zip(*rows, strict=True)), strict=True)))


@lru_cache(maxsize=1)
def _ranker(texts: tuple[str, ...]) -> "Ranker":
    """Kept, because a page asks for one call at a time, and a large workspace's reference seldom changes."""
    from models.similarity.network import Network
    from models.similarity.ranking import Ranker  # SciPy, which an import does without
    from models.similarity.topics import Topics

    return Ranker(texts, Network.shipped(), Prior.shipped(), Topics.shipped())
