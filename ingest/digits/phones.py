"""Whether a reading is a phone, or one of the accounts whose number is a phone's (평생계좌)."""

import re

from ingest.digits import forms
from ingest.digits.banks import bank_near
from ingest.digits.cues import ACCOUNT, BANKING, CALLING, NEAR, PHONE, Heard, Sort, is_labelled
from ingest.digits.readings import Reading
from ingest.squeezed import Squeezed
from records.phone import is_phone

_LIFELONG_BANK = "003"  # the one best known for such accounts
_AT_THAT_BANK = re.compile(
    "기업은행(?:(?!전화|폰|연락|문의|센터|담당|상담|직원|대리|[과팀]장|제|저희|입니다).)*$"
)
_PAY_THIS = re.compile("계좌로[^.?]{0,20}(?:보내|입금|송금|이체)(?:[줘해]|주세요|하세요|해주세요)[^가-힣]*$")
_OF_PAYING = re.compile("계좌|통장|입금|송금|이체|예금주")


def phone_fit(said: Squeezed, reading: Reading, heard: list[Heard], end: int) -> tuple[Sort, float] | None:
    """`end` is where the words after the number begin."""
    digits, groups, start = reading.digits, reading.groups, reading.start
    abroad = said.before(start, 1) == "+"
    if not is_phone(digits):
        return (Sort.PHONE, 5) if abroad and 9 <= len(digits) <= 15 else None
    mobile = digits.startswith("010")
    score = 7 + mobile + 2 * (len(groups) > 1 and groups[-1] == 4 and groups[0] <= 4)
    if abroad or forms.CALLING_AFTER.match(said.text, end):
        return Sort.PHONE, score
    if not mobile and (len(groups) > 4 or is_labelled(start, heard)):
        return None
    telling = (each for each in heard if each.cue in (ACCOUNT, BANKING, PHONE, CALLING) or each.cue.usual)
    nearest = next(telling, None)
    sort, distance = (nearest.cue.sort, start - nearest.end) if nearest else (None, 0)
    if len(digits) < 10:
        answer = sort is Sort.SECRET and distance < 4 and len(groups) == 1 and digits[0] != "0"
        return None if answer else (Sort.PHONE, score)
    banking = nearest if sort is Sort.ACCOUNT else None
    if digits.startswith("82") and (banking or not digits.startswith("821")):
        return None
    if banking and len(groups) > 2 and groups[-1] > 4:
        return None
    return Sort.ACCOUNT if _is_account(said, start, end, banking) else Sort.PHONE, score


def _is_account(said: Squeezed, start: int, end: int, banking: Heard | None) -> bool:
    near, far = said.before(start, NEAR), said.before(start, 2 * NEAR)
    payment = forms.PAYMENT_AFTER.match(said.text, end)
    # Papers are sent to a phone too, so `보내`, or a fax's `넣어`, does not settle it.
    papers = payment and (payment["sent"] or ("팩스" in near and "넣" in payment[0]))
    if "평생계좌" in near or (payment and (banking or not papers or "원" in payment[0])):
        return True
    if banking and (
        (banking.cue is ACCOUNT and start - banking.end < NEAR)
        or (banking.word in ("계좌", "통장") and start - banking.end < NEAR / 2)
        or _PAY_THIS.search(far)
    ):
        return True
    bank, beside = bank_near(said, start, end)
    if bank == _LIFELONG_BANK:
        return beside or bool(_AT_THAT_BANK.search(near))
    return beside and bool(_OF_PAYING.search(far))
