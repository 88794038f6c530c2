"""The institution that a persona speaks for, under one name whichever way it is said."""

from ahocorasick_rs import AhoCorasick, MatchKind

from ingest.details.sounds import fold
from ingest.details.words import read

# Characters back from a name. A lender names many banks besides its own, so it is looked for nearer.
_OFFICIAL_REACH, _REACH = 150, 45
_SHORT = 3  # a form this short, once folded, sounds like ordinary words
_DATA = read("offices")
_OFFICIAL, _GENERAL = tuple(_DATA["official"].split()), _DATA["general"].split()
_OFFICE_OF: dict[str, str] = {
    name + form: name + ending
    for family in _DATA["families"]
    for name in family["names"].split()
    for ending, others in family["endings"].items()
    for form in (ending, *others.split())
} | {form: office for office, others in _DATA["offices"].items() for form in (office, *others.split())}
_FORMS = list(_OFFICE_OF)
_FINDER = AhoCorasick(list(map(fold, _FORMS)), matchkind=MatchKind.LeftmostLongest)


def office_before(text: str, start: int, official: bool) -> str | None:
    """The nearest that fits the rank: a bank named before an investigator is part of the story."""
    near = text[max(0, start - (_OFFICIAL_REACH if official else _REACH)) : start].upper()
    offices = [
        _OFFICE_OF[_FORMS[form]]
        for form, begin, end in reversed(_FINDER.find_matches_as_indexes(fold(near)))
        if end - begin > _SHORT or near[begin:end] == _FORMS[form]
    ]
    fitting = [office for office in offices if not official or office.endswith(_OFFICIAL)]
    return min(fitting, key=lambda office: office in _GENERAL, default=None)
