"""Decides where a speaker label begins.

In `…알겠습니다 김민수 수사관:` nothing marks where speech ends, and a line break may not be asked. The
call's other labels tell. Patterns marked (?r) match backwards from the end position.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from operator import attrgetter

import regex

from ingest.speakers import ADDRESSES, AFFILIATIONS, KNOWN, PERSON, SURNAME, TITLES, any_of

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
_OFFICE = re.compile(
    f"(?:{'|'.join(AFFILIATIONS)}|뱅크|카드|증권|보험|생명|화재|금융|금고|센터|경찰서|법원|[협팀청과반부실국점])$"
)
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
    for label in sorted(labels, key=attrgetter("start", "open")):
        if label.start >= floor:
            label.floor, floor = floor, label.end
            kept.append(label)
    return kept


def mend(text: str, labels: list[Label]) -> None:
    """A label that a line break cut, or that ran into the word before, becomes the one seen elsewhere."""
    counts = Counter([label.speaker for label in labels])
    if labels and labels[0].start == 0:
        counts[labels[0].speaker] += 1
    pairs = [
        (whole, whole[cut:]) for whole in counts for cut in range(1, len(whole)) if whole[cut:] in counts
    ]
    rivalled = {one for pair in pairs for one, other in (pair, pair[::-1]) if counts[one] <= counts[other]}
    doubted = {speaker for speaker in rivalled if not _IS_PERSON.fullmatch(speaker)}
    for label in labels:
        if label.speaker in doubted and text.startswith(label.speaker, label.start):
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
    attached = first[0] == first[1]
    compound = attached and len(first[1]) <= 2
    # A listener may end every turn with one word, and two turns may by chance.
    turns_before = [
        text[label.floor : word.start()].strip() for label, word in zip(group, words, strict=True)
    ]
    chance = len(set(turns_before)) < 3 and not all(map(_FINISHED.match, turns_before))
    recurs = len(words) > 1 and not chance
    # A call's first word may be a turn of its own, so standing first is not enough.
    if len(words) > 1:
        opens = all(turns_before[1:])
    else:
        opens = attached or (bool(_OFFICE.search(first[1])) and _is_title(group[0].speaker))
    return [word.start() for word in words] if (first.start() == 0 and opens) or compound or recurs else []


def _is_title(speaker: str) -> bool:
    return speaker.rstrip("0123456789 ").rstrip(")").endswith(tuple(TITLES))


def _listed_word(text: str, group: list[Label]) -> list[int]:
    speaker = group[0].speaker.rstrip("0123456789 ")
    if _IS_KNOWN.search(speaker):
        pattern = _NAME_OR_OFFICE if _is_title(speaker) else _NAME
    else:
        pattern = _SURNAME if _IS_PERSON.fullmatch("김" + speaker) else _ROLE
    starts = [word.start() for word in _before_each(text, group, pattern)]
    introduced = len(starts) == 1 and _INTRODUCTION.match(text, group[0].floor, starts[0])
    called = starts == [0] and text[: group[0].start].strip() in ADDRESSES
    return [] if introduced or called else starts
