"""Hides resident numbers, card numbers, passwords and one-time codes, keeping the text's length.

A number is what the nearest cue before it says it is, of the cues that fit its length. All of it is
decided on the text without its white space, so that no line break or turn changes what is hidden.
"""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from dataclasses import dataclass

import polars as pl

from ingest.numbers import DIGIT_WORDS, Number, find_numbers
from ingest.speakers import any_of

_REACH = 80  # characters from a cue to its number: enough for the rest of a question and an "um"


@dataclass(frozen=True)
class _Kind:
    cues: list[str]
    lengths: Container[int]
    secret: bool = True


_PASSWORD = _Kind("비밀번호 비번 암호 패스워드 핀번호 PIN password".split(), range(4, 9))
_CODE = _Kind(
    "인증번호 인증코드 인증문자 승인번호 보안코드 보안번호 보안카드 오티피 OTP".split(), range(4, 9)
)
_CARD_CODE = _Kind("CVC CVV 씨브이씨 시브이시 카드뒷면 보안코드".split(), {3})
_RESIDENT = _Kind("주민번호 주민등록번호 외국인등록번호".split(), {6, 7, 13})
_CARD = _Kind(["카드번호"], {4, 8, 12, *range(14, 24)})
_PUBLIC = _Kind(
    "계좌번호 전화번호 휴대폰번호 핸드폰번호 대표번호 연락처 내선 팩스 사건번호 접수번호 우편번호 금액 날짜 생년월일".split(),
    range(100),
    secret=False,
)
_ACCOUNT = _Kind(
    "계좌 통장 은행 뱅크 농협 신협 우체국 금고 입금 송금 이체".split(), range(9, 100), secret=False
)
_KINDS = [_PASSWORD, _CODE, _CARD_CODE, _RESIDENT, _CARD, _PUBLIC, _ACCOUNT]
_CUE = re.compile(
    "|".join(sorted({cue for kind in _KINDS for cue in kind.cues}, key=len, reverse=True)), re.IGNORECASE
)
_KINDS_OF = {cue.lower(): [k for k in _KINDS if cue in k.cues] for kind in _KINDS for cue in kind.cues}
_AND = re.compile(",|이?랑|하고|[와과및]|그리고")

_PHONE = re.compile(r"(?:82|0)(?:1[016789]|2|[3-6][1-5]|70)\d{7,8}|1[568]\d{6}")
_DATE_OR_AMOUNT = re.compile(r"(?:19|20)\d\d([-./])\d\d?\1\d\d?|\d{1,3}(?:,\d{3})+")
_PUBLIC_AFTER = re.compile(
    r"[십백천만억]*원(?!래|하)|[십백천만]?[만억](?![가-힣])|년|월(?!요)|개월|달러|%|형제|고[단합]|호(?![가-힣])"
    r"|번?(?:으로|로|에|이|여기로)?(?:전화|연락|신고|문의|입금|송금|이체|계좌(?!비))"
)
_CASE_BEFORE = re.compile(r"(?:형제|고단|고합|조사|[십백천만억₩])$")
_RESIDENT_FORM = re.compile(r"\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])[1-8]\d{6}")
_TYPED_PASSWORD = re.compile(r"(?<![!-~])[!-~]{4,}|(?<=[.,?:])[A-Za-z0-9][!-~]{3,}")
_WORD_WITH_DIGIT = re.compile(r"(?=.*[A-Za-z])(?=.*\d)(?!.*(?://|www|\.[a-z]{2}))")

_DIGITS = rf"(?:{any_of(DIGIT_WORDS)}(?:[\s\-–.,/에]|다\s?시)*)"
_SECRET_CUES = "(?i)" + any_of(cue for kind in _KINDS if kind.secret for cue in kind.cues)


def mask(texts: pl.Series) -> pl.Series:
    """Each run of white space must be one character."""
    suspect = (texts.str.contains(_SECRET_CUES) | texts.str.contains(_DIGITS + "{13}")).arg_true()
    return texts.clone().scatter(suspect, [_masked(text) for text in texts.gather(suspect)])


def _masked(text: str) -> str:
    hidden = set(_secret_places("".join(text.split())))
    if not hidden:
        return text
    characters = list(text)
    for place, index in enumerate(i for i, character in enumerate(text) if not character.isspace()):
        if place in hidden:
            characters[index] = "*"
    return "".join(characters)


def _secret_places(text: str) -> Iterator[int]:
    cues = list(_CUE.finditer(text))
    starts = [cue.start() for cue in cues]

    def kind_at(start: int, length: int) -> _Kind | None:
        near = cues[bisect_left(starts, start - _REACH) : bisect_left(starts, start)]
        for index, cue in reversed(list(enumerate(near))):
            # In `비밀번호랑 계좌번호` both are asked for at once, so the length tells which this is.
            paired = index and _AND.fullmatch(text, near[index - 1].end(), cue.start())
            for kind in _KINDS_OF.get(cue[0].lower(), []):
                if length in kind.lengths and not (kind is _PUBLIC and paired and length in (4, 6)):
                    return kind
        return None

    for number in find_numbers(text):
        digits = number.digits
        half = len(digits) // 2
        read_back = half >= 5 and digits[:half] == digits[half:] and len(set(digits)) > 1 and half != 8
        if _is_secret(text, number, kind_at(number.start, half if read_back else len(digits))):
            yield from number.places
    for word in _TYPED_PASSWORD.finditer(text):
        typed = word[0].rstrip(".,?")
        if len(typed) <= 32 and _WORD_WITH_DIGIT.match(typed) and not _CUE.search(typed):
            if kind_at(word.start(), 4) is _PASSWORD:
                start = word.start() + len(typed) - len(typed.lstrip(".,?:"))
                yield from range(start, word.start() + len(typed))


def _is_secret(text: str, number: Number, kind: _Kind | None) -> bool:
    digits, written = number.digits, text[number.start : number.end]
    if (
        _PHONE.fullmatch(digits)
        or _DATE_OR_AMOUNT.fullmatch(written)
        or _PUBLIC_AFTER.match(text, number.end)
        or _CASE_BEFORE.search(text, max(0, number.start - 2), number.start)
    ):
        return False
    groups = [len(group) for group in re.split("[-–]|다시", written)]
    if kind is None or kind is _ACCOUNT:
        # No bank groups its account numbers as these two are grouped.
        if (groups == [6, 7] and _RESIDENT_FORM.fullmatch(digits)) or (
            groups == [4] * 4 and _is_card(digits)
        ):
            return True
    if kind is None:
        return (
            _is_resident(digits)
            if len(groups) == 1 and len(digits) == 13
            else groups == [4] * 4 or _is_card(digits)
        )
    return (
        kind.secret
        and not (kind is _RESIDENT and len(groups) > 2)
        and not (kind is _CARD and _uneven(groups))
    )


def _uneven(groups: list[int]) -> bool:
    return len(groups) > 1 and groups[0] != 4


def _is_resident(digits: str) -> bool:
    total = sum(int(digit) * (2 + index % 8) for index, digit in enumerate(digits[:12]))
    return bool(_RESIDENT_FORM.fullmatch(digits)) and (11 - total % 11) % 10 == int(digits[12])


def _is_card(digits: str) -> bool:
    """By its length, its first digit and Luhn's check."""
    doubled = (sum(divmod(int(digit) * (1 + index % 2), 10)) for index, digit in enumerate(digits[::-1]))
    return len(digits) in (15, 16) and digits[0] in "34569" and sum(doubled) % 10 == 0
