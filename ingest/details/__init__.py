"""What a crew reuses from call to call: its personas, and its story's suspect, case number and places."""

from collections.abc import Iterator

import polars as pl

from ingest.details import cases, people, places, sightings
from ingest.details.speech import Anchors, Detail, places_in, squeeze
from ingest.squeezed import Squeezed
from records.links import MENTIONS, Role

_ANCHORS = Anchors({**sightings.ANCHORS, **cases.ANCHORS, **places.ANCHORS})
_CONTEXT = 20  # characters quoted on each side


def find_details(texts: pl.DataFrame) -> pl.DataFrame:
    """MENTIONS for DataFrame[call, text] as `prepare` gives it, by call and then by place in the text."""
    rows = [row for call, text in texts.select("call", "text").iter_rows() for row in _rows(call, text or "")]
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


def _rows(call: str, text: str) -> Iterator[dict[str, object]]:
    if not (details := _details(squeeze(text))):
        return
    place = places_in(text)
    for detail in details:
        start, end = int(place[detail.start]), int(place[detail.end - 1]) + 1
        quote = " ".join(text[max(0, start - _CONTEXT) : end + _CONTEXT].split())
        yield vars(detail) | {"call": call, "role": Role.UNCLEAR, "start": start, "end": end, "quote": quote}
