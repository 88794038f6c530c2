"""Where people's own work quotes a call that is being erased."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from sqlite3 import Connection
from unicodedata import normalize

from ahocorasick_rs import AhoCorasick

from casefile import calls, phrases, said
from casefile.erased import ERASED
from casefile.letters import letters, spans

RUN = 12  # letters in a row. Fewer may be the writer's own, as 서울중앙지방검찰청 is.
# With fewer of either, it is a number with its bank, or two or three words of English.
FEWEST_KOREAN, FEWEST_LATIN = 5, 25
_IN_MARKS = re.compile(r"[\"'“‘「『]([^\"'“”‘’「」『』]+)[\"'”’」』]")


@dataclass(frozen=True)
class Quotations:
    found: dict[str, str]  # as each was first written, by its letters

    def blank(self, text: str) -> str:
        own = letters(text)
        if not (held := [quotation for quotation in self.found if quotation in own]):
            return text
        text = normalize("NFKC", text)
        covered = {at for quotation in held for span in spans(text, quotation) for at in range(*span)}
        parts = groupby(enumerate(text), lambda pair: pair[0] in covered)
        return "".join(ERASED if gone else "".join(letter for _, letter in part) for gone, part in parts)


def quoted(db: Connection, written: Collection[str], erased: Sequence[str]) -> Quotations:
    """Those that no other call says too, however they are spaced."""
    runs = {run for text in written for run in _runs(letters(text))}
    marked = {text: set(map(letters, _IN_MARKS.findall(text))) - {""} for text in written}
    finder, heard = AhoCorasick(list(set().union(*marked.values()))), set()
    for words in map(letters, said.texts(db, erased)):
        heard |= runs.intersection(_runs(words))
        heard.update(finder.find_matches_as_strings(words, overlapping=True))
    going = set(calls.numbers(db, erased))
    found: dict[str, str] = {}
    for text in sorted(written):
        for stretch in {*_stretches(letters(text), heard), *(marked[text] & heard)} - found.keys():
            if _is_speech(stretch) and going.issuperset(phrases.find(db, stretch)[1].tolist()):
                spelled = normalize("NFKC", text)
                found[stretch] = spelled[slice(*spans(spelled, stretch)[0])]
    return Quotations(found)


def _runs(words: str) -> list[str]:
    return [words[at : at + RUN] for at in range(len(words) - RUN + 1)]


def _stretches(words: str, heard: set[str]) -> Iterator[str]:
    at = 0
    for is_heard, runs in groupby(_runs(words), heard.__contains__):
        count = len(list(runs))
        if is_heard:
            yield words[at : at + count + RUN - 1]
        at += count


def _is_speech(stretch: str) -> bool:
    korean = sum(not letter.isascii() for letter in stretch)
    return korean >= FEWEST_KOREAN or sum(map(str.isalpha, stretch)) >= FEWEST_LATIN
