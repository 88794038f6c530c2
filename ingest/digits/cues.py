"""The words that say what a number is the number of."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

REACH = 80  # characters from a cue to its number: the rest of a question, and some hesitation
NEAR = 25  # within which a cue announces a number, and does not just precede it


class Sort(Enum):
    SECRET = auto()
    PHONE = auto()
    ACCOUNT = auto()
    OTHER = auto()


@dataclass(frozen=True, eq=False)
class Cue:
    sort: Sort
    pattern: str
    lengths: Container[int] = range(100)
    usual: Container[int] = ()


PASSWORD = Cue(
    Sort.SECRET,
    "(?:계좌|통장)?(?:비밀번호|비번)|암호|패스워드|핀번호|핀코드|pin|password",
    range(4, 9),
    {4, 6},
)
_CODE = "인증(?:번호|코드|문자|숫자)|승인(?:번호|코드)|보안(?:코드|번호|카드)|확인코드|오티피|otp"
CARD_BACK = Cue(Sort.SECRET, "cvc|cvv|[씨시]브이[씨시]|카드뒷?[면뒤]|보안코드", {3}, {3})
_SECRETS = [
    PASSWORD,
    Cue(Sort.SECRET, _CODE, range(4, 9), {4, 6}),
    # A code is often asked for by its length, or by how it came.
    Cue(
        Sort.SECRET,
        "(?:여섯|6)자리|숫자가?[온뜬왔떴]|문자로?(?:[간온뜬]|받으?[은신]|보내드린)(?:번호|숫자)",
        {6},
        {6},
    ),
    CARD_BACK,
    Cue(
        Sort.SECRET,
        "주민(?:등록증?)?번호|외국인등록번호|주민등록증|주민증|민증|주번",
        {6, 7, 12, 13, 14},
        {6, 7, 13},
    ),
    Cue(Sort.SECRET, "생년월일|신분증", {7, 13}, {13}),
    Cue(
        Sort.SECRET,
        "카드번호|카드앞면|(?:열여섯|16)자리|카드[를좀]?(?:불러|읽어)",
        {4, 8, 12, *range(14, 24)},
        {4, 16},
    ),
]
ANY_SECRET = "(?i)" + "|".join(cue.pattern for cue in _SECRETS)
LABEL = Cue(
    Sort.OTHER,
    "(?:사건|접수|우편|주문|예약|계약|증권|고객|회원|관리|일련|문서|공문|사원|면허|여권|거래|승인|납부|등기|법인"
    "|차량|상담|대출|민원|결제|배송|택배|상품|모델|영장)(?:등록)?(?:번호|코드)|송장(?:번호)?|사업자(?:등록)?(?:번호)?"
    "|통관(?:고유)?(?:부호|번호)|(?:접수|주문|예약)건|사번|학번|시리얼|금액|잔액|잔고|한도|날짜|일시|생년월일|유효기간|아이디|아이피",
)
PHONE = Cue(
    Sort.PHONE,
    "(?:전화|휴대폰|핸드폰|대표|직통|폰|발신|콜센터)번호|연락처|내선|팩스",
)
ACCOUNT = Cue(Sort.ACCOUNT, "(?:계좌|통장|구좌)번호|계좌[는가:]|(?:평생|가상|안전|입금)계좌")
# What follows speaks of a kind of number without announcing one.
BANKING = Cue(
    Sort.ACCOUNT, "계좌|통장|구좌|은행|뱅크|[농신수축]협|우체국|금고|증권|입금|송금|이체|예금주", range(9, 17)
)
CALLING = Cue(Sort.PHONE, "전화|휴대폰|핸드폰|연락|직통|문의|문자|센터|사본|사진|번호", ())
_TOPIC = Cue(Sort.OTHER, "사건|주소", range(9))
_SHOPPING = Cue(Sort.OTHER, "택배|배송|주문")
_CARD = Cue(Sort.SECRET, "카드", {15, 16}, {16})
# A number of something that is not listed here: `대기 번호`, unlike `그 번호`.
_UNLISTED = Cue(
    Sort.OTHER,
    "(?<=[가-힣])(?<![요다그이제의고는은네예자어할실을를에서게면로데행협크국죠까님인])번호",
    range(9, 100),
)
_CUES = [*_SECRETS, LABEL, PHONE, ACCOUNT, _UNLISTED, BANKING, CALLING, _TOPIC, _SHOPPING, _CARD]
_PATTERNS = {cue: re.compile(cue.pattern, re.IGNORECASE | re.ASCII) for cue in _CUES}
ANY_CUE = re.compile("|".join(cue.pattern for cue in _CUES), re.IGNORECASE | re.ASCII)
NAMED_AFTER = f"[.,]?이?[게거가]?제?({ANY_SECRET.removeprefix('(?i)')})"
NAMING_ENDS = "입니|이?[예에]요|고요|야"
_AFTERWARDS = re.compile(f"{NAMED_AFTER}(?={NAMING_ENDS})", re.IGNORECASE)
_AND = re.compile(",|이?랑|하고|[와과및]|그리고")


class Heard(NamedTuple):
    cue: Cue
    word: str
    end: int
    paired: bool  # `비밀번호랑 계좌번호` asks for both at once


def is_labelled(start: int, heard: list[Heard]) -> bool:
    """Whether a word such as 사건번호 stands right before the number."""
    return any(each.cue is LABEL and each.end == heard[0].end > start - 6 for each in heard)


def cue_after(text: str, start: int, end: int) -> Iterator[Heard]:
    """A secret may be named once it is said: `…, 이게 카드번호예요`."""
    if named := _AFTERWARDS.match(text, end):
        yield from (
            Heard(cue, named[1], start, False) for cue in _SECRETS if _PATTERNS[cue].fullmatch(named[1])
        )


def cues_before(text: str, place: int) -> Iterator[Heard]:
    """From the nearest back. One word may be several cues."""
    words = list(ANY_CUE.finditer(text, max(0, place - REACH), place))
    for index, word in reversed(list(enumerate(words))):
        paired = bool(index and _AND.fullmatch(text, words[index - 1].end(), word.start()))
        for cue in _cues_of(text[max(0, word.start() - 1) : word.end()], min(1, word.start())):
            yield Heard(cue, word[0], word.end(), paired)


@lru_cache(maxsize=4096)
def _cues_of(words: str, start: int) -> list[Cue]:
    """What stands before `start` is there for patterns that look behind."""
    return [cue for cue, pattern in _PATTERNS.items() if pattern.fullmatch(words, start)]
