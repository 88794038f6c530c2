"""Whose statement it is, from the rows above its header or from the name that it was saved under."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from unicodedata import normalize

import polars as pl

from records.account import SCIENTIFIC, bank_code, parse_accounts
from records.errors import RingtraceError

FEWEST_DIGITS = 6


def _spaced(words: str) -> str:
    """Banks stretch a label to fill its cell: `계 좌 번 호`."""
    return "|".join(" *".join(word) for word in sorted(words.split(), key=len, reverse=True))


_LABELS = {
    "account": _spaced(
        "계좌번호 조회계좌번호 조회계좌 대상계좌번호 대상계좌 거래계좌번호 거래계좌 출금계좌번호 본인계좌번호 본인계좌 통장번호 "
        "계좌정보 계좌 accountnumber accountno account"
    ),
    "holder": _spaced(
        "예금주명 예금주성명 예금주 고객명 고객성명 성명 이름 명의인 명의자 계좌주 업체명 accountholder holder name"
    ),
    "bank": _spaced("은행명 거래은행 은행코드 은행 금융기관명 금융기관 금융회사 bankname bank"),
    "other": _spaced(
        "조회기간 거래기간 조회일시 조회일자 조회일 조회기준일 조회기준 조회구분 조회조건 요청일시 출력일시 출력일자 출력일 발급일시 "
        "발급일자 발급일 기간 계좌명 계좌별명 계좌종류 계좌구분 상품명 예금종류 예금명 과목 신규일자 신규일 통장잔액 현재잔액 "
        "계좌잔액 총잔액 잔액 출금가능금액 출금가능액 관리점 생년월일 주민등록번호 고객번호 전화번호 period"
    ),
}
_ANY = "|".join(f"(?P<{kind}>{words})" for kind, words in _LABELS.items())
_LABEL = re.compile(rf"(?<![^\W\d])(?:{_ANY})(?![^\W\d])", re.IGNORECASE)
TITLE_ROW = rf"(?i)^[\W_]*(?:{'|'.join(_LABELS.values())})(?:[\W\d]|$)"  # for Polars

_NUMBER = re.compile(
    rf"{SCIENTIFIC}|(?<![\d*:])(?:\d{{3}}:)?[\d*]+(?:(?: ?- ?|[ .](?=\d{{2,}}(?![\d,.:/-]|\w)))[\d*]+)*"
)
_DATE = r"(?:19|20)\d\d[-.]?(?:0[1-9]|1[0-2])[-.]?(?:0[1-9]|[12]\d|3[01])"
_DATE_OR_PHONE = re.compile(
    rf"{_DATE}.*|0(?:1[016789]|2|[3-6]\d|70|80)-\d{{3,4}}-\d{{4}}|\d{{6}}-[\d*]{{6,7}}"
)
_PERSON = re.compile(r"([가-힣*]{2,5}?) ?(?:고객)?님")
_NOT_A_PERSON = re.compile("통장|예금|적금|계좌|입출금|저축|보통|고객")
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
    values: dict[str, list[str]] = {kind: [] for kind in _LABELS}
    for kind, value in _labelled(grid):
        values[kind].append(value)
    cells = [cell for row in grid for cell in row if cell]
    lines = [value for value in values["account"] if _numbers(value)]
    numbers = [_numbers(line)[0] for line in lines]
    if not numbers:
        others = "\t".join(values["other"])
        numbers = [number for cell in cells for number in _unlabelled(cell) if number not in others]
    account, bank = _one(numbers)
    beside = [word for line in lines for word in re.findall(r"[^\W\d_]+", line)]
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
        number.strip("-") for word, number in marked if re.search(f"(?i)(?:{_LABELS['account']})$", word)
    ]
    numbers = numbers or [
        number.strip("-")
        for word, number in marked
        if bank_code(word)
        and 10 <= len(re.sub(r"\D", "", number)) <= 14
        and not re.match(rf"{_DATE}|1[5-9]\d{{8}}(?:\d{{3}})?$|2\d[01]\d[0-3]\d-?\d{{4,6}}$", number)
    ]
    numbers = numbers or _unlabelled(text)
    banks = {bank_code(word) for word in re.findall(r"[^\W\d]+", text)} - {None}
    return Title(
        _one(numbers)[0] if len(set(numbers)) == 1 else None, banks.pop() if len(banks) == 1 else None
    )


def _tidy(text: str) -> str:
    return " ".join(re.sub("[‐‑–—−]", "-", normalize("NFKC", text[:300])).split())


def _labelled(grid: list[list[str]]) -> Iterator[tuple[str, str]]:
    """A label's value follows it in its cell, or fills the next cell, or else the one below."""
    for index, cells in enumerate(grid):
        for place, cell in enumerate(cells):
            labels = list(_LABEL.finditer(cell))
            for label, end in zip(
                labels, [*(label.start() for label in labels[1:]), len(cell)], strict=False
            ):
                if re.search(r"(?:상대방?|입금|연동|가상|모) $", cell[: label.start()]):
                    continue
                value = re.sub(r"^[\s.:=\])】>]+|[\s/|,;\[【<(]+$|\s\S+ ?:.*", "", cell[label.end() : end])
                if not value and label is labels[-1] and not re.search(r"\w", cell[: labels[0].start()]):
                    right = [other.lstrip(": ") for other in cells[place + 1 :] if other.strip(": ")][:1]
                    below = grid[index + 1][place : place + 1] if index + 1 < len(grid) else []
                    value = next((other for other in right + below if not _LABEL.match(other)), "")
                if value:
                    yield str(label.lastgroup), value


def _numbers(text: str) -> list[str]:
    text = re.sub(
        r"(?<=\d)\.0$|(?<=\d),(?=\d{3})",
        "",
        re.sub("[●•]|(?<=[\\d-])[Xx]+", lambda mask: "*" * len(mask[0]), text),
    )
    return [
        n for n in _NUMBER.findall(text) if len(re.sub(r"[^\d*]", "", n)) >= FEWEST_DIGITS or "E" in n.upper()
    ]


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
