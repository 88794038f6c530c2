"""The institution that a persona speaks for, under one name whichever way it is said."""

from ahocorasick_rs import AhoCorasick, MatchKind

from ingest.details.names import fold
from ingest.details.words import read

_REACH = 45  # characters back from a name: a department, and a greeting


def _forms() -> dict[str, str]:
    listed = read("offices")
    forms = {
        name + form: name + ending
        for family in listed.pop("families")
        for name in family["names"].split()
        for ending, others in family["endings"].items()
        for form in (ending, *others.split())
    }
    forms |= {form: office for office, others in listed.items() for form in (office, *others.split())}
    return {fold(form): office for form, office in forms.items()}


_FORMS = _forms()
_OFFICES = list(_FORMS.values())
_FINDER = AhoCorasick(list(_FORMS), matchkind=MatchKind.LeftmostLongest)


def office_before(text: str, start: int) -> str | None:
    found = _FINDER.find_matches_as_indexes(fold(text[max(0, start - _REACH) : start].upper()))
    return _OFFICES[found[-1][0]] if found else None
