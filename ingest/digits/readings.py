"""The numbers that a run may spell, once stray syllables, echoes and slips are taken out."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import NamedTuple

from ingest.digits.runs import Cut, Figure, without_copula

_BEAM = 32
_MOST_DIGITS = 24
_MOST_FIGURES = 80  # a card number, said five times


class Reading(NamedTuple):
    cost: float = 0.0
    digits: str = ""
    cuts: tuple[tuple[int, Cut], ...] = ()  # each with how many digits stand before it
    figures: tuple[Figure, ...] = ()  # with those of echoes and slips
    owed: str = ""  # the rest of an echo that has begun
    whole_at: int = 0  # where its last new digit ends

    @property
    def start(self) -> int:
        return self.figures[0].start

    @property
    def end(self) -> int:
        return self.figures[-1].end

    @property
    def said_once(self) -> bool:
        return sum(len(figure.digits) for figure in self.figures) == len(self.digits)

    @property
    def loosest(self) -> Cut:
        return max((cut for _, cut in self.cuts), default=Cut.NONE)

    @property
    def groups(self) -> list[int]:
        """The lengths of its parts. Gaps count only if they do not part digit from digit."""
        lengths = self._lengths(ignored=Cut.NONE)
        if max(lengths) == 1 and len({cut for _, cut in self.cuts}) == 1:
            return [len(lengths)]
        return lengths if lengths.count(1) < 2 else self._lengths(ignored=Cut.GAP)

    def _lengths(self, ignored: Cut) -> list[int]:
        places = [0, *(place for place, cut in self.cuts if cut is not ignored), len(self.digits)]
        return [end - start for start, end in pairwise(places)]


def readings(
    run: list[Figure], costs: list[tuple[float, float]], first: int
) -> Iterator[tuple[int, Reading]]:
    """Each reading that begins at figure `first`, with the index of the figure after it."""
    beam = [Reading()]
    digits = [figure.digits for figure in run[first : first + _MOST_FIGURES + _MOST_DIGITS]]
    for index in range(first, min(len(run), first + _MOST_FIGURES)):
        figure, (keep, drop) = run[index], costs[index]
        ahead = "".join(digits[index - first : index - first + _MOST_DIGITS])
        grown: list[Reading] = []
        for reading in beam:
            if drop < inf and (shorter := without_copula(figure)):
                grown += _grown(reading, shorter, drop, ahead)
            elif drop < inf:
                grown.append(reading._replace(cost=reading.cost + drop))
            # What follows a word's first syllable is the rest of that word.
            in_word = (
                index == len(run) - 1 and not figure.cut and reading.figures and reading.end != figure.start
            )
            if keep < inf and not in_word:
                for mended in (
                    _mended(reading, ahead) if figure.cut is Cut.REDO and reading.digits else [reading]
                ):
                    grown += _grown(mended, figure, keep, ahead)
        best: dict[tuple[str, str], Reading] = {}
        for reading in sorted(grown):
            best.setdefault((reading.digits, reading.owed), reading)
        beam = list(best.values())[:_BEAM]
        if not beam:
            return
        yield from ((index + 1, reading) for reading in beam if reading.digits and not reading.owed)


def _grown(reading: Reading, figure: Figure, cost: float, ahead: str) -> Iterator[Reading]:
    """With the figure as its next digits, or as part of an echo. `ahead` are the digits from it on."""
    cost, digits, cuts, owed = cost + reading.cost, reading.digits, reading.cuts, reading.owed
    figures = (*reading.figures, figure)
    if owed:
        if owed.startswith(figure.digits):
            yield Reading(reading.cost, digits, cuts, figures, owed[len(figure.digits) :], reading.whole_at)
        return
    if len(digits) < _MOST_DIGITS:
        cut = ((len(digits), figure.cut),) if figure.cut and digits else ()
        ends_echo = bool(digits) and reading.end != reading.whole_at
        surprise = 1.2 * (ends_echo and not figure.cut)
        yield Reading(cost + surprise, digits + figure.digits, cuts + cut, figures, "", figure.end)
    if figure.cut is Cut.DASH:
        return
    place = -1
    while 0 <= (place := digits.find(figure.digits, place + 1)) < len(digits) - 1:
        echo = digits[place:]
        if ahead.startswith(echo[:-1]):
            parted = not place or any(at == place for at, _ in cuts)
            clear = parted and figure.cut >= Cut.GAP
            if parted or len(echo) > 2 or len(digits) > 4:
                price = _echo_cost(echo, clear)
                yield Reading(
                    cost + price, digits, cuts, figures, echo[len(figure.digits) :], reading.whole_at
                )


def _echo_cost(echo: str, clear: bool) -> float:
    """The longer a stretch, the less likely that a number repeats it by chance."""
    if len(set(echo)) == 1 or len(echo) == 2:
        return 0.2 if clear else 1.5
    return -1.5 if len(echo) > 3 else -1.0 if clear else 0.5


def _mended(reading: Reading, ahead: str) -> Iterator[Reading]:
    """After `아니`, the speaker goes back and says again, nearly the same, what was just said."""
    for place in range(len(reading.digits) * (not reading.owed)):
        slip = reading.digits[place:]
        if len(slip) <= len(ahead):
            changed = sum(old != new for old, new in zip(slip, ahead, strict=False))
            parted = not place or place in dict(reading.cuts)
            if not parted and (len(slip) < 3 or changed > 1):
                continue
            cost = reading.cost + 2 * changed / len(slip) + 1.5 * (not parted)
            cuts = tuple(cut for cut in reading.cuts if cut[0] < place)
            yield reading._replace(cost=cost, digits=reading.digits[:place], cuts=cuts, whole_at=reading.end)
