"""The key of a minimal workspace, at work for the web app."""

from typing import TYPE_CHECKING, Any

from records.pseudonyms import is_pseudonym
from ringtrace.minimal import typed
from webui.needs.minimal import Disguising
from webui.search.asked import read

if TYPE_CHECKING:
    from ringtrace.desk import Desk


class Disguiser(Disguising):
    def __init__(self, desk: "Desk") -> None:
        self._casefile = desk.casefile

    def sought(self, text: str) -> list[str]:
        if is_pseudonym(text) or not (disguise := typed.disguise_of(self._casefile)):
            return [text]
        asked = read(text)
        bank = f"{asked.bank}:" if asked.bank else ""
        phones = [] if bank else [disguise.phone(number) for number in asked.numbers]
        accounts = [disguise.account(bank + number) for number in asked.numbers]
        words = [disguise.code(words) for words in (asked.words, asked.phrase) if words]
        return list(dict.fromkeys([*phones, *accounts, *words])) or [""]

    def logged(self, detail: dict[str, Any]) -> dict[str, Any]:
        return typed.logged(self._casefile, detail)
