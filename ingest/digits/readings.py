"""The numbers that a run may spell, once stray syllables, echoes and slips are taken out."""

from collections.abc import Container, Iterator
from functools import cached_property
from itertools import pairwise
from math import inf
from operator import ne

from ingest.digits.runs import Cut, Figure, without_copula

_BEAM = 32
_MOST_DIGITS = 24
_MOST_FIGURES = 80  # a card number, said five times

Cuts = tuple[tuple[int, Cut], ...]  # each with how many digits stand before it
# A reading under way: its cost, digits, cuts and figures, the rest of an echo that has begun, and `whole_at`.
# The search makes hundreds for each number, and a named tuple takes ten times as long to make.
_Draft = tuple[float, str, Cuts, tuple[Figure, ...], str, int]
_DASH, _GAP, _REDO = Cut.DASH, Cut.GAP, Cut.REDO  # which Python 3.11 is slow to look up


class Reading:
    def __init__(
        self, cost: float, digits: str, cuts: Cuts, figures: tuple[Figure, ...], whole_at: int
    ) -> None:
        self.cost, self.digits, self.cuts = cost, digits, cuts
        self.figures = figures  # with those of echoes and slips
        self.whole_at = whole_at  # where its last new digit ends
        self.start, self.end = figures[0].start, figures[-1].end
        self.loosest = max([cut for _, cut in cuts]) if cuts else Cut.NONE

    @property
    def said_once(self) -> bool:
        return sum(len(figure.digits) for figure in self.figures) == len(self.digits)

    @cached_property
    def groups(self) -> list[int]:
        """The lengths of its parts. Gaps count only if they do not part digit from digit."""
        lengths = self._lengths([place for place, _ in self.cuts])
        if max(lengths) == 1 and len({cut for _, cut in self.cuts}) == 1:
            return [len(lengths)]
        if lengths.count(1) < 2:
            return lengths
        return self._lengths([place for place, cut in self.cuts if cut is not _GAP])

    def _lengths(self, places: list[int]) -> list[int]:
        return [end - start for start, end in pairwise([0, *places, len(self.digits)])]


def readings(
    run: list[Figure], costs: list[tuple[float, float]], first: int, fewest: int, ends: Container[int]
) -> Iterator[tuple[int, Reading]]:
    """Each reading from figure `first` of `fewest` digits or more, after its end, which is one of `ends`."""
    beam: list[_Draft] = [(0.0, "", (), (), "", 0)]
    digits = [figure.digits for figure in run[first : first + _MOST_FIGURES + _MOST_DIGITS]]
    for index in range(first, min(len(run), first + _MOST_FIGURES)):
        figure, (keep, drop) = run[index], costs[index]
        ahead = "".join(digits[index - first : index - first + _MOST_DIGITS])
        grown: list[_Draft] = []
        if drop < inf and (shorter := without_copula(figure)):
            grown = _grown(beam, shorter, drop, ahead)
        elif drop < inf:
            grown = [(draft[0] + drop, *draft[1:]) for draft in beam]
        if index == len(run) - 1 and not figure.cut:
            # What follows a word's first syllable is the rest of that word.
            beam = [draft for draft in beam if not draft[3] or draft[3][-1].end == figure.start]
        if figure.cut is _REDO:
            beam = [mended for draft in beam for mended in _mended(draft, ahead)]
        if keep < inf:
            grown += _grown(beam, figure, keep, ahead)
        best: dict[tuple[str, str], _Draft] = {}
        for draft in sorted(grown):
            best.setdefault((draft[1], draft[4]), draft)
        beam = list(best.values())[:_BEAM]
        if not beam:
            return
        if index + 1 in ends:
            for cost, spelt, cuts, figures, owed, whole_at in beam:
                if len(spelt) >= fewest and not owed:
                    yield index + 1, Reading(cost, spelt, cuts, figures, whole_at)


def _grown(beam: list[_Draft], figure: Figure, price: float, ahead: str) -> list[_Draft]:
    """With the figure as each one's next digits, or as part of an echo. `ahead` are the digits from it on."""
    grown: list[_Draft] = []
    _, end, new, cut = figure
    for cost, digits, cuts, before, owed, whole_at in beam:
        figures = (*before, figure)
        if owed:
            if owed.startswith(new):
                grown.append((cost, digits, cuts, figures, owed[len(new) :], whole_at))
            continue
        cost, length = price + cost, len(digits)
        if length < _MOST_DIGITS and cut and digits:
            grown.append((cost, digits + new, (*cuts, (length, cut)), figures, "", end))
        elif length < _MOST_DIGITS:
            ends_echo = bool(digits) and before[-1].end != whole_at
            grown.append((cost + 1.2 * ends_echo, digits + new, cuts, figures, "", end))
        place = -1
        while cut is not _DASH and 0 <= (place := digits.find(new, place + 1)) < length - 1:
            if ahead.startswith(digits[place:-1]):
                echo, parted = digits[place:], not place or place in dict(cuts)
                if parted or len(echo) > 2 or length > 4:
                    echoed = cost + _echo_cost(echo, clear=parted and cut >= _GAP)
                    grown.append((echoed, digits, cuts, figures, echo[len(new) :], whole_at))
    return grown


def _echo_cost(echo: str, clear: bool) -> float:
    """The longer a stretch, the less likely that a number repeats it by chance."""
    if len(set(echo)) == 1 or len(echo) == 2:
        return 0.2 if clear else 1.5
    return -1.5 if len(echo) > 3 else -1.0 if clear else 0.5


def _mended(draft: _Draft, ahead: str) -> Iterator[_Draft]:
    """After `아니`, the speaker goes back and says again, nearly the same, what was just said."""
    cost, digits, cuts, figures, owed, _ = draft
    if not digits:
        yield draft
    for place in range(len(digits) * (not owed)):
        slip = digits[place:]
        if len(slip) <= len(ahead):
            changed = sum(map(ne, slip, ahead))
            parted = not place or place in dict(cuts)
            if parted or (len(slip) >= 3 and changed <= 1):
                mending = cost + 2 * changed / len(slip) + 1.5 * (not parted)
                kept = tuple(cut for cut in cuts if cut[0] < place)
                yield mending, digits[:place], kept, figures, "", figures[-1].end
