"""Calls that share wording: keeping the casefile's index of it, and searching that index."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from sqlite3 import Connection
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from casefile import wording
from models.similarity import matching
from models.similarity.grams import Keys, pack, unpack
from models.similarity.particulars import MENTIONED
from models.similarity.passages import shared_passages
from models.similarity.prior import Prior
from models.similarity.recordings import Recording
from models.similarity.sketches import candidates, sketch
from records.links import MATCHES
from ringtrace.batches import batched

if TYPE_CHECKING:
    from models.similarity.ranking import Ranker, Voice

__all__ = ["SIMILAR", "forget", "index", "matches", "shared_passages", "similar"]

SIMILAR = pl.Schema({"call": pl.String(), "other": pl.String(), "rank": pl.Int64(), "strength": pl.Float64()})
REFERENCE = 600  # calls
SPARE = 10  # candidates beyond `top`, since the index's order is only rough
MOST_VOICES = 6_000  # calls held in memory for ranking


def index(db: Connection, calls: Sequence[str]) -> None:
    """Add stored calls. Those that are in the index already are left as they are."""
    held = wording.indexed(db, calls)
    for batch in _batches(db, [call for call in calls if call not in held]):
        wording.add(db, batch, _postings(db, batch))


def forget(db: Connection, calls: Sequence[str]) -> None:
    """Take calls out of the index. Their rows cannot be deleted until this is done."""
    wording.remove(db, calls)


def matches(
    db: Connection, calls: Sequence[str], suspect: Callable[[Sequence[str]], set[str]]
) -> pl.DataFrame:
    """MATCHES, with a < b: each call's few best. `suspect` gives the ids that may have a script match."""
    found = {}
    for batch in _batches(db, calls):
        near = _near(db, batch, matching.CANDIDATES, matching.FEWEST_SHARED)
        ids = wording.ids(db, batch)
        doubted = _suspects(ids, suspect)
        ids |= (others := wording.ids(db, near.filter(pl.col("a").is_in(doubted))["b"].unique()))
        pairs = matching.tried(near, {*doubted, *_suspects(others, suspect)})
        held = _recordings(db, {*pairs["a"], *pairs["b"]})
        ids |= wording.ids(db, held.keys() - ids.keys())
        for x, y, kind, strength, *quotes in matching.match(pairs, held, Prior.shipped()):
            (a, quote_a), (b, quote_b) = sorted(zip((ids[x], ids[y]), quotes, strict=True))
            found[a, b] = a, b, kind, round(strength, 4), quote_a, quote_b
    return pl.DataFrame(list(found.values()), MATCHES, orient="row").sort("a", "b")


def similar(db: Connection, calls: Sequence[str], top: int) -> pl.DataFrame:
    """SIMILAR: for each stored call among these, the `top` others that are most like it, from rank 1."""
    asked = wording.numbers(db, calls)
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
        near = {call: set(filling) for call in batch}
        for a, b in _near(db, batch, top + SPARE).select("a", "b").iter_rows():
            near[a].add(b)
        needed = set(batch).union(*near.values()) - own.keys()
        if len(needed | voices.keys()) > MOST_VOICES:
            voices = {call: voices[call] for call in needed & voices.keys()}
        new = sorted(needed - voices.keys())
        voices.update(zip(new, ranker.outsiders(wording.texts(db, new)), strict=True))
        rows = []
        for call in batch:
            voice, outside = own.get(call) or voices[call], sorted(near[call] - own.keys())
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


def _batches(db: Connection, calls: Sequence[str]) -> Iterator[list[int]]:
    return (batch["number"].to_list() for batch in batched([wording.lengths(db, calls)]))


def _postings(db: Connection, calls: list[int]) -> Keys:
    place, hashes = unpack(sketch(wording.texts(db, calls)))
    return np.sort(pack(hashes, np.array(calls)[place]))


def _near(db: Connection, calls: list[int], most: int, fewest: int = 1) -> pl.DataFrame:
    asked = _postings(db, calls)
    return candidates(asked, wording.find(db, unpack(asked)[0]), most, fewest)


def _suspects(ids: dict[int, str], suspect: Callable[[Sequence[str]], set[str]]) -> list[int]:
    doubted = suspect(list(ids.values()))
    return [number for number, call in ids.items() if call in doubted]


def _recordings(db: Connection, calls: Iterable[int]) -> dict[int, Recording]:
    return {number: Recording(*known) for number, *known in wording.recordings(db, calls, list(MENTIONED))}
