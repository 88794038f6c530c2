"""The one way into a minimal workspace for a call: scored in memory, then stored without its words."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from sqlite3 import Connection

import polars as pl

from casefile import calls, keys, scores
from casefile.changes import Change
from records.frames import TEXTS, conform
from records.links import MENTIONS, Mention
from records.subgraphs import subgraphs_of
from ringtrace.calls import CallIntake, save
from ringtrace.findings import Findings, Identify
from ringtrace.identity import LENGTH, call_ids
from ringtrace.minimal.disguise import Disguise, each


class MinimalCallIntake(CallIntake):
    @cached_property
    def _disguise(self) -> Disguise:
        """Only new calls need the key: the graph is filled without it."""
        return Disguise.of(self._casefile)

    def _identify(self) -> Identify:
        return partial(keyed_ids, self._disguise.key)

    def _adding(self, found: Findings, model: Path | None) -> tuple[Change, None]:
        classifier = self._classifiers.given(model)
        scoring = classifier.score(conform(found.calls, TEXTS), subgraphs_of(found))
        scoring = replace(scoring, passages=scoring.passages.clear())
        wordless = replace(
            found,
            calls=nameless(self._disguise, found.calls).with_columns(found.calls["cues"]),
            entities=found.entities.with_columns(name="type"),
            facts=found.facts.with_columns(start=0, end=0),
            quotes=found.quotes.with_columns(turn=0, quote=pl.lit("")),
            mentions=mentions(self._disguise, found.mentions),
            # Every fact stands in one empty turn.
            turns=found.turns.filter(turn=0).with_columns(
                start=0, end=0, speaker=None, role=pl.lit("unknown"), second=None
            ),
        )

        def add(db: Connection) -> None:
            calls.add(db, wordless.calls, wordless.turns)
            save(db, wordless, model)
            scores.save(db, scoring, classifier.version, model)

        return add, None


def keyed_ids(key: keys.Key, found: pl.DataFrame) -> pl.Series:
    """With no key, an id would let anyone confirm a guess at a call."""
    return each(call_ids(found), lambda call: key.digest("call", call.encode()).hex()[:LENGTH])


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
