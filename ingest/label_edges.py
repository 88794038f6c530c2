"""Decides where a speaker label begins.

In `…알겠습니다 김민수 수사관:` nothing marks where speech ends, and a line break may not be asked. The
call's other labels tell. Patterns marked (?r) match backwards from the end position.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import regex

from ingest.speakers import AFFILIATIONS, KNOWN, PERSON, SURNAME, TITLES, any_of

ENDING = "[다요까죠네예데고는을를면서님]"  # of a spoken phrase
KNOWN_WORD = any_of(KNOWN)
_MOST_WORDS = 4

_SENTENCE_END = rf"(?:[.?!]|{ENDING})"
_LONE_SURNAME = rf"(?<=^|{_SENTENCE_END}\s?){SURNAME}"

_FINISHED = regex.compile(rf"(?r){_SENTENCE_END}")
_WORD = regex.compile(rf"(?r)(?<![가-힣])([가-힣]{{1,12}})(?<!{ENDING})\s?")
_NAME = regex.compile(rf"(?r){PERSON}\s?")
_NAME_OR_OFFICE = regex.compile(rf"(?r)(?:{PERSON}|{any_of(AFFILIATIONS)}|{_LONE_SURNAME})\s?")
_SURNAME = regex.compile(rf"(?r)(?<![가-힣]){SURNAME}\s?")
_ROLE = regex.compile(rf"(?r){KNOWN_WORD}\s?")
_INTRODUCTION = regex.compile(r"(?r)(?:[는은]|이\s?름|성\s?함)\s?")
_IS_KNOWN = re.compile(KNOWN_WORD)
_IS_PERSON = re.compile(PERSON)


@dataclass(slots=True)
class Label:
    start: int
    end: int  # where the turn's words begin
    speaker: str
    floor: int = 0  # where the words of the turn before begin
    open: bool = True  # whether words before `start` may belong to it


def in_order(labels: list[Label]) -> list[Label]:
    """Of labels that overlap, the one that starts first."""
    kept, floor = [], 0
    for label in sorted(labels, key=lambda label: (label.start, label.open)):
        if label.start >= floor:
            label.floor, floor = floor, label.end
            kept.append(label)
    return kept


def mend(text: str, labels: list[Label]) -> None:
    """A label that a line break cut, or that ran into the word before, becomes the one seen elsewhere."""
    counts = Counter(label.speaker for label in labels)
    if not any(speaker[cut:] in counts for speaker in counts for cut in range(1, len(speaker))):
        return
    if labels[0].start == 0:
        counts[labels[0].speaker] += 1
    for label in labels:
        if text.startswith(label.speaker, label.start) and not _IS_PERSON.fullmatch(label.speaker):
            end = label.start + len(label.speaker)
            starts = range(max(label.floor, label.start - 12), end)
            readings = {text[start:end].replace("\n", ""): start for start in starts}
            label.speaker = max(readings, key=lambda speaker: counts.get(speaker, 0))
            label.start = readings[label.speaker]


def widen(text: str, labels: list[Label]) -> None:
    """Makes `수사관:` into `김민수 수사관:`, where the same word or a name stands before it every time."""
    alike = defaultdict(list)
    for label in labels:
        if label.open:
            alike[label.speaker].append(label)
    for group in alike.values():
        for _ in range(_MOST_WORDS - 1):
            starts = _shared_word(text, group) or _listed_word(text, group)
            if not starts:
                break
            for label, start in zip(group, starts, strict=True):
                label.speaker = text[start : label.start].replace("\n", "") + label.speaker
                label.start = start


def _before_each(text: str, group: list[Label], pattern: regex.Pattern[str]) -> list[regex.Match[str]]:
    words = []
    for label in group:
        if not (word := pattern.match(text, label.floor, label.start)):
            return []
        words.append(word)
    return words


def _shared_word(text: str, group: list[Label]) -> list[int]:
    words = _before_each(text, group, _WORD)
    if len({word[1] for word in words}) != 1:
        return []
    first = words[0]
    compound = first[0] == first[1] and len(first[1]) <= 2
    # A listener may end every turn with one word, and two turns may by chance.
    turns_before = {
        text[label.floor : word.start()].strip() for label, word in zip(group, words, strict=True)
    }
    chance = len(turns_before) < 3 and not all(map(_FINISHED.match, turns_before))
    recurs = len(words) > 1 and not chance
    return [word.start() for word in words] if first.start() == 0 or compound or recurs else []


def _listed_word(text: str, group: list[Label]) -> list[int]:
    speaker = group[0].speaker.rstrip("0123456789 ")
    if _IS_KNOWN.search(speaker):
        pattern = _NAME_OR_OFFICE if speaker.rstrip(")").endswith(tuple(TITLES)) else _NAME
    else:
        pattern = _SURNAME if _IS_PERSON.fullmatch("김" + speaker) else _ROLE
    starts = [word.start() for word in _before_each(text, group, pattern)]
    introduced = len(starts) == 1 and _INTRODUCTION.match(text, group[0].floor, starts[0])
    return [] if introduced else starts
