"""The branch or scene of a call's story, and its suspect's home town."""

import re
from collections.abc import Iterator

from ingest.details.sounds import as_said
from ingest.details.speech import Detail, Spans
from ingest.details.words import PHRASES, lists, one_of, read
from records.links import Mention

_PLACE = PHRASES["place"]
ANCHORS = {name: _PLACE[name] for name in ("branch", "scenes", "origins", "origin_leads")}
_WEIGHTS = {"everywhere": 0.0, "cities": 0.15, "towns": 0.35}
_UNLISTED = 0.4
_MOST = 3  # of one call, so that places alone stay under 0.8
_SIZES = {name: size for size, names in lists(read("places")).items() for name in names}
_LISTED = {as_said(name): name for name in _SIZES}
_UNIT = one_of(_PLACE["units"])
_BANK = re.compile(f"{one_of(_PLACE['banks'])}$")
_ADDRESS = re.compile(f"(?:{one_of(_SIZES)}{_UNIT}?){{1,3}}")
_LAST_PART = re.compile(f"({one_of(_SIZES)}){_UNIT}?$")
_WITHIN = re.compile(f"(?:{one_of(_SIZES)}[시군구]|[가-힣]{{2}}동|서울)$")


def find_places(text: str, spans: Spans) -> list[Detail]:
    distinct: dict[str, Detail] = {}
    for place in _places(text, spans):
        distinct.setdefault(place.key or place.value, place)
    return sorted(distinct.values(), key=lambda place: -place.weight)[:_MOST]


def _places(text: str, spans: Spans) -> Iterator[Detail]:
    for begin, end in spans["branch"]:
        if text.startswith(_PLACE["not_branches"], begin):
            continue
        bank = _BANK.search(text, max(0, begin - 6), begin)
        before = bank.start() if bank else begin
        if found := _listed(text, before, by_sound=True) or _unlisted(text, before):
            yield _place(*found, end, "지점")
    if not spans["crime"]:
        return
    for begin, end in spans["scenes"]:
        if found := _listed(text, begin):
            yield _place(*found, end)
    for begin, end in spans["origins"]:
        if not text.endswith(_PLACE["not_origins"], 0, end) and (found := _listed(text, begin)):
            yield _place(*found, end, "출신")
    for begin, end in spans["origin_leads"]:
        if (address := _ADDRESS.match(text, end)) and (last := _LAST_PART.search(address[0])):
            yield _place(last[1], begin, address.end(), "출신")


def _listed(text: str, end: int, by_sound: bool = False) -> tuple[str, int] | None:
    """The name that ends here, with or without its unit, and its start."""
    for unit in [*(unit for unit in _PLACE["units"] if text.endswith(unit, 0, end)), ""]:
        for start in range(max(0, end - len(unit) - 3), end - len(unit) - 1):
            word = text[start : end - len(unit)]
            if word in _SIZES:
                return word, start
            # A word that ends in 동 is more often the end of an unlisted neighbourhood than a misheard one.
            doubtful = word in _PLACE["not_places"] or word.endswith("동")
            if by_sound and not doubtful and (name := _LISTED.get(as_said(word))):
                return name, start
    return None


def _unlisted(text: str, end: int) -> tuple[str, int] | None:
    """Two syllables that end in 동, or follow the town that they lie in."""
    neighbourhood = text.endswith("동", 0, end)
    start = end - 2 - neighbourhood
    name = text[max(0, start) : start + 2]
    if not re.fullmatch("[가-힣]{2}", name) or name in _PLACE["not_places"]:
        return None
    if text.endswith(_PLACE["not_places"], 0, end):
        return None
    return (name, start) if neighbourhood or _WITHIN.search(text, max(0, start - 5), start) else None


def _place(name: str, start: int, end: int, word: str = "") -> Detail:
    weight = _WEIGHTS[_SIZES[name]] if name in _SIZES else _UNLISTED
    # A home town and a branch play different parts in a story.
    key = as_said(name) + (" origin" if word == "출신" else "") if weight else None
    return Detail(Mention.PLACE, f"{name} {word}".strip(), key, weight, start, end)
