"""Sums of won: `1,500만 원`, `천오백만 원`, `1억 5천`."""

import re
from collections.abc import Iterator

import regex

from ingest.identifiers.found import Found
from ingest.squeezed import Squeezed, is_hangul
from records.amount import spelled_amount
from records.links import Mention, Role

_NUMERAL = "0-9일이삼사오육칠팔구십백천만억"
_OF_MONEY = "(?:정도|까지|[을를만]|이요|이에요|입니다)?(?:입금|송금|이체|대출|상환|인출|출금|결제|보내)"
SIGN = f"[{_NUMERAL}]여?원|[{_NUMERAL}][만억]{_OF_MONEY}|[{_NUMERAL}]억|₩[0-9]"
_CLOSE = regex.compile(
    rf"원(?<=[{_NUMERAL}]원)(?![래격칙본인활장]|하[시는세]|합니)|[만억](?<=[{_NUMERAL}].)(?={_OF_MONEY})|억(?<=[{_NUMERAL}]억)|₩"
)
_FIGURES = re.compile(rf"(?:[{_NUMERAL}]|(?<=\d),(?=\d{{3}})|(?<=\d)\.(?=\d\d?[만억천]))+")
_LAST_FIGURES = re.compile(_FIGURES.pattern + "$")
_AFTER_HUNDRED_MILLIONS = re.compile(r"(?:[\d일이삼사오육칠팔구]?천)?(?:[\d일이삼사오육칠팔구]?백)?")
_NOT_WON = re.compile("[명건개장년번]|달러|불|위안|엔|울")
_WORD_BEFORE = re.compile(
    "[액돈용것값상인장익분원님들]이|(?<!지)금이|[감검수회형]사|[내매당]일|친구|[지하다것에액금료값비]만|[인추]천|[기추]억"
)
_UNFINISHED = re.compile("억.*[천백]$")
_A_SUM = re.compile(r"\d\d|[백천만]|.[십억]")
_LONGEST = 24


def find_amounts(said: Squeezed) -> Iterator[Found]:
    text, done = said.text, 0
    for close in _CLOSE.finditer(text):
        end = close.end() - (close[0] == "원")
        if close[0] == "₩":
            figures = _FIGURES.match(text, end)
        else:
            figures = _LAST_FIGURES.search(text, max(done, end - _LONGEST), end)
        if not figures:
            continue
        end, unsaid = figures.end(), ""
        if close[0] == "억":
            rest = _FIGURES.match(text, end)
            if rest and _CLOSE.search(text, end, rest.end() + 8) and re.search("[만천백0]", rest[0]):
                continue
            end = (_AFTER_HUNDRED_MILLIONS.match(text, end) or close).end()
            if _NOT_WON.match(text, end) or (text[end : end + 1] == "원" and end == close.end()):
                continue
        if _UNFINISHED.search(text, figures.start(), end):
            unsaid = "만"  # `1억 5천` is 150,000,000
        for start in _starts(said, figures.start(), end):
            if said.before(start, 1) == "몇" or (
                said.before(start, 1) == "수" and not said.gaps[start] and text[start] in "십백천"
            ):
                break
            if won := _won(text[start:end] + unsaid):
                done = end + (text[end : end + 1] == "원")
                yield Found(Mention.AMOUNT, str(won), start, done, Role.UNCLEAR, shared=True)
                break


def _starts(said: Squeezed, first: int, end: int) -> Iterator[int]:
    """Where the amount may begin, likeliest first. What comes before it may be a word, or another number."""
    text, gaps = said.text, said.gaps
    words = [place for place in range(first + 1, end) if gaps[place] and text[place] != ","]
    if is_hangul(text[first]) and not said.begins_word(first):
        if words and (
            (words[0] - first < 3 and text[words[0] - 1] not in "십백천만억")
            or _WORD_BEFORE.match(text, first - 1)
        ):
            first = words.pop(0)
        elif _WORD_BEFORE.match(text, first - 1) and text[first + 1] != "억":
            first += 1
    elif text[first] == "이" and words[:1] == [first + 1] and text[first + 1] not in "십백천만억":
        first += 1
    # A gap between typed digits parts two numbers.
    first = max(
        [first, *(place for place in words if text[place - 1 : place + 1].isdigit() and text[place] != "0")]
    )
    if not (
        text[first : first + 1].isdigit()
        and text[first - 1 : first] == "-"
        and text[first - 2 : first - 1].isdigit()
    ):
        yield first
    yield from (place for place in words if place > first)
    yield from (
        place
        for place in range(first + 1, end)
        if is_hangul(text[place - 1]) and text[place - 1] not in "십백천만억"
    )


def _won(words: str) -> int | None:
    """None for what is a word, such as 사원, 구원 or 억 alone, and for a blanked sum such as 0000."""
    if not _A_SUM.search(words) or words[0] in "0억":
        return None
    try:
        return spelled_amount(words, "")
    except ValueError:
        return None
