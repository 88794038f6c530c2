"""Finds speaker labels by their form, wherever they stand.

A score must not change when a transcript's lines are joined or wrapped, so no rule here asks whether a
label begins a line. Where the form leaves a label's first word in doubt, the call's other labels decide.
Patterns marked (?r) match backwards from the end position. Runs of white space are already one character.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import regex

from ingest.speakers import AFFILIATIONS, KNOWN, NUMBERED, PERSON, SURNAME, TITLES, any_of
from ingest.stamps import STAMP

_KNOWN = any_of(KNOWN)
_ENDING = "[다요까죠네예데고는을를면서님]"
# What a colon or brackets may mark besides a speaker: the end of a clause, a form's field, a noise.
_SPEECH = regex.compile(
    rf"(?r){_ENDING}|{any_of('번호 비번 암호 코드 계좌 금액 주소 이름 성함 예금주'.split())}"
)
_NOISE = re.compile(
    "웃음|울음|한숨|기침|침묵|잡음|소음|음악|박수|생략|중략|불명|안들림|소리|연결음|^[삐뚜]+$"
)
_RECOGNISED = re.compile(
    rf"{_KNOWN}|^{PERSON}$|^[A-Z갑을남여나딸]\d*$|(?i:^(?:speaker|agent|caller|customer))"
)

_NUMBER = r"(?:\s?[_#-]?\d{1,2})?"
_HEAD = regex.compile(
    rf"(?r)(?P<head>(?:(?P<known>{'|'.join(sorted(KNOWN, key=len, reverse=True))}|{_KNOWN})"
    rf"|(?<={_ENDING}){PERSON}|(?<![가-힣])[가-힣]{{1,12}}[O○*]{{0,2}}|[A-Za-z]{{1,20}}){_NUMBER})\s?{STAMP}?\s?"
)
_COLON = re.compile(r":(?!\s?/)(?!(?<=\d:)\n?\d)(?!(?<=\d\n:)\d)")
_BRACKETS = re.compile(rf"([\[(【<])([\w\s{STAMP}○*/,:-]{{1,40}})[\])】>](?=(\s?{STAMP}?\s?:)?)")
_NUMBERED = regex.compile(
    rf"(?r){'|'.join(sorted(NUMBERED, key=len, reverse=True))}|{any_of(NUMBERED)}|(?i:speaker)"
)
_ITS_NUMBER = re.compile(r"[자rR][\s_]?\d{1,2}(?!\d|\s?[명분](?:[이은을과만도]|\b))")
_TAIL = re.compile(rf"\s?{STAMP}?\s?:?")

_WORD_BEFORE = regex.compile(r"(?r)(?<![가-힣])([가-힣]{1,12})\s?")
_NAME_BEFORE = regex.compile(rf"(?r)({PERSON})\s?")
_OFFICE_BEFORE = regex.compile(rf"(?r)({any_of(AFFILIATIONS)}|(?<![가-힣]){SURNAME})\s?")
_ROLE_BEFORE = regex.compile(rf"(?r)({_KNOWN})\s?")
_INTRODUCTION = regex.compile(r"(?r)(?:[는은]|이\s?름|성\s?함)\s?")


@dataclass(slots=True)
class Label:
    start: int
    end: int  # where the turn's words begin
    speaker: str
    floor: int = 0  # where the turn before begins
    open: bool = True  # whether words before `start` may belong to it


def find_labels(text: str) -> list[Label]:
    """In order, and never overlapping."""
    labels = _before_colons(text) + _in_brackets(text)
    if not labels and STAMP in text and not text.startswith(STAMP):
        labels = _before_stamps(text)
    labels = _in_order(labels + _numbered(text))
    _mend_broken(text, labels)
    alike = defaultdict(list)
    for label in labels:
        if label.open:
            alike[label.speaker].append(label)
    for group in alike.values():
        for _ in range(3):
            if not _take_word_before(text, group):
                break
    return labels


def _bare(words: str) -> str:
    return "".join(words.split())


def _head(text: str, mark: int) -> Label | None:
    found = _HEAD.match(text, 0, mark)
    if not found:
        return None
    head = found["head"]
    if not found["known"] and not _RECOGNISED.search(head):
        word_end = found.start() + len(head.rstrip("0123456789 \n"))
        if _SPEECH.match(text, 0, word_end):
            return None
    return Label(found.start(), mark + 1, head.replace("\n", ""))


def _before_colons(text: str) -> list[Label]:
    """`고객:`, `화자 1 00:05:`"""
    return [label for colon in _COLON.finditer(text) if (label := _head(text, colon.start()))]


def _before_stamps(text: str) -> list[Label]:
    """`김민수 00:05`"""
    heads = [label for stamp in re.finditer(STAMP, text) if (label := _head(text, stamp.start()))]
    counts = Counter(label.speaker for label in heads)
    return [label for label in heads if counts[label.speaker] > 1 or _RECOGNISED.search(label.speaker)]


def _in_brackets(text: str) -> list[Label]:
    """`[고객]`, `(상담원)`. Round brackets also hold asides, so they need a word that names a speaker."""
    labels = []
    for found in _BRACKETS.finditer(text):
        bracket, inside, colon = found.groups()
        speaker = " ".join(inside.replace(STAMP, " ").replace("\n", "").split())
        word = _bare(speaker)
        letters = "".join(filter(str.isalpha, word))
        if not letters or len(letters) > 15 or _NOISE.search(letters):
            continue
        if bracket in "[【" or colon:
            names_speaker = (
                letters.endswith(tuple(KNOWN)) or _RECOGNISED.fullmatch(word) or not _SPEECH.match(word)
            )
        else:
            last = word.rstrip("0123456789ABCD")
            names_speaker = _RECOGNISED.match(word) if word.isascii() else _names_speaker(last)
        if names_speaker:
            labels.append(Label(found.start(), _tail(text, found.end()), speaker, open=bool(colon)))
    return labels


def _names_speaker(word: str) -> bool:
    return word.endswith(tuple(KNOWN)) or bool(re.fullmatch(rf"{_KNOWN}?{PERSON}|[갑을남여나]", word))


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


def _in_order(labels: list[Label]) -> list[Label]:
    kept, floor = [], 0
    for label in sorted(labels, key=lambda label: (label.start, label.open)):
        if label.start >= floor:
            label.floor, floor = floor, label.end
            kept.append(label)
    return kept


def _mend_broken(text: str, labels: list[Label]) -> None:
    """A label that a line break cut, or that ran into the word before, becomes the one seen elsewhere."""
    counts = Counter(label.speaker for label in labels)
    if not any(speaker[cut:] in counts for speaker in counts for cut in range(1, len(speaker))):
        return
    counts[labels[0].speaker] += 1
    for label in labels:
        if not text.startswith(label.speaker, label.start):
            continue
        end = label.start + len(label.speaker)
        starts = range(max(label.floor, label.start - 12), end)
        readings = {text[start:end].replace("\n", ""): start for start in starts}
        best = max(readings, key=lambda speaker: counts[speaker])
        cut, rare = len(best) > len(label.speaker), counts[label.speaker] == 1
        if cut or (rare and not _RECOGNISED.match(label.speaker)):
            label.start, label.speaker = readings[best], best


def _take_word_before(text: str, group: list[Label]) -> bool:
    """Widens `수사관:` to `김민수 수사관:`, where a name stands before it each time."""
    first = group[0]
    patterns = [_NAME_BEFORE]
    if first.speaker.rstrip("0123456789 ").endswith(tuple(TITLES)):
        patterns.append(_OFFICE_BEFORE)
    if not re.search(_KNOWN, first.speaker):
        patterns = [_ROLE_BEFORE]
    words = _shared_word(text, group) or _listed_words(text, group, patterns)
    for label, word in zip(group, words, strict=False):
        label.speaker = text[word.start() : label.start].replace("\n", "") + label.speaker
        label.start = word.start()
    return bool(words)


def _shared_word(text: str, group: list[Label]) -> list[regex.Match[str]]:
    words: list[regex.Match[str]] = []
    for label in group:
        word = _WORD_BEFORE.match(text, label.floor, label.start)
        if not word or _SPEECH.match(word[1]) or (words and word[1] != words[0][1]):
            return []
        words.append(word)
    opens_call, joined = words[0].start() == 0, words[0][0] == words[0][1]
    return words if opens_call or joined or len(words) > 1 else []


def _listed_words(
    text: str, group: list[Label], patterns: list[regex.Pattern[str]]
) -> list[regex.Match[str]]:
    words = []
    for label in group:
        word = next(
            filter(None, (pattern.match(text, label.floor, label.start) for pattern in patterns)), None
        )
        if not word or (len(group) == 1 and _INTRODUCTION.match(text, label.floor, word.start())):
            return []
        words.append(word)
    return words
