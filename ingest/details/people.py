"""Personas and suspects, each gathered from the spellings that an engine gave one name.

A person has one key. With two, a single shared name would count as two shared details.
"""

from collections import Counter
from collections.abc import Iterator

from rapidfuzz.distance import Hamming, Levenshtein

from ingest.details import names
from ingest.details.offices import office_before
from ingest.details.sightings import CLASS_OF, Sighting, find_sightings, find_surname
from ingest.details.sounds import fold, letters
from ingest.details.speech import Detail, Spans
from ingest.squeezed import Squeezed
from records.links import Mention

_MOST_SPELLINGS = 100  # of one call, which bounds the work on a text that is a list of names


def find_people(said: Squeezed, spans: Spans) -> Iterator[Detail]:
    text = said.text
    people = _gathered(text, seen) if (seen := find_sightings(said, spans)) else []
    for person in people:
        ranked = [one for one in person if one.rank]
        # A culprit's former job is told with a rank too.
        yield _persona(text, person[0].name, ranked) if 2 * len(ranked) > len(person) else _suspect(person)
    if not any(one.rank for person in people for one in person) and (alone := find_surname(text, spans)):
        yield _persona(text, alone.name, [alone])


def _gathered(text: str, seen: list[Sighting]) -> list[list[Sighting]]:
    """The sightings of each person. The first is the clearest of the likeliest spelling."""
    spellings = Counter(one.name for one in seen).most_common(_MOST_SPELLINGS)
    votes = {name: text.count(name) + names.likeness(name) for name, _ in spellings}
    kept = [one for one in seen if one.name in votes]
    people: list[list[Sighting]] = []
    for one in sorted(kept, key=lambda one: (not one.is_clear, -votes[one.name], -one.points, one.start)):
        if person := next((person for person in people if _same(person[0], one)), None):
            person.append(one)
        elif one.is_clear:
            people.append([one])
    return people


def _same(one: Sighting, other: Sighting) -> bool:
    """Names may differ more where the rank is the same, since a call is handed on to another rank."""
    apart = Levenshtein.distance(letters(one.name), letters(other.name))
    if one.rank == other.rank:
        return apart <= 2 or Hamming.distance(fold(one.name), fold(other.name)) <= 1
    return apart <= (1 if one.rank and other.rank else 0)


def _suspect(person: list[Sighting]) -> Detail:
    first = next(one for one in person if not one.rank)
    name = person[0].name
    weight = names.weight(name)
    return Detail(Mention.SUSPECT, name, fold(name) if weight else None, weight, first.start, first.end)


def _persona(text: str, name: str, ranked: list[Sighting]) -> Detail:
    first = ranked[0]
    rank_class = CLASS_OF[first.rank]
    offices = (office_before(text, one.start, rank_class == "official") for one in ranked)
    office = next(filter(None, offices), None)
    weight = names.weight(name) if len(name) > 1 else 0.0
    key = f"{fold(name)} {rank_class}" if weight else None
    value = " ".join(filter(None, (office, name, first.rank)))
    return Detail(Mention.PERSONA, value, key, weight, first.start, first.end, office)
