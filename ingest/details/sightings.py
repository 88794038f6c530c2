"""Each place where a name stands beside a rank, or beside the words for a culprit."""

from collections.abc import Iterator
from dataclasses import dataclass

from ingest.details import names
from ingest.details.sounds import fold
from ingest.details.speech import Spans
from ingest.details.words import PHRASES

_PERSONA, _SUSPECT, _VICTIM = PHRASES["persona"], PHRASES["suspect"], PHRASES["victim"]
CLASS_OF = {rank: name for name, ranks in PHRASES["ranks"].items() for rank in ranks}
ANCHORS = {
    "rank": CLASS_OF,
    "culprit": _SUSPECT["marks"],
    "title": _SUSPECT["titles"],
    "someone": _SUSPECT["mentions"],
    "lead": [*_SUSPECT["leads"], *(f"{digit}{age}" for digit in range(10) for age in _SUSPECT["ages"])],
    "crime": _SUSPECT["crimes"],
    "victim": _VICTIM["marks"],
}
_BAR = 7
_OPENING = 40  # characters in which the caller asks for the victim


@dataclass(frozen=True)
class Sighting:
    name: str
    points: int
    start: int
    end: int
    rank: str = ""  # none for a suspect

    @property
    def is_clear(self) -> bool:
        """One that is not can still be another spelling of one that is."""
        return self.points >= _BAR


def find_sightings(text: str, spans: Spans) -> list[Sighting]:
    """Without those of the victim's name."""
    personas, suspects = list(_personas(text, spans)), list(_suspects(text, spans))
    victims = {fold(names.ending_at(text, start)) for start, _ in spans["victim"]}
    for one in personas:
        if one.end < _OPENING and text.startswith(_VICTIM["greetings"], one.end):
            victims.add(fold(one.name))
    return [one for one in personas + suspects if fold(one.name) not in victims]


def find_surname(text: str, spans: Spans) -> Sighting | None:
    """The first speaker who gives a surname and a rank alone."""
    for begin, end in spans["rank"]:
        if begin and names.is_surname(text[begin - 1]) and _frame(text, begin - 1, end) == 2:
            return Sighting(text[begin - 1], _BAR, begin - 1, end, text[begin:end])
    return None


def _frame(text: str, start: int, end: int) -> int:
    """A point for each side on which the words are those of an introduction."""
    return text.endswith(_PERSONA["before"], 0, start) + text.startswith(_PERSONA["after"], end)


def _names_before(text: str, end: int, between: tuple[str, ...]) -> Iterator[tuple[str, int, int]]:
    """Each with its points and its start."""
    for gap in ("", *(word for word in between if text.endswith(word, 0, end))):
        name = names.ending_at(text, end - len(gap))
        start = end - len(gap) - len(name)
        if points := names.points(text, start, name):
            yield name, points, start


def _personas(text: str, spans: Spans) -> Iterator[Sighting]:
    for begin, end in spans["rank"]:
        if text.startswith(_PERSONA["not_ranks"], begin) or text.endswith(_PERSONA["not_ranks"], 0, end):
            continue
        rank = text[begin:end]
        for name, points, start in _names_before(text, begin, _PERSONA["between"]):
            frame = _frame(text, start, end)
            yield Sighting(name, points + frame + (frame == 2), start, end, rank)
        name = names.starting_at(text, end)
        if text.startswith(_PERSONA["after_name"], end + len(name)) and (
            points := names.points(text, end, name)
        ):
            yield Sighting(name, points + 1, begin, end + len(name), rank)


def _suspects(text: str, spans: Spans) -> Iterator[Sighting]:
    if not spans["crime"]:
        return
    for anchor, between in (("culprit", _SUSPECT["between"]), ("title", ()), ("someone", ("씨",))):
        for begin, _ in spans[anchor]:
            for name, points, start in _names_before(text, begin, between):
                yield Sighting(name, points + 1, start, start + len(name))
    for _, end in spans["lead"]:
        name = names.starting_at(text, end)
        if points := names.points(text, end, name):
            yield Sighting(name, points, end, end + len(name))
