"""Phones and accounts."""

import re
from collections.abc import Iterator

from ingest.digits.banks import bank_near
from ingest.digits.cues import Sort
from ingest.digits.lists import DIALLED, OR, is_dialled
from ingest.digits.numbers import find_numbers
from ingest.digits.runs import DASHES, FIGURE, JOINT, SPOKEN
from ingest.identifiers.found import Found, listed
from ingest.identifiers.holders import holder_between
from ingest.identifiers.roles import role_between
from ingest.squeezed import Squeezed
from records.links import Mention, Role
from records.phone import is_call_centre, normalise_phone

_PUBLIC = listed("public")
_PUBLIC_PHONES = {normalise_phone(phone) for phone in _PUBLIC["phones"]}
_TEXTBOOK = "01012345678"  # a placeholder, but also what people type when they try the product
_TEXTBOOK_WEIGHT = 0.9
_COUNTING = ("01234567890123456789", "98765432109876543210")

_SAID = {
    digit: f"(?:{digit}|{'|'.join(word for word in SPOKEN if SPOKEN[word] == digit)})"
    for digit in SPOKEN.values()
}
_SHORT_CODE = "|".join(f"({''.join(map(_SAID.__getitem__, code))})" for code in _PUBLIC["short_codes"])
SIGN = f"{FIGURE}(?:{JOINT}*{FIGURE}){{7}}"
_ANNOUNCED = "(?:국번없이|(?:대표|전화|신고)번호|콜센터|금감원|금융감독원|검찰청|경찰청)[은는가이]?"
SHORT_SIGN = f"(?:{_SHORT_CODE})(?:{DIALLED}|{OR})|{_ANNOUNCED}(?:{_SHORT_CODE})"
_SHORT = re.compile(rf"(?=[1일하])(?<![\d{DASHES}공삼육칠팔])(?:{_SHORT_CODE})(?!\d)")
_AFTER_ANOTHER = re.compile(rf"(?:\d{{4}}[{DASHES}]\d{{4}},|(?!,){OR})$")
_CODE_ENDS = re.compile("$|[.,?]|번(?![지째])|입니|이?(?:에요|예요|고요|요)|으?로")
_BLANK = re.compile(f"[{DASHES}]?[*xXO○●#]{{2}}")
_AROUND = 8  # more numbers than fit in the words that are read on each side
_BEFORE, _AFTER = 70, 50


def number_found(kind: Mention, digits: str, start: int, end: int, role: Role) -> Found:
    """With what its digits say about who else may have them."""
    if kind is Mention.PHONE and digits == _TEXTBOOK:
        return Found(kind, digits, start, end, role, weight=_TEXTBOOK_WEIGHT)
    if kind is Mention.PHONE:
        own = digits[2 if digits.startswith("02") else 3 :]
        shared = len(digits) < 7 or is_call_centre(digits) or digits in _PUBLIC_PHONES or len(set(own)) == 1
        shared = shared or own.startswith("0000") or len(own.replace("0", "")) < 2
        shared = shared or len(set(own[:-4])) == len(set(own[-4:])) == 1
    else:
        shared = len(set(digits[3:])) == 1 or len(digits.replace("0", "")) < 4 or _counts(digits)
    return Found(kind, digits, start, end, role, shared)


def _counts(digits: str) -> bool:
    return any(digits in each for each in _COUNTING)


def find_phones_and_accounts(said: Squeezed) -> Iterator[Found]:
    text = said.text
    numbers = [each for each in find_numbers(said, secrets=False) if each.sort in (Sort.PHONE, Sort.ACCOUNT)]
    listed_after: Role | None = None  # the role of the phone before, which holds for the next in a list
    for index, number in enumerate(numbers):
        start, end, digits = number.start, number.end, number.digits
        if number.sort is Sort.ACCOUNT and not said.gaps[end] and _BLANK.match(text, end):
            continue
        # The words beside another number of the same sort are about that one.
        around = numbers[max(0, index - _AROUND) : index + _AROUND]
        others = [each for each in around if each.sort is number.sort and each.digits != digits]
        same = [each for each in around if each.digits == digits and abs(each.start - start) < _BEFORE]
        start_of_all, end_of_all = min(each.opening for each in same), same[-1].last
        low = max([0, start_of_all - _BEFORE, *(each.last for each in others if each.last <= start_of_all)])
        high = min([end_of_all + _AFTER, *(each.opening for each in others if each.opening >= end_of_all)])
        before, after = text[low:start_of_all], text[end_of_all:high]
        if number.sort is Sort.PHONE:
            phone = normalise_phone("+" * (text[start - 1 : start] == "+") + digits) or digits
            role = role_between(Mention.PHONE, before, after)
            if role is Role.UNCLEAR and listed_after and re.fullmatch(OR, before):
                role = listed_after
            listed_after = role
            yield number_found(Mention.PHONE, phone, start, end, role)
        else:
            bank, _ = bank_near(said, start_of_all, end_of_all, low, high)
            holder = holder_between(before, after)
            role = role_between(Mention.ACCOUNT, before, after)
            if role is Role.UNCLEAR and bank and holder:
                role = Role.PAY_TO  # the three together are what a transfer asks for
            found = number_found(Mention.ACCOUNT, digits, start, end, role)
            if _counts(digits) and bank and role is Role.PAY_TO:
                found = found._replace(shared=False, weight=_TEXTBOOK_WEIGHT)
            yield found._replace(bank=bank, holder=holder)


def find_short_codes(said: Squeezed) -> Iterator[Found]:
    last = None  # where the code before ends
    for code in _SHORT.finditer(said.text):
        start, end = code.span()
        digits = _PUBLIC["short_codes"][(code.lastindex or 1) - 1]
        in_list = last == start - 1 or _AFTER_ANOTHER.search(said.before(start, 10))
        in_longer = len(re.findall(FIGURE, said.before(start, 4))) > 2 and not in_list
        announced = re.search(f"{_ANNOUNCED}$", said.before(start, 7)) and _CODE_ENDS.match(said.text, end)
        if announced or (is_dialled(said.text, digits, end) and not in_longer):
            last = end
            yield number_found(Mention.PHONE, digits, start, end, Role.CONTACT)
