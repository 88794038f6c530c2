"""What a person typed, as a minimal workspace would hold it. In any other workspace it stays as it is."""

import re
from typing import TYPE_CHECKING, Any

from casefile import calls, namings
from casefile.folder import Casefile
from records.errors import RingtraceError
from records.pseudonyms import is_pseudonym

if TYPE_CHECKING:
    from ringtrace.minimal.disguise import Disguise


def disguise_of(casefile: Casefile) -> "Disguise | None":
    if not casefile.minimal:
        return None
    from ringtrace.minimal.disguise import Disguise

    return Disguise.of(casefile)


def account(casefile: Casefile, typed: str | None) -> str | None:
    from records.account import parse_account

    if typed is None or is_pseudonym(typed) or not (disguise := disguise_of(casefile)):
        return typed
    written = typed.strip().removeprefix(":")
    try:
        return ":" * (written != typed.strip()) + disguise.account(parse_account(written))
    except ValueError as error:
        raise RingtraceError(f"The account cannot be read: {error}.") from None


def case_number(casefile: Casefile, typed: str | None) -> str | None:
    if not typed or is_pseudonym(typed) or not (disguise := disguise_of(casefile)):
        return typed
    return disguise.word("case", typed)


def names_of_calls(casefile: Casefile, typed: list[str]) -> list[str]:
    if not casefile.minimal:
        return typed
    with casefile.read() as db:
        held = {*calls.known(db, typed), *filter(is_pseudonym, typed)}
    disguise = None if held.issuperset(typed) else disguise_of(casefile)
    return [disguise.word("call", one) if disguise and one not in held else one for one in typed]


def arguments(casefile: Casefile, given: dict[str, Any]) -> dict[str, Any]:
    """Of a saved pattern. Its `number` is a whole phone or account: the one of the two that is held."""
    from records.phone import normalise_phone

    number = given.get("number")
    if not number or is_pseudonym(number) or not (disguise := disguise_of(casefile)):
        return given
    phone = disguise.phone(normalise_phone(number) or number)
    with casefile.read() as db:
        is_phone = namings.is_named(db, phone)
    return given | {"number": phone if is_phone else disguise.account(number)}


def logged(casefile: Casefile, detail: dict[str, Any]) -> dict[str, Any]:
    """For the log of access, which would otherwise hold every number and name that was looked for."""
    if not (disguise := disguise_of(casefile)):
        return detail

    def hidden(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: hidden(key, item) for key, item in value.items()}
        if isinstance(value, list):
            return [hidden(name, item) for item in value]
        harmless = isinstance(value, bool | None) or name in ("reason", "rows") or is_pseudonym(str(value))
        if harmless or (name != "q" and re.fullmatch(r"[a-z _-]*|R?\d{1,3}", str(value))):
            return value
        return disguise.word("typed", str(value))

    return dict(hidden("", detail))
