"""What a number's own shape, and the words that touch it, say about what it is."""

import re

from ingest.digits.runs import FIGURE
from ingest.squeezed import A_BANK
from records.website import BYTE

_DAY = r"(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_RESIDENT = re.compile(rf"\d\d{_DAY}[1-8]\d{{6}}")
_DATED = re.compile(rf"20[123]\d{_DAY}")
_DATE = re.compile(r"(?:19|20)\d\d([-./])(?:0?[1-9]|1[0-2])\1[0-3]?\d")
_WRITTEN_OTHERWISE = re.compile(
    rf"{_DATE.pattern}(?:\d{{0,4}}|[-.,~/]+20\d\d\1.*)"
    rf"|[1-9]\d{{0,2}}(?:,\d{{3}})+(?<=0)|(?:{BYTE}\.){{3}}{BYTE}"
)
_CASE = "형제|고[단합]|가[단합]|조사|한글"
_AMOUNT_OR_CASE_BEFORE = re.compile(
    r"(?:형제|고단|고합|(?:[\d공일이삼사오육칠팔구]|한글로)조사|[십백천억₩]|\d만)$"
)
_DATE_OR_CASE_AFTER = re.compile(f"년|월|-?(?:{_CASE})")

_MONEY = "원(?![래하격금])|달러|위안"
MONEY_AFTER = re.compile(
    rf"[십백천만억]*여?(?:{_MONEY})|[십백천]?(?:억|만(?:[^가-힣]|$|[건명개장]|정도|까지|이[상하]|[일이삼사오육칠팔구]?천))"
)
UNIT_AFTER = re.compile(
    r"여?(?:%|프로|퍼센트|개월|명(?!의)|[건장개](?:[이을를가의에입]|중|정도)|년|월|:\d|분(?:[에간뒤후안]|정도)"
    r"|시(?:[에까쯤경반\d]|이[전후]|부터|간|전에)|자리|번째|호실|층)"
)
CALLING_AFTER = re.compile(
    r"(?:번|번?(?:으로|로|에)|[.,]?(?:여기|이쪽으|이번호)로)?(?:다시|바로|지금|꼭)?(?:전화|연락|신고|문의|문자|팩스|걸어)"
)
PAYMENT_AFTER = re.compile(
    rf",?이?{A_BANK}?(?:계좌|통장)(?!번호|비밀|비번|[는가])|(?:번|입니다|이에요|예요|이?고요|이?요)?[.,]?"
    r"(?:\(?(?:예금주|수취인|받는분)|(?:으로|로|에|여기[로다]?|이?쪽으로)(?:[가-힣\d,]{0,12}원[을를만]?)?"
    r"(?:지금|바로|전액|모두|돈을?)*(?:입금|송금|이체|납부|상환|예치|넣어|넣으|부쳐|(?P<sent>보내)))"
)
_CORRECTION = re.compile(
    rf"[이요네아.,?]{{0,8}}(?:(?:아니요,?|[끝뒷]자리[가는]){FIGURE}+)?(?:아니[고다라요]?|말고)[,.]?{FIGURE}+"
)
LABEL_AFTER = re.compile(
    r"[.,]?(?:[이가]|이[게거])(?:[가-힣]{2,6})"
    r"(?<!계좌|통장|전화|카드|비밀|주민|인증)(?<!주민등록)(?<![제폰])번호(?:입니|예요|에요|[고라])"
)


def past_corrections(text: str, end: int) -> int:
    """Where the sentence goes on, after a number that ends here and any mending of its last digits."""
    correction = _CORRECTION.match(text, end)
    return correction.end() if correction else end


def is_measure(text: str, start: int, end: int, digits: str, groups: list[int]) -> bool:
    """An amount, a date, an IP address, or a flat, case or order number."""
    return bool(
        _WRITTEN_OTHERWISE.fullmatch(text, start, end)
        or (len(digits) < 9 and _DATE.match(text, start))
        or _AMOUNT_OR_CASE_BEFORE.search(text, max(0, start - 5), start)
        or (text.endswith("동", 0, start) and text.startswith("호", end))
        or (digits.startswith(("19", "20")) and _DATE_OR_CASE_AFTER.match(text, end))
        or (_DATED.match(digits) and groups[0] >= 8 and len(digits) > 8 and not is_resident(digits))
    )


def has_resident_form(digits: str) -> bool:
    return bool(_RESIDENT.fullmatch(digits))


def is_resident(digits: str) -> bool:
    total = sum(int(digit) * (2 + index % 8) for index, digit in enumerate(digits[:12]))
    return has_resident_form(digits) and (11 - total % 11) % 10 == int(digits[12])


def is_card(digits: str) -> bool:
    """By its length, its first digit and Luhn's check."""
    doubled = (sum(divmod(int(digit) * (1 + index % 2), 10)) for index, digit in enumerate(digits[::-1]))
    return len(digits) in (15, 16) and digits[0] in "34569" and sum(doubled) % 10 == 0
