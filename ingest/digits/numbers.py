"""The numbers of a call: the best reading of each run, as the speakers finally leave it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import regex

from ingest.digits import forms
from ingest.digits.corrections import Number, corrected
from ingest.digits.cues import ANY_SECRET, CARD_BACK, NEAR, REACH, Heard, Sort, cue_after, cues_before
from ingest.digits.doubts import doubts, plain_figures
from ingest.digits.lists import apart
from ingest.digits.readings import Reading, readings
from ingest.digits.runs import Cut, Figure, find_runs
from ingest.digits.sorting import BEST_FIT, fit
from ingest.digits.strays import stray_secrets
from ingest.squeezed import Squeezed
from records.phone import is_phone

_MOST_MISSES = 6  # fresh starts in a row that find nothing, after which a run is taken for a list of figures
_SECRET_CUE = regex.compile(ANY_SECRET)
_CARD_BACK = re.compile(CARD_BACK.pattern, re.IGNORECASE)
_MORE_DOTS = re.compile(r"\d+\.\d")
_FEWEST = 8  # digits in any number but a secret
_FEWEST_SECRET = 3
_NAMED_AFTER = 12  # characters from a secret to the end of a cue that follows it
_WORST = -1.0  # the lowest score of a reading that stands
_LEFT_OVER = 3.0  # the cost of ending before the run does


def find_numbers(said: Squeezed, secrets: bool, spans: Sequence[range] = ()) -> list[Number]:
    """In order. Short runs can only be secrets, and are passed over unless those are wanted."""
    numbers: list[Number] = []
    told: set[str] = set()
    runs = [part for run in find_runs(said, spans) for part in apart(run)]
    for run in runs:
        start, end, digits = run[0].start, run[-1].end, "".join(figure.digits for figure in run)
        if not (told or len(digits) >= _FEWEST or (secrets and _is_asked(said, start, end, digits))):
            continue
        count = len(numbers)
        _read(said, run, numbers)
        if secrets:
            fresh = numbers[count:]
            told |= {each.digits for each in fresh if each.sort is Sort.SECRET and len(set(each.digits)) > 1}
            if _is_loose_secret(said, run, digits, told, fresh) and (figures := plain_figures(said, run)):
                numbers[count:] = [Number(Sort.SECRET, digits, start, end, figures, None, start)]
    numbers = corrected(said, numbers)
    # An account that is read back with no word beside it may look like a resident or card number.
    accounts = {each.digits for each in numbers if each.sort is Sort.ACCOUNT}
    numbers = [
        replace(each, sort=Sort.ACCOUNT)
        if each.sort is Sort.SECRET and not each.asked and each.digits in accounts
        else each
        for each in numbers
    ]
    return [*numbers, *stray_secrets(said, runs, numbers)] if secrets else numbers


def _is_asked(said: Squeezed, start: int, end: int, digits: str) -> bool:
    cue = _SECRET_CUE if len(digits) > 3 else _CARD_BACK
    return bool(cue.search(said.text, max(0, start - REACH), end + _NAMED_AFTER))


def _is_loose_secret(
    said: Squeezed, run: list[Figure], digits: str, told: set[str], read: list[Number]
) -> bool:
    """A secret that is said again later, or a long answer that has too many echoes to be read."""
    start, end = run[0].start, run[-1].end
    if any(
        each.sort in (Sort.PHONE, Sort.ACCOUNT) or (each.sort is Sort.OTHER and len(each.digits) > 8)
        for each in read
    ):
        return False
    hidden = sum(len(each.figures) for each in read if each.sort is Sort.SECRET)
    if (
        (hidden and len(run) - hidden < 6)
        or forms.MONEY_AFTER.match(said.text, end)
        or forms.UNIT_AFTER.match(said.text, end)
    ):
        return False
    nearest = next(cues_before(said.text, start), None) if len(digits) > 16 else None
    if nearest and nearest.cue.sort is Sort.SECRET and start - nearest.end < NEAR:
        return True
    return any(secret in digits and (len(secret) > 5 or len(digits) <= len(secret) + 1) for secret in told)


def _read(said: Squeezed, run: list[Figure], numbers: list[Number]) -> None:
    """Adds the run's numbers, each of which bears on what the cues say about the next."""
    costs, first, misses = doubts(said, run), 0, 0
    ahead = [*accumulate(len(figure.digits) for figure in reversed(run))][::-1]  # digits from each figure on
    money = bool(forms.MONEY_AFTER.match(said.text, run[-1].end))
    counted = money or bool(forms.UNIT_AFTER.match(said.text, run[-1].end))
    ends = range(len(run) + 1) if counted else {len(run), *_partings(run)}
    while first < len(run) and ahead[first] >= _FEWEST_SECRET and misses < _MOST_MISSES:
        start = run[first].start
        heard = [
            *cue_after(said.text, start, run[-1].end),
            *_heard(said, start, numbers[-1] if numbers else None),
        ]
        fewest = _FEWEST_SECRET if any(each.cue.sort is Sort.SECRET for each in heard) else _FEWEST
        # The middle of a run that made no sense is not the beginning of a short secret.
        fewest = _FEWEST if misses and run[first].cut < Cut.PAUSE else fewest
        candidates = [
            (after, reading, edges)
            for after, reading in (
                readings(run, costs, first, fewest, ends) if ahead[first] >= fewest else ()
            )
            if (edges := _edge_cost(said, run, first, after, reading, money, counted)) is not None
        ]
        if best := _best(said, candidates, heard):
            first, sort, reading = best
            asked = next((each for each in heard if each.cue.sort is sort), None)
            numbers.append(
                Number(
                    sort,
                    reading.digits,
                    reading.start,
                    reading.whole_at,
                    reading.figures,
                    asked,
                    reading.start,
                )
            )
            misses = 0
        else:
            first = next(
                (index for index in range(first + 1, len(run)) if run[index].cut > Cut.DASH), len(run)
            )
            misses += 1


def _best(
    said: Squeezed, candidates: list[tuple[int, Reading, float]], heard: list[Heard]
) -> tuple[int, Sort, Reading] | None:
    """The first with the highest score. Fitting is slow, so those that cannot win are not tried."""
    best, to_beat = None, (_WORST, 0)
    hopes = [
        (BEST_FIT - reading.cost - edges, -index) for index, (_, reading, edges) in enumerate(candidates)
    ]
    for hope, rank in sorted(hopes, reverse=True):
        if (hope, rank) <= to_beat:
            break
        after, reading, edges = candidates[-rank]
        if (fitted := fit(said, reading, heard)) and (
            score := (fitted[1] - reading.cost - edges, rank)
        ) > to_beat:
            best, to_beat = (after, fitted[0], reading), score
    return best


def _heard(said: Squeezed, place: int, last: Number | None) -> list[Heard]:
    heard = list(cues_before(said.text, place))
    if last is None:
        return heard
    if last.sort is Sort.SECRET and last.asked and place - last.last < REACH // 2:
        # A secret is read back long after it was asked for.
        return [*heard, last.asked._replace(end=last.last)]
    # A label names one number, where a word about banking holds for the next too.
    return [
        each
        for each in heard
        if each.end > last.start or each.cue.sort is not Sort.OTHER or _again(last, place)
    ]


def _again(last: Number, place: int) -> bool:
    return last.sort is Sort.OTHER and len(last.digits) > 8 and place - last.last < 12


def _partings(run: list[Figure]) -> list[int]:
    """The figures before which `_edge_cost` may let a number end, where no unit follows the run."""
    dash = Cut.DASH
    return [index for index, (*_, digits, cut) in enumerate(run) if cut > dash or digits[0] == "0"]


def _edge_cost(
    said: Squeezed, run: list[Figure], first: int, after: int, reading: Reading, money: bool, counted: bool
) -> float | None:
    """None if a number cannot begin and end there: in a run, it must stand apart more than its parts do."""
    digits = reading.digits
    phone = digits[0] == "0" and is_phone(digits)
    if (
        first
        and run[first].cut
        and run[first].cut <= reading.loosest
        and not phone
        and run[first].cut < Cut.PAUSE
    ):
        return None
    if after == len(run):
        unit_is_its_own = counted and reading.end == run[-1].end and (money or len(digits) < 10)
        return None if unit_is_its_own else 3.0 * bool(counted and reading.end == run[-1].end)
    cut, rest = run[after].cut, run[after : after + 14]
    left = "".join([figure.digits for figure in rest])
    if counted and after + len(rest) == len(run) and all(figure.cut <= Cut.DOT for figure in rest[1:]):
        if cut >= Cut.GAP or (len(rest) == 1 and len(left) > 1):
            return 0.0
        if (
            not cut
            and len(left) <= 4
            and left[0] != "0"
            and len(digits) > 9
            and said.text[run[-1].end] != "원"
        ):
            return 2.0
    if cut is Cut.DOT and _MORE_DOTS.match(said.text, run[after].start):
        return None
    if cut > max(Cut.DASH, reading.loosest) or (
        phone and cut >= Cut.GAP and reading.groups[-1] in (4, len(digits))
    ):
        return _LEFT_OVER if cut is not Cut.REDO else None
    if cut is not Cut.DASH and left.startswith("010") and is_phone(left[:11]):
        return _LEFT_OVER - 1
    return _LEFT_OVER + 2 if cut >= Cut.GAP and len(digits) > 9 and left[:4] == digits[:4] else None
