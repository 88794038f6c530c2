"""Whether two transcripts are of one recording, or of two calls that follow one script.

An engine's errors are scattered, and sound like what was said. A second reading of a script has other
words in whole phrases, and other names and numbers in the same places. In doubt the answer is no, because
a duplicate makes two calls count as one victim.
"""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein

from models.similarity.grams import SOUNDS
from models.similarity.particulars import (
    NO_FINAL,
    NOISY,
    Particular,
    letters,
    name_others,
    own,
    particulars,
    renamed,
    swapped,
)
from models.similarity.passages import Spoken
from records.canonical import SYLLABLES, spell

FEWEST_SYLLABLES = 30
LEAST_AGREEMENT = 0.55
# Even one recording's transcripts seem reworded here and there, the more so the more was misheard.
REWORDED_PER_MISHEARD = 1.5
# Two readings of a script drift apart as the victims answer, so a long noisy pair may have up to this many.
LONG, REWORDED_IF_LONG = (600, 1000), 3.5
SLIP = 2  # syllables that one side may lack without a word having been left out
CLEAN = 4  # syllables misheard in all, up to which any difference in a name or a number is meant
SYLLABLES_A_BLUNDER = 600  # a poor engine gets a name or an amount quite wrong about this often
BLUNDERS_AN_IDENTIFIER = 4
_DIGITS = re.compile(r"\d+")
CLOCK_SLIP = 60  # seconds: one file gives a call's time to the minute, and another to the second
# Bytes align several times faster than wide characters. A prime keeps near syllables apart.
_NARROW = (np.arange(SYLLABLES) % 251).astype(np.uint8)
_NARROW_SOUNDS = _NARROW[SOUNDS]


@dataclass(frozen=True)
class Recording(Spoken):
    at: datetime | None = None
    caller: str | None = None
    callee: str | None = None
    mentions: tuple[tuple[str, str, int], ...] = ()  # kind, value, and where it starts in the text

    @cached_property
    def bare(self) -> bytes:
        return bare(self.text)

    @cached_property
    def spelled(self) -> str:
        return spell(self.codes)

    @cached_property
    def sounds(self) -> bytes:
        return _NARROW_SOUNDS.take(self.codes).tobytes()

    @cached_property
    def letters(self) -> bytes:
        return letters(self.codes)

    @cached_property
    def particulars(self) -> list[Particular]:
        return particulars(self, self.mentions)


def bare(text: str) -> bytes:
    """What two calls must share to have the same words. A stored text has no other white space."""
    return text.encode().translate(None, b" \n")


def same_words(a: Recording, b: Recording) -> bool:
    return len(a.codes) == len(b.codes) and a.bare == b.bare


def sameness(a: Recording, b: Recording) -> float:
    """0 for different recordings. Otherwise from 0.8 to 1, as the transcripts agree."""
    if logged_apart(a, b):
        return 0.0
    if same_words(a, b):
        return 1.0
    if (shorter := min(len(a.codes), len(b.codes))) < FEWEST_SYLLABLES:
        return 0.0
    if not (agreement := Indel.normalized_similarity(a.sounds, b.sounds, score_cutoff=LEAST_AGREEMENT)):
        return 0.0
    # One syllable alone agrees by chance. The last block is empty, and marks the ends.
    edits = Levenshtein.editops(_NARROW.take(a.codes).tobytes(), _NARROW.take(b.codes).tobytes())
    blocks = [(block.a, block.b, block.size) for block in edits.as_matching_blocks() if block.size != 1]
    misheard, reworded = _differences(a, b, blocks)
    noise = misheard / shorter if misheard > CLEAN else 0
    allowed = np.interp(shorter * (noise >= NOISY), LONG, [REWORDED_PER_MISHEARD, REWORDED_IF_LONG])
    if reworded > allowed * misheard:
        return 0.0
    # Where only digits differ, one template was filled in twice.
    if not misheard and _DIGITS.sub("", a.bare.decode()) == _DIGITS.sub("", b.bare.decode()):
        return 0.0
    own_a, own_b = own(a.particulars, b.particulars, noise), own(b.particulars, a.particulars, noise)
    forgiven = shorter // SYLLABLES_A_BLUNDER if noise >= NOISY else 0
    if name_others(own_a, own_b) and forgiven < BLUNDERS_AN_IDENTIFIER:
        return 0.0
    aligned = np.array(blocks)
    sides = (own_a, own_b, b, aligned), (own_b, own_a, a, aligned[:, [1, 0, 2]])
    for these, those, other, across in sides:
        if len(swapped(these, those, across, noise) | renamed(these, other.spelled, across)) > forgiven:
            return 0.0
    return float(np.interp(agreement, [LEAST_AGREEMENT, 1], [0.8, 0.99]))


def logged_together(a: Recording, b: Recording) -> bool:
    known = a.at and b.at and ((a.caller and b.caller) or (a.callee and b.callee))
    return bool(known) and not logged_apart(a, b)


def logged_apart(*calls: Recording) -> bool:
    """Whether their known times or numbers show more than one call."""
    times = [call.at for call in calls if call.at]
    if times and (max(times) - min(times)).total_seconds() >= CLOCK_SLIP:
        return True
    ends = zip(*((call.caller, call.callee) for call in calls), strict=True)
    return any(len({re.sub(r"\D", "", number) for number in end if number} - {""}) > 1 for end in ends)


def _differences(a: Recording, b: Recording, blocks: list[tuple[int, int, int]]) -> tuple[int, int]:
    """The syllables between the blocks that sound alike, and those that are other words."""
    letters_a, letters_b = a.letters, b.letters
    misheard = reworded = only_a = only_b = end_a = end_b = 0
    for start_a, start_b, size in blocks:
        surplus = start_a - end_a - start_b + end_b
        both = start_b - end_b if surplus > 0 else start_a - end_a
        if both <= 1 or Indel.normalized_similarity(
            letters_a[3 * end_a : 3 * start_a].replace(NO_FINAL, b""),
            letters_b[3 * end_b : 3 * start_b].replace(NO_FINAL, b""),
            score_cutoff=0.5,
        ):
            misheard += both
        else:
            reworded += both
        end_a, end_b = start_a + size, start_b + size
        if surplus > SLIP:
            only_a += surplus
        elif surplus < -SLIP:
            only_b -= surplus
    # An engine drops stretches, and a copy may be cut short, but then only one side has more.
    return misheard, reworded + min(only_a, only_b)
