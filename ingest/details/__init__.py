"""What a crew reuses from call to call: its personas, and its story's suspect, case number and places."""

from collections.abc import Iterator

import polars as pl

from ingest.details import cases, people, places, sightings
from ingest.details.speech import Anchors, Detail
from ingest.squeezed import Squeezed
from records.links import MENTIONS, Role

_ANCHORS = Anchors({**sightings.ANCHORS, **cases.ANCHORS, **places.ANCHORS})
_PAUSES = " \n,"  # engines put commas where they hear one
_CONTEXT = 20  # characters quoted on each side


def find_details(texts: pl.DataFrame) -> pl.DataFrame:
    """MENTIONS for DataFrame[call, text] as `prepare` gives it, by call and then by place in the text."""
    calls = zip(texts["call"], Squeezed.each(texts["text"], _PAUSES), strict=True)
    rows = [row for call, said in calls for row in _rows(call, said)]
    return pl.DataFrame(rows, MENTIONS)


def _details(said: Squeezed) -> list[Detail]:
    text = said.text
    spans = _ANCHORS.find(text)
    distinct: dict[tuple[str, str], Detail] = {}
    for detail in (
        *people.find_people(said, spans),
        *cases.find_cases(text, spans),
        *places.find_places(text, spans),
    ):
        distinct.setdefault((detail.kind, detail.key or detail.value), detail)
    return sorted(distinct.values(), key=lambda detail: detail.start)


def _rows(call: str, said: Squeezed) -> Iterator[dict[str, object]]:
    for detail in _details(said):
        start, end = said.span(detail.start, detail.end)
        quote = " ".join(said.original[max(0, start - _CONTEXT) : end + _CONTEXT].split())
        yield detail._asdict() | {
            "call": call,
            "role": Role.UNCLEAR,
            "start": start,
            "end": end,
            "quote": quote,
        }
