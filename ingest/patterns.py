"""The notation in which cues are written: slots of alternative words, with gaps between them."""

import re
from dataclasses import dataclass
from itertools import product
from math import prod

from records.errors import RingtraceError

MAX_GAP = 300
MAX_WORD = 30
MAX_WORDS = 5000

_GAP = re.compile(r"(~~?)([0-9]{1,9})")
_TOKEN = re.compile(r"[가-힣]+|@[a-z_]+|.")


@dataclass(frozen=True)
class Slot:
    """Any of `words`, except where it is part of one of `exclusions`."""

    words: frozenset[str]
    exclusions: frozenset[str]


@dataclass(frozen=True)
class Step:
    """A slot that begins at most `gap` syllables after the step before."""

    slot: Slot
    gap: int
    leaves_clause: bool


Pattern = tuple[Step, ...]


class Notation:
    """Reads patterns, given the named word lists and each word's known mishearings."""

    def __init__(self, lists: dict[str, list[str]], misheard: dict[str, list[str]]) -> None:
        self._lists = lists
        self._misheard = misheard
        self._mishearable = re.compile("|".join(sorted(misheard, key=len, reverse=True)))
        self._written: dict[str, Slot] = {}
        self._heard: dict[tuple[str, bool], Slot] = {}
        self._opened: set[str] = set()

    def pattern(self, text: str) -> Pattern:
        steps: list[Step] = []
        gap = None
        tokens = text.split()
        for token in tokens:
            if token.startswith("~") and steps and not gap:
                gap = _GAP.fullmatch(token)
                if not gap or int(gap[2]) > MAX_GAP:
                    raise RingtraceError(f"write the gap {token!r} as ~6 or ~~6, of at most {MAX_GAP}")
            else:
                size, leaves_clause = (int(gap[2]), gap[1] == "~~") if gap else (0, True)
                steps.append(Step(self._as_heard(token, alone=len(tokens) == 1), size, leaves_clause))
                gap = None
        if gap or not steps:
            raise RingtraceError("a pattern must begin and end with a word")
        return tuple(steps)

    def slot(self, text: str) -> Slot:
        if text not in self._written:
            self._written[text] = self._read(text)
        return self._written[text]

    def checked(self, text: str) -> Slot:
        """As `slot`, for one that may stand in a pattern."""
        slot = self.slot(text)
        words = slot.words | slot.exclusions
        if not slot.words or "" in words or max(map(len, words)) > MAX_WORD:
            raise RingtraceError(f"{text!r} must give words of 1 to {MAX_WORD} syllables")
        return slot

    def _as_heard(self, text: str, alone: bool) -> Slot:
        if (text, alone) not in self._heard:
            slot = self.checked(text)
            # A mishearing is often a real word (통상 for 통장), so it counts only in company.
            longer = slot.words - self._misheard.keys() if alone else slot.words
            self._heard[text, alone] = Slot(slot.words.union(self._mishearings(longer)), slot.exclusions)
        return self._heard[text, alone]

    def _mishearings(self, words: frozenset[str]) -> list[str]:
        """Each word with one of its parts misheard."""
        return [
            word[: part.start()] + heard + word[part.end() :]
            for word in filter(self._mishearable.search, words)
            for part in self._mishearable.finditer(word)
            for heard in self._misheard[part[0]]
        ]

    def _read(self, text: str) -> Slot:
        exclusions: set[str] = set()
        # For each open bracket: its finished alternatives, and the pieces of the one being read.
        words: list[list[str]] = [[]]
        pieces: list[list[list[str]]] = [[]]
        excluding = False
        for token in [*_TOKEN.findall(text), "|"]:
            outermost = len(words) == 1
            if "가" <= token[0] <= "힣":
                pieces[-1].append([token])
            elif token == "|":
                (exclusions.update if excluding and outermost else words[-1].extend)(_joined(pieces[-1]))
                pieces[-1], excluding = [], excluding and not outermost
            elif token == "(":
                words.append([])
                pieces.append([])
            elif token == ")" and not outermost:
                group = words.pop() + _joined(pieces.pop())
                pieces[-1].append(group)
            elif token == "!" and outermost and not pieces[-1]:
                excluding = True
            elif token[0] == "@":
                named = self._named(token[1:])
                exclusions |= named.exclusions
                pieces[-1].append(list(named.words))
            else:
                raise RingtraceError(f"cannot read {token!r}: use Hangul syllables, @list, (a|b)c and !word")
        if len(words) > 1:
            raise RingtraceError(f"a bracket in {text!r} is not closed before the next space")
        return Slot(frozenset(words[0]), frozenset(exclusions))

    def _named(self, name: str) -> Slot:
        if name not in self._lists:
            raise RingtraceError(f"there is no word list @{name}")
        if name in self._opened:
            raise RingtraceError(f"the word list @{name} includes itself")
        self._opened.add(name)
        slot = self.slot("|".join(self._lists[name]))
        self._opened.remove(name)
        return slot


def _joined(choices: list[list[str]]) -> list[str]:
    if len(choices) == 1:
        return choices[0]
    if prod(map(len, choices)) > MAX_WORDS:
        raise RingtraceError(f"it spells over {MAX_WORDS:,} words: put a space between its parts")
    return list(map("".join, product(*choices)))
