"""Hides resident numbers, card numbers, passwords and one-time codes, keeping the text's length.

A number is what the nearest cue before it says it is, of the cues that fit its length. All of this is
decided on the text without its white space, so that no line break or turn changes what is hidden.
"""

# ruff: noqa: SIM905
import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from dataclasses import dataclass

import polars as pl

from ingest.number_forms import is_public, is_secret_anywhere, passes_its_check
from ingest.numbers import ANY_DIGIT, find_numbers
from ingest.speakers import any_of

_REACH = 80  # characters from a cue to its number: the rest of a question, and some hesitation


@dataclass(frozen=True)
class _Kind:
    cues: list[str]
    lengths: Container[int]
    secret: bool = True


_PASSWORD = _Kind("비밀번호 비번 암호 패스워드 핀번호 pin password".split(), range(4, 9))
_NAMED = _Kind(
    """
    계좌번호 계좌는 전화번호 휴대폰번호 핸드폰번호 대표번호 연락처 내선 팩스 사건번호 접수번호 우편번호
    금액 잔액 한도 날짜 생년월일 유효기간 아이디
    """.split(),
    range(100),
    secret=False,
)
_KINDS = [
    _PASSWORD,
    _Kind("인증번호 인증코드 인증문자 승인번호 보안코드 보안번호 보안카드 오티피 otp".split(), range(4, 9)),
    _Kind("cvc cvv 씨브이씨 시브이시 카드뒷면 보안코드".split(), {3}),
    _Kind("주민번호 주민등록번호 주민등록증번호 외국인등록번호".split(), {6, 7, 13}),
    _Kind(["카드번호"], {4, 8, *range(14, 24)}),
    _NAMED,
    _Kind("계좌 통장 은행 뱅크 농협 신협 우체국 금고 입금 송금 이체".split(), range(9, 100), secret=False),
]
_KINDS_OF = {cue: [other for other in _KINDS if cue in other.cues] for kind in _KINDS for cue in kind.cues}
_CUE = re.compile("|".join(sorted(_KINDS_OF, key=len, reverse=True)), re.IGNORECASE | re.ASCII)
_SECRET_CUE = "(?i)" + any_of(cue for kind in _KINDS if kind.secret for cue in kind.cues)
_AND = re.compile(",|이?랑|하고|[와과및]|그리고")

# Letters with digits, and no part of a web or mail address.
_TYPED = "[A-Za-z0-9!@#$%^&_]"
_TYPED_WORD = re.compile(rf"(?<!{_TYPED}|/)(?<![a-z]\.){_TYPED}{{4,32}}+(?!{_TYPED}|\.[a-z])")
_MIXED = r"[A-Za-z][!@#$%^&_\s]*[0-9]|[0-9][!@#$%^&_\s]*[A-Za-z]"


def mask(texts: pl.Series) -> pl.Series:
    """Each run of white space in the texts must be one character."""
    rows = texts.str.contains(f"{ANY_DIGIT}{{3}}|{_MIXED}").arg_true()
    rows = rows.filter(texts.gather(rows).str.contains(f"{_SECRET_CUE}|{ANY_DIGIT}{{13}}"))
    return texts.clone().scatter(rows, [_masked(text) for text in texts.gather(rows)])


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
        for index in reversed(range(bisect_left(starts, start - _REACH), bisect_left(starts, start))):
            # `비밀번호랑 계좌번호` asks for both at once, so the length tells which this is.
            paired = index and _AND.fullmatch(text, cues[index - 1].end(), starts[index])
            for kind in _KINDS_OF[cues[index][0].lower()]:
                if length in kind.lengths and not (kind is _NAMED and paired and length in (4, 6, 16)):
                    return kind
        return None

    for number in find_numbers(text):
        kind = kind_at(number.start, len(number.said_once))
        secret = kind.secret if kind else passes_its_check(number)
        if is_secret_anywhere(number) or (secret and not is_public(text, number)):
            yield from number.places
    for word in _TYPED_WORD.finditer(text):
        named_otherwise = _CUE.fullmatch(word[0].rstrip("0123456789"))
        if re.search(_MIXED, word[0]) and not named_otherwise and kind_at(word.start(), 4) is _PASSWORD:
            yield from range(*word.span())
