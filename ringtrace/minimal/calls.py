"""The one way into a minimal workspace for a call: scored in memory, then stored without its words."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from sqlite3 import Connection

import polars as pl

from casefile import calls, scores
from casefile.changes import Change
from records.frames import TEXTS, conform
from records.links import MENTIONS, Mention
from records.subgraphs import subgraphs_of
from ringtrace.calls import CallPath, Findings
from ringtrace.identity import LENGTH
from ringtrace.minimal.disguise import Disguise, each


class MinimalCallPath(CallPath):
    @cached_property
    def _disguise(self) -> Disguise:
        """Only new calls need the key: the graph is filled without it."""
        return Disguise.of(self._casefile)

    def _ids(self, found: pl.DataFrame) -> pl.Series:
        """With no key, an id would let anyone confirm a guess at a call."""
        digest = partial(self._disguise.key.digest, "call")
        return each(super()._ids(found), lambda call: digest(call.encode()).hex()[:LENGTH])

    def _adding(self, new: pl.DataFrame, turns: pl.DataFrame, model: Path | None) -> Change:
        found, version = self._find(new, turns), self.check(model)
        scoring = self._classifier(model).result().score(conform(new, TEXTS), subgraphs_of(found.extraction))
        scoring = replace(scoring, passages=scoring.passages.clear())
        extraction = replace(
            found.extraction,
            entities=found.extraction.entities.with_columns(name="type"),
            facts=found.extraction.facts.with_columns(start=0, end=0),
        )
        quotes = found.quotes.with_columns(turn=0, quote=pl.lit(""))
        wordless = Findings(found.calls, extraction, quotes, mentions(self._disguise, found.mentions))
        bare = nameless(self._disguise, new)
        # Every fact stands in one empty turn.
        empty = turns.filter(turn=0).with_columns(
            start=0, end=0, speaker=None, role=pl.lit("unknown"), second=None
        )

        def add(db: Connection) -> None:
            calls.add(db, bare, empty)
            self._save(db, wordless, model)
            scores.save(db, scoring, version, model)

        return add


def nameless(disguise: Disguise, found: pl.DataFrame) -> pl.DataFrame:
    """CALLS."""
    return found.select(
        "call",
        "at",
        each(found["name"], partial(disguise.word, "call")),
        *(each(found[end], disguise.phone) for end in ("caller", "callee")),
        text=pl.lit(""),
    )


def mentions(disguise: Disguise, found: pl.DataFrame) -> pl.DataFrame:
    """MENTIONS. An amount that was spoken links nothing, so it is left out."""
    parts = [MENTIONS.to_frame()]
    numbers: dict[str, Callable[[str], str]] = {
        Mention.PHONE: disguise.phone,
        Mention.ACCOUNT: disguise.account,
    }
    for (kind,), some in found.filter(pl.col("kind") != Mention.AMOUNT).group_by("kind", maintain_order=True):
        number = numbers.get(kind)
        parts.append(
            some.select(
                "call",
                "kind",
                "weight",
                "role",
                "bank",
                each(some["value"], number or partial(disguise.word, kind)),
                each(some["key"], number or partial(disguise.exactly, kind)),
                each(some["office"], partial(disguise.exactly, "office")),
                disguise.names(some["holder"]),
            )
        )
    return pl.concat(parts, how="diagonal")
