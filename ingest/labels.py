"""Finds speaker labels by their form, wherever they stand.

A score must not change when a transcript's lines are joined or wrapped, so no rule here asks whether a
label begins a line. Patterns marked (?r) match backwards from the end position. Each run of white space
is already one character, and each written time is STAMP.
"""

import re
from collections import Counter
from itertools import groupby

import regex

from ingest.label_edges import ENDING, KNOWN_WORD, Label, in_order, mend, widen
from ingest.speakers import GIVEN, KNOWN, NUMBERED, PERSON, SURNAME, any_of
from ingest.stamps import STAMP


def _whole_else_broken(words: list[str]) -> str:
    return "|".join([*sorted(words, key=len, reverse=True), any_of(words)])


_HEAD = regex.compile(
    rf"(?r)(?P<head>(?:(?P<known>{_whole_else_broken(KNOWN)})"
    rf"|(?<={ENDING}){SURNAME}{GIVEN}{GIVEN}|(?<![가-힣]){SURNAME}{GIVEN}\s{GIVEN}"
    r"|(?<![가-힣])[가-힣]{1,12}[O○*]{0,2}|[A-Za-z]{1,20})"
    rf"(?:\s?[_#-]?\d\d?)?)\s?{STAMP}?\s?"
)
_RECOGNISED = re.compile(
    rf".*{KNOWN_WORD}|{KNOWN_WORD}?{PERSON}|[A-Z갑을남여나딸]|(?i:speaker|agent|caller|customer|victim|scammer)"
)
_SERIAL = re.compile(r"(?:(?<=[가-힣])[A-D]|[\d_#-]+)$")
# What a colon or brackets may mark besides a speaker: the end of a clause, a form's field, a noise.
_FIELDS = ["번호", "비번", "암호", "코드", "계좌", "금액", "주소", "이름", "성함", "예금주"]
_SPOKEN = regex.compile(
    rf"(?r)[다요까죠네는을를]|\b예|{any_of(_FIELDS)}\s?[은이가]?|(?i:pin|otp|cv[cv]|password)"
)
_NOISE = re.compile(
    "웃음|울음|한숨|기침|침묵|잡음|소음|음악|박수|생략|중략|불명|안들림|소리|연결음|^[삐뚜]+$"
)

# Most labels are a listed word alone. The colon's pattern takes it, since _HEAD is far slower to.
_AFTER_KNOWN = "|".join(
    f"(?<=({'|'.join(words)}):)" for _, words in groupby(sorted(KNOWN, key=len, reverse=True), len)
)
_COLON = re.compile(rf":(?!\s?/)(?!(?<=\d:)\n?\d)(?!(?<=\d\n:)\d)(?:{_AFTER_KNOWN}|)")
_BRACKETS = re.compile(rf"([\[(【<])([\w\s{STAMP}○*/,:-]{{1,40}})[\])】>](?=(\s?{STAMP}?\s?:)?)")
_NUMBERED = regex.compile(rf"(?r){_whole_else_broken(NUMBERED)}|(?i:speaker)")
_ITS_NUMBER = re.compile(r"[자rR][\s_]?\d\d?(?!\d|(?:\s?명|분)(?:[이은을과만도]|\b))")
_TAIL = re.compile(rf"\s?{STAMP}?\s?:?")


def find_labels(text: str) -> list[Label]:
    """In order, and never overlapping."""
    labels = in_order(_before_colons(text) + _in_brackets(text) + _numbered(text))
    if text.count(STAMP) > 2 * len(labels) and not text.startswith(STAMP):
        labels = in_order(labels + _before_stamps(text))
    mend(text, labels)
    widen(text, labels)
    return labels


def _recognised(speaker: str) -> bool:
    return bool(_RECOGNISED.fullmatch(_SERIAL.sub("", "".join(speaker.split()))))


def _head(text: str, mark: int) -> Label | None:
    found = _HEAD.match(text, 0, mark)
    if not found:
        return None
    head, start = found["head"], found.start()
    if not found["known"] and not _recognised(head):
        word_end = start + len(head.rstrip("0123456789 \n"))
        if _SPOKEN.match(text, 0, word_end):
            return None
    return Label(start, mark + 1, head.replace("\n", ""))


def _before_colons(text: str) -> list[Label]:
    """`고객:`, `화자 1 00:05:`"""
    labels = []
    for colon in _COLON.finditer(text):
        if known := colon.lastindex:
            labels.append(Label(colon.start(known), colon.end(), colon[known]))
        elif label := _head(text, colon.start()):
            labels.append(label)
    return labels


def _before_stamps(text: str) -> list[Label]:
    """`김민수 00:05`. A word that is no name or role counts if it stands before a good share of the times."""
    heads = in_order([label for stamp in re.finditer(STAMP, text) if (label := _head(text, stamp.start()))])
    mend(text, heads)
    counts = Counter(label.speaker for label in heads)
    enough = max(2, text.count(STAMP) / 5)
    return [label for label in heads if counts[label.speaker] >= enough or _recognised(label.speaker)]


def _in_brackets(text: str) -> list[Label]:
    """`[고객]`, `(상담원)`. Round brackets also hold asides, so they need a word that names a speaker."""
    labels = []
    for found in _BRACKETS.finditer(text):
        bracket, inside, colon = found.groups()
        speaker = " ".join(inside.replace(STAMP, " ").replace("\n", "").split())
        letters = "".join(filter(str.isalpha, speaker))
        square = bracket in "[【"
        unknown_name = (
            square and len(letters) <= 15 and not (_SPOKEN.match(letters) or _NOISE.search(letters))
        )
        if letters and (colon or unknown_name or _recognised(speaker)):
            labels.append(
                Label(found.start(), _tail(text, found.end()), speaker, open=bool(colon) and not square)
            )
    return labels


def _numbered(text: str) -> list[Label]:
    """`화자 1`, `참석자 2 00:05`"""
    labels = []
    for number in _ITS_NUMBER.finditer(text):
        if word := _NUMBERED.match(text, 0, number.start() + 1):
            speaker = text[word.start() : number.end()].replace("\n", "")
            labels.append(Label(word.start(), _tail(text, number.end()), speaker, open=False))
    return labels


def _tail(text: str, end: int) -> int:
    found = _TAIL.match(text, end)
    return found.end() if found else end
