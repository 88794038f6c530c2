"""Whose statement it is, from the rows above its header or from the name that it was saved under."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

import polars as pl

from ingest.statements.labels import LABELS, labelled_values
from records.account import SCIENTIFIC, bank_code, parse_accounts, plain_digits
from records.errors import RingtraceError

FEWEST_DIGITS = 6

_GROUP = r"[\d*]+"
_NUMBER = re.compile(
    rf"{SCIENTIFIC}|(?:\d{{3}}:)?"
    rf"(?:{_GROUP}(?: ?- ?{_GROUP})+|{_GROUP}(?:\.{_GROUP}){{2,}}|{_GROUP}(?: {_GROUP}(?![\w.:/-]))*)"
)
_DATE = r"(?:19|20)\d\d[-.]?(?:0[1-9]|1[0-2])[-.]?(?:0[1-9]|[12]\d|3[01])"
_TIMESTAMP = re.compile(rf"{_DATE}|1[5-9]\d{{8}}(?:\d{{3}})?$|2\d[01]\d[0-3]\d-?\d{{4,6}}$")
_DATE_OR_PHONE = re.compile(
    rf"{_DATE}.*|0(?:1[016789]|2|[3-6]\d|70|80)-\d{{3,4}}-\d{{4}}|\d{{6}}-[\d*]{{6,7}}"
)
_PERSON = re.compile(r"([가-힣*]{2,5}?) ?(?:고객)?님")
_NOT_A_PERSON = re.compile("통장|예금|적금|계좌|입출금|저축|보통|고객")
_BESIDE = re.compile(r"([^\W\d_]+)\W*[\d*]{3}|\d\W+([^\W\d_]+)\W*$")
_BANK = re.compile(r"[^\W\d_]+(?: ?은행|뱅크|금고)|(?<!\w)(?:우체국|농협|신협|수협)(?!\w)")


@dataclass(frozen=True)
class Title:
    account: str | None = None  # its digits
    bank: str | None = None
    holder: str | None = None
    labelled: bool = True  # whether a label said that the number is the account


def read_title(rows: Sequence[Sequence[str]]) -> Title:
    """Raises RingtraceError if the number was rounded, or if there are several."""
    grid = [[_tidy(cell) for cell in cells] for cells in rows]
    values: dict[str, list[str]] = {kind: [] for kind in LABELS}
    for kind, value in labelled_values(grid):
        values[kind].append(value)
    cells = [cell for row in grid for cell in row if cell]
    lines = [value for value in values["account"] if _numbers(value)]
    numbers = [_numbers(line)[0] for line in lines]
    if not numbers:
        others = "\t".join(values["other"])
        numbers = [number for cell in cells for number in _unlabelled(cell) if number not in others]
    account, bank = _one(numbers)
    # Only a word that touches the number: `우리 아이 통장` is a product.
    beside = [word for line in lines for pair in _BESIDE.findall(line) for word in pair if word]
    titled = [name for cell in cells if cell not in values["holder"] for name in _BANK.findall(cell)]
    banks = [*values["bank"], *beside, *titled]
    people = [match[1] for cell in cells if (match := _PERSON.search(cell))]
    people += [name for line in lines for name in re.findall(r"[(/] ?([가-힣*]{2,4}) ?(?:\)|$)", line)]
    holders = [
        re.sub(r" ?(?:고객)?님$", "", value) for value in values["holder"] if re.match(r"\(?[^\W\d]", value)
    ]
    holders += [name for name in people if not bank_code(name) and not _NOT_A_PERSON.search(name)]
    return Title(
        account,
        bank or next(filter(None, map(bank_code, banks)), None),
        next(iter(holders), None),
        bool(lines),
    )


def read_name(name: str) -> Title:
    """From `국민_123456-01-123456` or `계좌 12345601123456`. Bare digits may as well be a time."""
    text = _tidy(name).replace("_", "  ")
    marked = re.findall(r"([^\W\d]+)[ -]*(\d[\d-]{5,})", text)
    numbers = [
        number.strip("-") for word, number in marked if re.search(f"(?i)(?:{LABELS['account']})$", word)
    ]
    numbers = numbers or [
        number.strip("-")
        for word, number in marked
        if bank_code(word) and 10 <= len(re.sub(r"\D", "", number)) <= 14 and not _TIMESTAMP.match(number)
    ]
    numbers = numbers or _unlabelled(text)
    banks = {bank_code(word) for word in re.findall(r"[^\W\d]+", text)} - {None}
    return Title(
        _one(numbers)[0] if len(set(numbers)) == 1 else None, banks.pop() if len(banks) == 1 else None
    )


def _tidy(text: str) -> str:
    return " ".join(re.sub("[‐‑–—−]", "-", normalize("NFKC", text[:300])).split())


def _numbers(text: str) -> list[str]:
    text = re.sub(r"[●•]|(?<=[\d-])[Xx]+", lambda mask: "*" * len(mask[0]), text)
    found = _NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text))
    return [n for n in found if len(re.sub(r"[^\d*]", "", n)) >= FEWEST_DIGITS or "E" in n.upper()]


def _unlabelled(text: str) -> list[str]:
    """With no label, only its dashes and its length make a number an account."""
    return [
        number
        for number in re.findall(r"(?<![\d*-])[\d*]+(?:-[\d*]+){2,4}(?![\d*-])", text)
        if 10 <= len(number.replace("-", "")) <= 14 and not _DATE_OR_PHONE.fullmatch(number)
    ]


def _one(numbers: list[str]) -> tuple[str | None, str | None]:
    """The digits, and the bank if they were written after its code."""
    if not numbers:
        return None, None
    if len(numbers) == 1 and (digits := plain_digits(numbers[0])):
        return digits, None
    parsed = parse_accounts(pl.Series(numbers))
    if faults := parsed["fault"].drop_nulls().to_list():
        raise RingtraceError(
            f"in the title, {faults[0].split(';')[0]}; write it there again, with its dashes"
        )
    if parsed["account"].n_unique() > 1:
        raise RingtraceError(
            f"the title names several accounts ({', '.join(numbers)}); keep the statement's own"
        )
    bank, _, digits = parsed["account"][0].rpartition(":")
    return digits, bank or None
