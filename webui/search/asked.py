"""What was typed into the search box, read in each way that it may be meant."""

import re
from dataclasses import dataclass
from unicodedata import normalize

from casefile.letters import letters
from records.account import bank_code
from records.phone import normalise_phone
from records.website import parse_website

_SAID = str.maketrans("공영일이삼사오육륙칠팔구", "001234566789")
_SAID_NUMBER = re.compile(r"[공영일이삼사오육륙칠팔구]{7,}")
_NUMBER = re.compile(r"(?:(?P<code>\d{3}) ?:|(?P<before>[^\d+]*))(?P<number>[+\d][\W\d_]*)(?P<after>\D*)")
_KOREA = re.compile(r"^\+ ?82\W*0?")


@dataclass(frozen=True)
class Asked:
    phrase: str  # its letters
    words: str  # the same, without what a website's address is often typed with
    numbers: tuple[str, ...] = ()  # its digits, as a phone or an account would be stored
    bank: str | None = None


def read(typed: str) -> Asked:
    typed, phrase = normalize("NFKC", typed).strip(), letters(typed)
    if _SAID_NUMBER.fullmatch(phrase):
        typed = phrase.translate(_SAID)
    if parts := _NUMBER.fullmatch(typed):
        named = parts["code"] or f"{parts['before'] or ''} {parts['after']}"
        bank = bank_code(named) if letters(named) else None
        if bank or not letters(named):
            digits = letters(_KOREA.sub("0", parts["number"]))
            phone = None if bank else normalise_phone(parts["number"])
            return Asked(phrase, phrase, tuple(dict.fromkeys(filter(None, (digits, phone)))), bank)
    website = parse_website(typed)
    return Asked(phrase, letters(website[0]) if website else phrase)
