"""Calls that share wording: keeping the casefile's index of it, and finding the matches there."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from sqlite3 import Connection
from typing import Any

import numpy as np
import polars as pl

from casefile import wording
from casefile.folder import Casefile
from models.similarity import matching, sketches, trials
from models.similarity.candidates import candidates
from models.similarity.grams import Keys, unpack
from models.similarity.particulars import MENTIONED
from models.similarity.prior import Prior
from models.similarity.recordings import Recording
from records.links import MATCHES
from ringtrace.batches import batched, grouped
from ringtrace.crew import Crew

Step = Callable[[Connection, Any], Any]  # which only reads
Each = Callable[[Step, Iterable[Any]], Iterator[Any]]  # takes a step for each item, in order
Suspects = Callable[[Connection, list[int]], list[int]]  # those of these calls that may have a script match

SOUGHT_AT_ONCE = 4  # batches, since a search for so many reads most of the index anyway


@dataclass(frozen=True)
class Sketch:
    sizes: pl.DataFrame  # as casefile.wording.sizes gives
    postings: list[Keys]  # for each batch of them


def within(db: Connection) -> Each:
    """In this transaction."""
    return lambda step, items: map(partial(step, db), items)


def among(crew: Crew, casefile: Casefile) -> Each:
    """On every core, and from what has been committed."""
    return lambda step, items: crew.map(partial(_reading, casefile, step), items)


def sketch(sizes: pl.DataFrame, each: Each) -> Sketch:
    return Sketch(sizes, list(each(postings, (batch["number"].to_list() for batch in batched([sizes])))))


def index(db: Connection, sketched: Sketch) -> None:
    """Those that are in the index already are left as they are."""
    held = wording.indexed(db, sketched.sizes["number"])
    if new := sorted(set(sketched.sizes["number"]) - set(held)):
        found = np.concatenate(sketched.postings)
        wording.add(db, new, found[~np.isin(found.astype(np.uint32), held)] if held else found)


def matches(sketched: Sketch, suspects: Suspects, each: Each) -> pl.DataFrame:
    """MATCHES, with a < b: each indexed call's few best."""
    if not sketched.postings:
        return MATCHES.to_frame()
    sought = grouped(sketched.postings, SOUGHT_AT_ONCE)
    pairs = trials.gathered(pl.concat(each(partial(_try, suspects), sought)))
    asking = pairs.select(number="a").unique(maintain_order=True)
    batches = batched([asking.join(sketched.sizes, on="number", maintain_order="left")])
    found = each(_match, (pairs.filter(pl.col("a").is_in(batch["number"].implode())) for batch in batches))
    # Where only one end's batch shows that the words were played again, the pair is a script.
    ordered = pl.concat([MATCHES.to_frame(), *found]).sort("a", "b", "kind")
    return ordered.unique(["a", "b"], keep="last", maintain_order=True)


def postings(db: Connection, calls: list[int]) -> Keys:
    return sketches.sketch(wording.texts(db, calls), np.array(calls))


def near(db: Connection, asked: Keys, most: int, fewest: int = 1) -> pl.DataFrame:
    return candidates(asked, wording.find(db, unpack(asked)[0]), most, fewest)


def _reading(casefile: Casefile, step: Step, item: Any) -> Any:
    with casefile.read() as db:
        return step(db, item)


def _try(suspects: Suspects, db: Connection, asked: list[Keys]) -> pl.DataFrame:
    found = near(db, wording.merged(asked), trials.CANDIDATES, trials.FEWEST_SHARED)
    asking = suspects(db, found["a"].unique().to_list())
    others = found.filter(pl.col("a").is_in(asking))["b"].unique()
    return trials.tried(found, asking + suspects(db, others.to_list()))


def _match(db: Connection, pairs: pl.DataFrame) -> pl.DataFrame:
    ids = wording.ids(db, {*pairs["a"], *pairs["b"]})
    held = {number: Recording(*known) for number, *known in wording.recordings(db, ids, list(MENTIONED))}
    found = []
    for x, y, kind, strength, *quotes in matching.match(pairs, held, Prior.shipped()):
        (a, quote_a), (b, quote_b) = sorted(zip((ids[x], ids[y]), quotes, strict=True))
        found.append((a, b, kind, round(strength, 4), quote_a, quote_b))
    return pl.DataFrame(found, MATCHES, orient="row")
