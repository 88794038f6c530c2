"""All that is read from calls' words. Nothing here writes, so any process of a crew may run it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from casefile import calls
from casefile.folder import Casefile
from ingest.details import find_details
from ingest.extractor import Extractor
from ingest.identifiers import find_identifiers
from ingest.quotes import quote
from ingest.transcript import prepare
from records.frames import CALLS, TEXTS, CallBatch, conform

Identify = Callable[[pl.DataFrame], pl.Series]


@dataclass(frozen=True)
class Findings(CallBatch):
    """Its `calls` also have the fingerprint of the `cues`."""

    turns: pl.DataFrame  # TURNS
    mentions: pl.DataFrame  # MENTIONS


def find(cues: Path | None, found: pl.DataFrame, turns: pl.DataFrame) -> Findings:
    texts, extractor = conform(found, TEXTS), Extractor(cues)
    extraction = extractor.extract(texts)
    named = [find_identifiers(found.select("call", "text", "caller", "callee")), find_details(texts)]
    return Findings(
        **vars(extraction),
        calls=conform(found, CALLS).with_columns(cues=pl.lit(extractor.fingerprint)),
        turns=turns,
        quotes=quote(texts, turns, extraction.facts),
        mentions=pl.concat(named),
    )


def read_raw(
    casefile: Casefile, cues: Path | None, identify: Identify, raw: pl.DataFrame
) -> tuple[pl.DataFrame, Findings | None]:
    """The file, row, call and lines of each of these RAW_CALLS, and the findings of those not yet stored."""
    raw = raw.with_columns(
        call=pl.int_range(pl.len()).cast(pl.String), lines=pl.col("text").str.count_matches("\n") + 1
    )
    texts, turns = prepare(raw.select("call", "text"))
    found = raw.with_columns(texts["text"], position="call")
    found = found.with_columns(identify(found))
    new = found.filter(unstored(casefile, found["call"]))
    turns = turns.rename({"call": "position"}).join(
        new.select("position", "call"), on="position", maintain_order="left"
    )
    return found.select("file", "row", "call", "lines"), find(cues, new, turns) if new.height else None


def read_stored(casefile: Casefile, cues: Path | None, batch: list[str]) -> Findings:
    with casefile.read() as db:
        stored, turns = calls.load(db, batch).calls, calls.turns(db, batch)
    return find(cues, stored, turns)


def unstored(casefile: Casefile, ids: pl.Series) -> pl.Series:
    """True at the first place of each id that the casefile lacks."""
    with casefile.read() as db:
        return ids.is_first_distinct() & ~ids.is_in(calls.known(db, ids.to_list()))
