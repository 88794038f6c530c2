"""The branch, town or scene of a call's story."""

import re
from collections.abc import Iterator

from ingest.details.names import fold
from ingest.details.speech import Detail, Spans
from ingest.details.words import PHRASES, lists, one_of, read
from records.links import Mention

_PLACE = PHRASES["place"]
ANCHORS = {"branch": _PLACE["branch"], "scene": _PLACE["scenes"]}
_WEIGHTS = {"everywhere": 0.0, "cities": 0.15, "towns": 0.35}
_SIZES = {name: size for size, names in lists(read("places")).items() for name in names}
_LISTED = re.compile(rf"({one_of(_SIZES)})(?:광역시|특별시|[시군구동역도읍])?(?:쪽|지역)?$")


def find_places(text: str, spans: Spans) -> Iterator[Detail]:
    for anchor in ANCHORS:
        for begin, end in spans[anchor]:
            if found := _LISTED.search(text, max(0, begin - 9), begin):
                name = found[1]
                weight = _WEIGHTS[_SIZES[name]]
                value = f"{name} 지점" if anchor == "branch" else name
                yield Detail(Mention.PLACE, value, fold(name) if weight else None, weight, found.start(), end)
