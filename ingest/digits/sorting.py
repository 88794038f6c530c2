"""What one reading of a run would be the number of, and how well it would fit."""

import re
from itertools import accumulate

from ingest.digits import forms
from ingest.digits.banks import bank_near, likeness
from ingest.digits.cues import ACCOUNT, BANKING, NEAR, Heard, Sort, is_labelled
from ingest.digits.lists import is_dialled, is_list
from ingest.digits.phones import phone_fit
from ingest.digits.readings import Reading
from ingest.digits.runs import Cut, Figure
from ingest.squeezed import Squeezed
from records.account import MOST_DIGITS

BEST_FIT = 10  # which no fit exceeds: a mobile in its groups, or an account in its bank's own shape
_ACCOUNT_LENGTHS = range(10, 15)  # a few virtual accounts are longer
_BUSINESS, _RESIDENT, _CARD = [3, 2, 5], [6, 7], [4, 4, 4, 4]
# `이 사이 일이` and `삼사일 이내` are words, unless they are said as an answer.
_EVERYDAY = re.compile(
    "(?:하나|둘|[공영일이사오구,.에고요]|다시)+|[일이삼사오육칠팔,]{1,3}일(?:이|사이|에)+.?"
)
ANSWERED = re.compile(
    "$|[^가-힣]|이?(?:요|에요|예요|고요|구요|라고|야|죠)|입니|맞|번|으?로|인데|나[오와왔]|입력|[누눌]|일[거걸텐겁]"
)
_DAYS = re.compile("일(?:걸|정도|안|후|뒤|내|간|만|동안|쯤)")


def fit(said: Squeezed, reading: Reading, heard: list[Heard]) -> tuple[Sort, float] | None:
    """`heard` are the cues before the reading, nearest first. A fit is on the scale of a reading's cost."""
    text, digits, groups, start = said.text, reading.digits, reading.groups, reading.start
    grouped_as_secret = (
        forms.has_resident_form(digits) if groups == _RESIDENT else groups == _CARD and forms.is_card(digits)
    )
    if reading.said_once and grouped_as_secret:
        return Sort.SECRET, 9
    if forms.is_measure(text, start, reading.end, digits, groups):
        return Sort.OTHER, 5
    if is_list(reading):
        return None
    end = forms.past_corrections(text, reading.end)
    if as_phone := phone_fit(said, reading, heard, end):
        return as_phone
    if len(digits) > 8 and forms.LABEL_AFTER.match(text, end):
        return Sort.OTHER, 5

    if len(digits) == 12 and digits[:6] == digits[6:] and len(set(digits)) > 2:
        return None  # a code, said twice

    long_enough = len(digits) in _ACCOUNT_LENGTHS
    bank, beside = bank_near(said, start, end) if 10 <= len(digits) <= MOST_DIGITS else (None, False)
    beside = beside and (reading.loosest <= Cut.GAP or not _is_strewn(groups))
    like = likeness(digits, groups, bank)
    as_account = Sort.ACCOUNT, (5 if long_enough else 2) + like - (len(digits) == 10)
    plainly = long_enough and not is_labelled(start, heard)
    if plainly and groups != _BUSINESS and forms.PAYMENT_AFTER.match(text, end):
        return as_account
    card_like = groups == _CARD or forms.is_card(digits)
    named = beside or any(
        each.cue.sort is Sort.ACCOUNT and start - each.end < (NEAR if each.cue is ACCOUNT else 3)
        for each in heard[:1]
    )
    banking = beside or any(each.cue.sort is Sort.ACCOUNT and start - each.end < NEAR for each in heard[:1])
    banked = like == 5 or (like >= 3 and (banking or bank is not None))
    by_shape = (Sort.SECRET, 3) if _has_secret_shape(reading) and not (named or banked) else None
    secret_asked = False
    for each in heard:
        cue, distance = each.cue, start - each.end
        if cue is BANKING and not (beside or like >= 3) and (secret_asked or _is_ragged(reading, distance)):
            continue
        if cue.sort is Sort.ACCOUNT and len(digits) > 14 and not reading.said_once and distance < NEAR / 2:
            return None
        secret_asked |= cue.sort is Sort.SECRET and distance < NEAR
        if len(digits) not in cue.lengths:
            continue
        if cue.sort is Sort.SECRET:
            if _may_be_secret(text, reading, distance, like + 3 * beside):
                return Sort.SECRET, 7 if len(digits) in cue.usual else 3.5
        elif each.paired and len(digits) in (4, 6, 16):
            continue
        elif cue.sort is not Sort.ACCOUNT:
            if not (plainly and (beside or like == 5)):
                return (Sort.SECRET, 4) if by_shape else (Sort.OTHER, 4 if len(digits) > 8 else 0)
        elif cue is ACCOUNT or long_enough:
            announced = beside or (cue is ACCOUNT and distance < NEAR)
            if not 10 <= len(digits) <= MOST_DIGITS or (groups == _BUSINESS and not announced):
                return Sort.OTHER, 0
            if not card_like:
                return by_shape or as_account
    typed_as_one = like >= 2 and reading.loosest is Cut.DASH and groups != [4, 4, 4]  # which parcels have too
    if long_enough and (beside or like == 5 or typed_as_one):
        return as_account
    if (card_like or forms.is_resident(digits)) and not (banking and reading.loosest >= Cut.PAUSE):
        return Sort.SECRET, 3
    return by_shape


def _has_secret_shape(reading: Reading) -> bool:
    """A resident or card number, whatever its check digit, which a speech engine may have misheard."""
    digits, groups = reading.digits, reading.groups
    if forms.has_resident_form(digits):
        return len(groups) == 1 or 6 in accumulate(groups)
    return digits[0] in "34569" and groups in ([16], [8, 8], [4, 4, 8], [8, 4, 4], [4, 8, 4], [4, 6, 5])


def _is_ragged(reading: Reading, distance: int) -> bool:
    """Figures strewn through talk of banks are not an account."""
    groups = reading.groups
    dated = groups[0] == 4 and reading.digits.startswith(("201", "202"))
    in_pieces = reading.loosest >= Cut.COMMA and distance > NEAR
    return dated or in_pieces or _is_strewn(groups)


def _is_strewn(groups: list[int]) -> bool:
    return len(groups) > 5 or (len(groups) > 3 and max(groups) < 4)


def _may_be_secret(text: str, reading: Reading, distance: int, like_an_account: float) -> bool:
    digits, groups, end = reading.digits, reading.groups, reading.end
    if len(digits) in _ACCOUNT_LENGTHS:
        dashed = len(groups) > 2 and reading.loosest <= Cut.DOT and groups not in ([4, 6, 4], [4, 4, 4])
        return not dashed and (forms.has_resident_form(digits) or (distance < NEAR and like_an_account < 3))
    if len(digits) < 6 and (forms.CALLING_AFTER.match(text, end) or is_dialled(text, digits, end)):
        return False
    return len(digits) > 8 or _is_no_word(text, reading.figures, len(digits), reading.loosest, distance)


def is_said_as_digits(text: str, figures: tuple[Figure, ...], distance: int) -> bool:
    """`distance` is from the cue: the nearer, the less it takes."""
    loosest = max((figure.cut for figure in figures[1:]), default=Cut.NONE)
    return _is_no_word(text, figures, sum(len(figure.digits) for figure in figures), loosest, distance)


def _is_no_word(text: str, figures: tuple[Figure, ...], length: int, loosest: Cut, distance: int) -> bool:
    start, end = figures[0].start, figures[-1].end
    if text[start].isdigit() or text[end - 1].isdigit():
        return True
    if _DAYS.search(text, end - 1, end + 3) or text.endswith("점", 0, start):
        return False
    answered = bool(ANSWERED.match(text, end))
    if any(len(figure.digits) > 1 for figure in figures):
        # No word has so many syllables of counting, and a sum would have its unit.
        if length in (4, 6) and end - start > 4 and distance < NEAR:
            return True
        return answered and end - start > (1 if distance < NEAR / 2 else 3) and distance < 2 * NEAR
    halting = length < 6 and loosest >= Cut.PAUSE
    everyday = _EVERYDAY.fullmatch(text, start, end) and (length < 6 or distance > 8)
    return answered or not (halting or everyday)
