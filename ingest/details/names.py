"""Whether three syllables are a person's name, how rare it is, and which spellings are one name."""

from ingest.details.words import lists, read
from records.canonical import FIRST_SYLLABLE, SYLLABLES, folding

LENGTH = 3
_DATA = read("names")
_LISTS = {name: frozenset(words) for name, words in lists(_DATA["lists"]).items()}
_SURNAMES, _SYLLABLES = (
    {syllable: int(points) for points, syllables in _DATA[table].items() for syllable in syllables.split()}
    for table in ("surnames", "syllables")
)
SOUNDS = folding(
    initials="ㄱㄲㅋ ㄷㄸㅌ ㅂㅃㅍ ㅅㅆ ㅈㅉㅊ", vowels="ㅐㅔㅒㅖ ㅚㅙㅞ ㅣㅢㅟ", finals="ㄴㅇㅁ"
)


def fold(word: str) -> str:
    codes = (ord(character) - FIRST_SYLLABLE for character in word)
    return "".join(
        chr(FIRST_SYLLABLE + int(SOUNDS[code] if 0 <= code < SYLLABLES else code)) for code in codes
    )


def points(name: str) -> int:
    """From 0, for what cannot be a name, to 8."""
    if len(name) != LENGTH or name[0] not in _SURNAMES:
        return 0
    given = name[1:]
    if not all("가" <= syllable <= "힣" and syllable not in _LISTS["never"] for syllable in given):
        return 0
    if not _LISTS["ordinary"].isdisjoint((name, given)):
        return 0
    return _SURNAMES[name[0]] + sum(_SYLLABLES.get(syllable, 0) for syllable in given)


def is_surname(syllable: str) -> bool:
    return syllable in _SURNAMES


def weight(name: str) -> float:
    """0 for a name that everyone shares."""
    surname, given = name[0], name[1:]
    if name in _LISTS["stock"] or (surname in _LISTS["commonest_surnames"] and given in _LISTS["commonest"]):
        return 0.0
    usual_surname = surname in _LISTS["frequent_surnames"]
    if given in _LISTS["commonest"] or given in _LISTS["frequent"]:
        return 0.5 if usual_surname else 0.6
    return 0.68 if usual_surname else 0.75


def alike(one: str, other: str) -> bool:
    """Within one call, names that differ in a syllable are one name, misheard."""
    return sum(a != b for a, b in zip(fold(one), fold(other), strict=True)) <= 1
