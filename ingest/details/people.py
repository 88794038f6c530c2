"""Personas and suspects: names beside a rank, or beside the words for a culprit."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ingest.details import names
from ingest.details.names import LENGTH
from ingest.details.offices import office_before
from ingest.details.speech import Detail, Spans
from ingest.details.words import PHRASES
from records.links import Mention

_PERSONA, _SUSPECT = PHRASES["persona"], PHRASES["suspect"]
_CLASS_OF = {rank: name for name, ranks in PHRASES["ranks"].items() for rank in ranks}
_BAR = 7
ANCHORS = {
    "rank": _CLASS_OF,
    "culprit": _SUSPECT["marks"],
    "someone": _SUSPECT["mentions"],
    "lead": _SUSPECT["leads"],
    "crime": _SUSPECT["crimes"],
    "victim": PHRASES["victim"]["marks"],
}


@dataclass(frozen=True)
class _Sighting:
    name: str
    points: int
    start: int
    end: int
    rank: str | None = None  # None for a suspect


def find_people(text: str, spans: Spans) -> Iterator[Detail]:
    seen = [*_personas(text, spans), *_suspects(text, spans)]
    if not seen:
        return
    victims = {names.fold(text[start - LENGTH : start]) for start, _ in spans["victim"]}
    for person in _gathered(text, [one for one in seen if names.fold(one.name) not in victims]):
        yield _detail(text, person)


def _names_before(text: str, end: int, between: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    for gap in ("", *(word for word in between if text.endswith(word, 0, end))):
        start = end - len(gap) - LENGTH
        if start >= 0:
            yield text[start : start + LENGTH], start


def _personas(text: str, spans: Spans) -> Iterator[_Sighting]:
    for begin, end in spans["rank"]:
        if text.startswith(_PERSONA["not_ranks"], begin):
            continue
        rank = text[begin:end]
        for name, start in _names_before(text, begin, _PERSONA["between"]):
            if points := names.points(name):
                points += text.endswith(_PERSONA["before"], 0, start) + text.startswith(
                    _PERSONA["after"], end
                )
                yield _Sighting(name, points, start, end, rank)
        name = text[end : end + LENGTH]
        if text.startswith(_PERSONA["after_name"], end + LENGTH) and (points := names.points(name)):
            yield _Sighting(name, points + 1, begin, end + LENGTH, rank)


def _suspects(text: str, spans: Spans) -> Iterator[_Sighting]:
    if not spans["crime"]:
        return
    for anchor, between in (("culprit", _SUSPECT["between"]), ("someone", ("씨",))):
        for begin, _ in spans[anchor]:
            for name, start in _names_before(text, begin, between):
                if points := names.points(name):
                    yield _Sighting(name, points + 1, start, start + LENGTH)
    for _, end in spans["lead"]:
        if points := names.points(name := text[end : end + LENGTH]):
            yield _Sighting(name, points, end, end + LENGTH)


def _gathered(text: str, seen: list[_Sighting]) -> list[list[_Sighting]]:
    """The sightings of each person, with the best spelling's clearest one first."""
    people: list[list[_Sighting]] = []
    said = {name: text.count(name) for name in {one.name for one in seen}}
    for one in sorted(
        seen, key=lambda one: (-said[one.name] - names.points(one.name), -one.points, one.start)
    ):
        person = next((person for person in people if _same(person, one)), None)
        if person is not None:
            person.append(one)
        elif one.points >= _BAR:
            people.append([one])
    return people


def _same(person: list[_Sighting], one: _Sighting) -> bool:
    first = person[0]
    if (first.rank is None) != (one.rank is None):
        return names.fold(first.name) == names.fold(one.name)
    return names.alike(first.name, one.name)


def _detail(text: str, person: list[_Sighting]) -> Detail:
    name = person[0].name
    weight = names.weight(name)
    ranked = [one for one in person if one.rank]
    if 2 * len(ranked) < len(person):
        first = person[0]
        return Detail(
            Mention.SUSPECT, name, names.fold(name) if weight else None, weight, first.start, first.end
        )
    first = next((one for one in ranked if one.name == name), person[0])
    rank = first.rank or Counter(one.rank for one in ranked).most_common(1)[0][0] or ""
    office = next(filter(None, (office_before(text, one.start) for one in (first, *ranked))), None)
    value = " ".join(filter(None, (office, name, rank)))
    key = f"{names.fold(name)} {_CLASS_OF[rank]}" if weight else None
    return Detail(Mention.PERSONA, value, key, weight, first.start, first.end, office)
