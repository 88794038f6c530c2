"""Whether some syllables are a person's name, and how much it means that two calls share it."""

from typing import NamedTuple

from ingest.details.sounds import fold
from ingest.details.words import lists, read
from ingest.squeezed import Squeezed

_DATA = read("names")
_LISTS = {name: frozenset(words) for name, words in lists(_DATA["lists"]).items()}
_SURNAMES, _SYLLABLES = (
    {syllable: int(points) for points, syllables in _DATA[table].items() for syllable in syllables.split()}
    for table in ("surnames", "syllables")
)
_SURNAMES |= dict.fromkeys(_LISTS["double_surnames"], 4)
_FREQUENT = frozenset(map(fold, _LISTS["commonest"] | _LISTS["frequent"]))
_WORD_ENDS, _WORD_STARTS = tuple(_LISTS["ends_like_surname"]), tuple(_LISTS["starts_like_name"])
# By (frequent surname, frequent given name). One name stays under 0.8, and any two together reach it.
_WEIGHTS = {(True, True): 0.56, (False, True): 0.62, (True, False): 0.68, (False, False): 0.75}


class Context(NamedTuple):
    """What the words around some syllables say for their being a name."""

    bonus: int = 0  # points for any that may be one
    vouches: int = 0  # points in place of a common surname's, for a plausible given name


def ending_at(text: str, end: int) -> str:
    """The syllables that would be a name if one ended here."""
    length = 4 if end >= 4 and text[end - 4 : end - 2] in _LISTS["double_surnames"] else 3
    return text[end - length : end] if end >= length else ""


def starting_at(text: str, start: int) -> str:
    length = 4 if text[start : start + 2] in _LISTS["double_surnames"] else 3
    return text[start : start + length]


def points(said: Squeezed, start: int, name: str, context: Context) -> int:
    """From 0, where `name` at text[start] cannot be one."""
    text, surname, given = said.text, name[:-2], name[-2:]
    if surname not in _SURNAMES or given[1] in _LISTS["never_last"] or given in _LISTS["titles"]:
        return 0
    if not all("가" <= syllable <= "힣" and syllable not in _LISTS["never"] for syllable in given):
        return 0
    ordinary = _LISTS["ordinary"]
    if name in ordinary or (given in ordinary and surname != "김"):
        return 0
    if name[:2] in ordinary and given[1] in _LISTS["particles"]:
        return 0
    if text.endswith(_WORD_ENDS, 0, start + 1) or text.startswith(_WORD_STARTS, start + len(name) - 1):
        return 0
    by_syllables = likeness(name) + context.bonus
    plausible = all(syllable in _SYLLABLES for syllable in given) and name[:2] not in ordinary
    if not (context.vouches and plausible) or _straddles(said, start, start + len(name)):
        return by_syllables
    # Where a name must stand, a rare surname is nearly as good as a common one.
    return max(by_syllables, likeness(name) - max(_SURNAMES[surname] - 1, 0) + context.vouches)


def _straddles(said: Squeezed, start: int, end: int) -> bool:
    """Whether the spacing, if there is any, makes these syllables the ends of other words."""
    if said.gaps[end - 1]:
        return True
    return not said.begins_word(start) and any(said.gaps[place] for place in (start - 1, start + 1))


def likeness(name: str) -> int:
    """The points of a name by its syllables alone."""
    first, last = name[-2], name[-1]
    given = _SYLLABLES.get(first, 0) + (first in _LISTS["openers"]) + _SYLLABLES.get(last, 0)
    return _SURNAMES[name[:-2]] + given


def is_surname(syllable: str) -> bool:
    return syllable in _SURNAMES


def weight(name: str) -> float:
    """0 for a name that everyone shares."""
    surname, given = name[:-2], name[-2:]
    if name in _LISTS["stock"] or (surname in _LISTS["commonest_surnames"] and given in _LISTS["commonest"]):
        return 0.0
    return _WEIGHTS[surname in _LISTS["frequent_surnames"], fold(given) in _FREQUENT]
