"""What a number's own shape, and the word that touches it, say about what it is."""

import re

from ingest.numbers import Number

_RESIDENT = re.compile(r"\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])[1-8]\d{6}")
_PHONE = re.compile(r"(?:820?|0)(?:1[016789]|2|[3-6][1-5]|70)\d{7,8}|1[568]\d{6}")
_DATE_OR_AMOUNT = re.compile(r"(?:19|20)\d\d([-./])\d\d?\1\d\d?|\d{1,3}(?:,\d{3})+")
_AMOUNT_OR_CASE_BEFORE = re.compile(r"(?:형제|고단|고합|(?:\d|한글로)조사|[십백천억₩]|\d만)$")
_UNIT = r"원(?!래|하)|달러|%|개월|명(?!의)|[건장개](?:[이을를가의에입]|중|정도)"
_UNIT_AFTER = re.compile(
    rf"[십백천만억]*여?(?:{_UNIT})|[십백천]?(?:억|만(?:[^가-힣]|정도|까지|이[상하]))"
    r"|(?:번|번?(?:으로|로|에))(?:전화|연락|신고|문의)"
)
_DATE_OR_CASE_AFTER = re.compile(r"년|월|-?(?:형제|고[단합]|조사|한글)")
_PAYMENT_AFTER = re.compile(r"(?:번?(?:으로|로|에)|여기로|이쪽으로)(?:입금|송금|이체|보내)|이?계좌[로에]")


def is_public(text: str, number: Number) -> bool:
    """An account or phone number, an amount, a count, a date or a case number."""
    digits, groups = number.digits, number.groups
    return bool(
        _PHONE.fullmatch(digits)
        or _DATE_OR_AMOUNT.fullmatch(number.written)
        or _UNIT_AFTER.match(text, number.end)
        or _AMOUNT_OR_CASE_BEFORE.search(text, max(0, number.start - 5), number.start)
        or (digits.startswith(("19", "20")) and _DATE_OR_CASE_AFTER.match(text, number.end))
        or (len(digits) >= 10 and _PAYMENT_AFTER.match(text, number.end))
        or (10 <= len(digits) <= 14 and len(groups) > 2 and groups != [4, 6, 4])
    )


def is_secret_anywhere(number: Number) -> bool:
    """A resident or card number, grouped as no bank groups its accounts."""
    if number.groups == [6, 7]:
        return bool(_RESIDENT.fullmatch(number.digits))
    return number.groups == [4, 4, 4, 4] and _is_card(number.digits)


def passes_its_check(number: Number) -> bool:
    """Whether a number that nothing introduces is a resident or card number."""
    return number.groups == [4, 4, 4, 4] or _is_card(number.digits) or _is_resident(number.digits)


def _is_resident(digits: str) -> bool:
    total = sum(int(digit) * (2 + index % 8) for index, digit in enumerate(digits[:12]))
    return bool(_RESIDENT.fullmatch(digits)) and (11 - total % 11) % 10 == int(digits[12])


def _is_card(digits: str) -> bool:
    """By its length, its first digit and Luhn's check."""
    doubled = (sum(divmod(int(digit) * (1 + index % 2), 10)) for index, digit in enumerate(digits[::-1]))
    return len(digits) in (15, 16) and digits[0] in "34569" and sum(doubled) % 10 == 0
