"""The calls that a search finds, each with the words that matched."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

import numpy as np
import polars as pl

from casefile import calls, letters, listings, namings, phrases
from casefile.phrases import Numbers
from webui.search.asked import Asked
from webui.search.hits import Snippet

AROUND = 50  # characters on each side of a match


def find(db: Connection, asked: Asked, naming: Numbers) -> Numbers:
    """Those that name what was found, then those so called, then those that say it; the latest first."""
    named, saying = zip(*(phrases.find(db, phrase) for phrase in _phrases(asked)), strict=True)
    ranks = naming, np.concatenate(named), np.concatenate(saying)
    by_id = calls.numbers(db, [asked.phrase])
    ranked = np.concatenate([np.array(by_id, np.int64), *(np.sort(rank)[::-1] for rank in ranks)])
    return pl.Series(ranked).unique(maintain_order=True).to_numpy()


def described(
    db: Connection, asked: Asked, things: pl.DataFrame, numbers: Sequence[int]
) -> list[dict[str, Any]]:
    hits = listings.numbered(db, numbers).to_dicts()
    ids = [hit["id"] for hit in hits]
    texts = dict(calls.texts(db, ids).iter_rows())
    naming = namings.listing(db, ids).join(things, on=["kind", "thing"], how="semi")
    mentions = naming.sort("start", nulls_last=True).rows_by_key("member", named=True)
    for hit in hits:
        text, (mention, *_) = texts[hit["id"]], mentions.get(hit["id"], [{}])
        said = next(filter(None, (letters.spans(text, phrase) for phrase in _phrases(asked))), [])
        spoken = None if mention.get("start") is None else (mention["start"], mention["end"])
        span = said[0] if said else spoken
        hit |= {
            "why": "names" if mention else "says" if said else "name",
            "snippet": span and _snippet(text, *span),
            "matches": len(said),
            "role": mention.get("role"),
        }
    return hits


def _phrases(asked: Asked) -> list[str]:
    """A number may be typed in a call without the bank or the country that was asked with it."""
    return list(dict.fromkeys([asked.phrase, asked.words, *asked.numbers]))


def _snippet(text: str, start: int, end: int) -> Snippet:
    before = "…" * (start > AROUND) + text[max(0, start - AROUND) : start]
    after = text[end : end + AROUND] + "…" * (end + AROUND < len(text))
    return Snippet(before=before, match=text[start:end], after=after, start=start)
