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
from ingest.stretches import Ints, Partition, firsts
from records.canonical import Canonical
from records.frames import ENTITIES, FACTS, QUALIFIERS, Extraction, conform

# Bounds memory, and keeps the arrays within the processor's cache.
CALLS_AT_ONCE = 256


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
        parts = [self._extract(part) for part in list(texts.iter_slices(CALLS_AT_ONCE)) or [texts]]
        return Extraction(
            pl.concat([part.entities for part in parts], rechunk=True),
            pl.concat([part.facts for part in parts], rechunk=True),
            pl.concat([part.qualifiers for part in parts], rechunk=True),
        )

    def _extract(self, texts: pl.DataFrame) -> Extraction:
        masked = texts["text"].to_list()
        text = Canonical.of(masked)
        calls = Partition.at(text.bounds)
        matches, clauses = self._matcher.find(text, calls)
        reading = Reading(self._grammar, matches, calls, clauses)
        found = reading.facts()
        cues, call = found.cues, calls.part[found.cues.start].astype(np.int64)

        # Entities are numbered as they first appear in a fact: subject, then object.
        kinds = np.column_stack([found.subject, found.object]).ravel()
        keys = reading.in_call(np.repeat(cues.start, 2), kinds)
        first = firsts(keys)
        number = _count_within(call[first // 2])
        subject, object_ = number[np.argsort(keys[first])][np.unique_inverse(keys)[1]].reshape(-1, 2).T
        entities = self._entities[kinds[first]].with_columns(
            call=texts["call"][call[first // 2]], entity=number
        )

        start, end = spans(masked, text, calls, cues, *clauses.widen(cues, CLAUSE_REACH))
        facts = pl.DataFrame(
            {
                "call": texts["call"][call],
                "fact": _count_within(call),
                "relation": pl.Series(RELATIONS)[cues.kind],
                "act": pl.Series(ACTS)[found.act],
                "subject": subject,
                "object": object_,
                "start": start,
                "end": end,
            }
        )
        fact, qualifier = reading.qualifiers(found)
        qualifiers = facts.select("call", "fact")[fact].hstack(self._qualifiers[qualifier])
        return Extraction(conform(entities, ENTITIES), conform(facts, FACTS), conform(qualifiers, QUALIFIERS))


@lru_cache(maxsize=2)
def _compiled(files: CueFiles) -> tuple[Matcher, Grammar]:
    """Slow, so it is kept by what the files say: an edited cue still counts at once."""
    book = cuebook_of(files)
    return Matcher([cue.pattern for cue in book.cues], book.clause_end), Grammar(book)


def _count_within(call: Ints) -> Ints:
    """0, 1, 2 … within each run of a sorted array."""
    return np.arange(len(call)) - np.searchsorted(call, call)
