"""Each place where a name stands beside a rank, or beside the words for a culprit."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ingest.details import names
from ingest.details.names import Context
from ingest.details.sounds import fold
from ingest.details.speech import Spans
from ingest.details.words import PHRASES, one_of
from ingest.squeezed import Squeezed

_PERSONA, _SUSPECT, _VICTIM = PHRASES["persona"], PHRASES["suspect"], PHRASES["victim"]
CLASS_OF = {rank: name for name, ranks in PHRASES["ranks"].items() for rank in ranks}
ANCHORS = {
    "rank": CLASS_OF,
    "culprit": _SUSPECT["marks"],
    "title": _SUSPECT["titles"],
    "someone": _SUSPECT["mentions"],
    "called": _SUSPECT["called"],
    "lead": _SUSPECT["leads"],
    "own_name": _PERSONA["own_names"],
    "age": [f"{digit}{age}" for digit in range(10) for age in _SUSPECT["ages"]],
    "crime": _SUSPECT["crimes"],
    "victim": _VICTIM["marks"],
}
_BAR = 7
_CLEAR, _LIKELY = 4, 3  # how far the words around a name vouch for it
_SENTENCE = 45  # characters
_OPENING = 40  # characters in which the caller asks for the victim
_DESCRIBED = re.compile(f"[^.?]{{0,{_SENTENCE}}}?{one_of(_SUSPECT['descriptions'])}")
_CLOSED = re.compile(rf"\d|{one_of(_SUSPECT['after_name'])}")
_OTHERS = re.compile(r"(?:외|등|포함)(?:\d+|[가-힣]{1,3})여?명")


class Sighting(NamedTuple):
    name: str
    points: int
    start: int
    end: int
    rank: str = ""  # none for a suspect

    @property
    def is_clear(self) -> bool:
        """One that is not can still be another spelling of one that is."""
        return self.points >= _BAR


def find_sightings(said: Squeezed, spans: Spans) -> list[Sighting]:
    """Without those of the victim's name."""
    text = said.text
    personas, suspects = [*_personas(said, spans), *_named_apart(said, spans)], list(_suspects(said, spans))
    if not personas and not suspects:
        return []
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


def _names_before(text: str, end: int, between: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    """Each with its start."""
    gaps = [word for word in between if text.endswith(word, 0, end)] if text.endswith(between, 0, end) else []
    for gap in ("", *gaps):
        name = names.ending_at(text, end - len(gap))
        yield name, end - len(gap) - len(name)


def _ranks(text: str, spans: Spans) -> Iterator[tuple[int, int]]:
    for begin, end in spans["rank"]:
        if not (
            text.startswith(_PERSONA["not_ranks"], begin) or text.endswith(_PERSONA["not_ranks"], 0, end)
        ):
            yield begin, end


def _personas(said: Squeezed, spans: Spans) -> Iterator[Sighting]:
    text = said.text
    for begin, end in _ranks(text, spans):
        rank = text[begin:end]
        introduced, spoken_of = (text.startswith(_PERSONA[words], end) for words in ("after", "spoken_of"))
        vouches = _CLEAR if introduced else _LIKELY if spoken_of else 0
        for name, start in _names_before(text, begin, _PERSONA["between"]):
            if not names.is_surname(name[:-2]):
                continue
            frame = _frame(text, start, end)
            if points := names.points(said, start, name, Context(frame + (frame == 2), vouches)):
                yield Sighting(name, points, start, end, rank)
        name = names.starting_at(text, end)
        if text.startswith(_PERSONA["after_name"], end + len(name)) and (
            points := names.points(said, end, name, Context(1, _CLEAR))
        ):
            yield Sighting(name, points, begin, end + len(name), rank)


def _named_apart(said: Squeezed, spans: Spans) -> Iterator[Sighting]:
    """Speakers who give their name and their rank in two clauses."""
    text = said.text
    for _, start in spans["own_name"]:
        name = names.starting_at(text, start)
        stop = start + len(name)
        if not text.startswith(_PERSONA["after_own_name"], stop):
            continue
        for begin, end in _ranks(text, spans):
            near = 0 < begin - stop < _SENTENCE // 2 or 0 < start - end < _SENTENCE // 2
            if near and text.startswith((*_PERSONA["after"], "이고", "고"), end):
                if points := names.points(said, start, name, Context(1, _CLEAR)):
                    yield Sighting(name, points, min(start, begin), max(stop, end), text[begin:end])
                break


def _suspects(said: Squeezed, spans: Spans) -> Iterator[Sighting]:
    for name, start, context in _named_in_story(said.text, spans) if spans["crime"] else ():
        if points := names.points(said, start, name, context):
            yield Sighting(name, points, start, start + len(name))


def _named_in_story(text: str, spans: Spans) -> Iterator[tuple[str, int, Context]]:
    """Each with its start."""
    for anchor, between, vouches in (
        ("culprit", _SUSPECT["between"], _CLEAR),
        ("title", (), 0),
        ("someone", ("씨", "씨를"), _CLEAR),
    ):
        for begin, _ in spans[anchor]:
            for name, start in _names_before(text, begin, between):
                yield name, start, Context(1, vouches)
    for begin, end in spans["called"]:
        if not text.startswith(_SUSPECT["not_called"], end) and _DESCRIBED.match(text, end):
            for name, start in _names_before(text, begin, ("씨",)):
                yield name, start, Context(0, _CLEAR)
    for others in _OTHERS.finditer(text):
        for name, start in _names_before(text, others.start() - text.endswith("씨", 0, others.start()), ()):
            yield name, start, Context(0, _LIKELY)
    for anchor in ("lead", "age"):
        for _, end in spans[anchor]:
            name = names.starting_at(text, end)
            closed = _CLOSED.match(text, end + len(name))
            yield name, end, Context(0, _CLEAR if closed and anchor == "lead" else 0)
