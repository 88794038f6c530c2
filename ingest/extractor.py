"""Masked transcripts in, hyper-relational facts out (MVGC, section 4.2).

Everything but a fact's span is decided from the call's Hangul syllables alone.
"""

from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from ingest.cuebook import QUALIFIERS as QUALIFIER_NAMES
from ingest.cuebook import CueFiles, cuebook_of, read_cue_files
from ingest.facts import CLAUSE_REACH, Reading
from ingest.grammar import ACTS, RELATIONS, Grammar
from ingest.matching import Matcher
from ingest.spans import spans
from ingest.stretches import Ints, Partition
from records.canonical import Canonical
from records.frames import ENTITIES, FACTS, QUALIFIERS, Extraction, conform

# Bounds memory, and keeps the arrays within the processor's cache.
CALLS_AT_ONCE = 256

Columns = dict[str, Ints]


class Extractor:
    def __init__(self, cue_folder: Path | None = None) -> None:
        """With the shipped cues, and those in the .toml files of `cue_folder`."""
        files = read_cue_files(cue_folder)
        self.fingerprint = files.fingerprint
        self._matcher, self._grammar = _compiled(files)
        self._entities = pl.DataFrame(self._grammar.entities, ["type", "name"], orient="row")
        self._qualifiers = pl.DataFrame(
            [name.split("=") for name in QUALIFIER_NAMES], ["family", "value"], orient="row"
        )

    def extract(self, texts: pl.DataFrame) -> Extraction:
        """`texts` is a TEXTS frame. A call in which no cue matches has no rows."""
        starts = range(0, texts.height or 1, CALLS_AT_ONCE)
        parts = [self._read(texts["text"].slice(at, CALLS_AT_ONCE).to_list(), at) for at in starts]
        entities, facts, qualifiers = (
            pl.DataFrame({name: np.concatenate([part[name] for part in tables]) for name in tables[0]})
            for tables in zip(*parts, strict=True)
        )
        call = pl.lit(texts["call"]).gather(pl.col("call")).alias("call")
        entities = entities.with_columns(call).hstack(self._entities[entities["kind"]])
        facts = facts.with_columns(
            call, relation=pl.Series(RELATIONS)[facts["relation"]], act=pl.Series(ACTS)[facts["act"]]
        )
        qualifiers = qualifiers.with_columns(call).hstack(self._qualifiers[qualifiers["kind"]])
        return Extraction(conform(entities, ENTITIES), conform(facts, FACTS), conform(qualifiers, QUALIFIERS))

    def _read(self, masked: list[str], first_call: int) -> tuple[Columns, Columns, Columns]:
        """Entities, facts and qualifiers, with a number for each name."""
        text = Canonical.of(masked)
        calls = Partition.at(text.bounds)
        matches, clauses = self._matcher.find(text, calls)
        reading = Reading(self._grammar, matches, calls, clauses)
        found = reading.facts()
        cues, call = found.cues, calls.part[found.cues.start].astype(np.int64) + first_call

        # Entities are numbered as they first appear in a fact: subject, then object.
        kinds = np.column_stack([found.subject, found.object]).ravel()
        _, first, entity = np.unique(
            reading.in_call(np.repeat(cues.start, 2), kinds), return_index=True, return_inverse=True
        )
        in_order = np.sort(first)
        number = _count_within(call[in_order // 2])
        subject, object_ = number[np.searchsorted(in_order, first)][entity].reshape(-1, 2).T

        start, end = spans(masked, text, calls, cues, *clauses.widen(cues, CLAUSE_REACH))
        fact = _count_within(call)
        qualified, qualifier = reading.qualifiers(found)
        facts = {"call": call, "fact": fact, "relation": cues.kind, "act": found.act}
        return (
            {"call": call[in_order // 2], "entity": number, "kind": kinds[in_order]},
            facts | {"subject": subject, "object": object_, "start": start, "end": end},
            {"call": call[qualified], "fact": fact[qualified], "kind": qualifier},
        )


@lru_cache(maxsize=2)
def _compiled(files: CueFiles) -> tuple[Matcher, Grammar]:
    """Slow, so it is kept by what the files say: an edited cue still counts at once."""
    book = cuebook_of(files)
    return Matcher([cue.pattern for cue in book.cues], book.clause_end), Grammar(book)


def _count_within(call: Ints) -> Ints:
    """0, 1, 2 … within each run of a sorted array."""
    return np.arange(len(call)) - np.searchsorted(call, call)
