"""Phones that are named in a row: `1332, 1588-9999로 전화`."""

import re
from itertools import accumulate, pairwise

from ingest.digits.readings import Reading
from ingest.digits.runs import DASHES, FIGURE, Cut, Figure
from records.phone import is_phone

_SHORT_CODE = re.compile(r"1[1238]\d|13\d\d")
_UNMISTAKABLE = ("010", "1")  # an account such as 110-022-389736 ends in the digits of a landline
OR = "번?(?:,|이?나|또는|혹은|아니면|하고|이?랑|[와과]),?"
_MORE = f"(?:[{DASHES}]?{FIGURE})"
_MEMBER = f"(?:[0공]{_MORE}{{8,10}}|[1일][568오육팔]{_MORE}{{6}}|[1일][1238일이삼팔]{FIGURE}{{1,2}})"
DIALLED = (
    "번?(?:(?:으로|로|에다?|이나)?(?:바로|직접|다시)?(?:전화|신고|문의|연락)"
    "|(?:으로|로|에다?)(?:바로|직접|다시|한번)?(?:확인해|물어|알아보|걸어|거[세시]|상담|통화))"
)
_DIALLED_AFTER = re.compile(f"(?:{OR}[가-힣]{{0,7}}?{_MEMBER}){{0,6}}{DIALLED}")


def is_dialled(text: str, digits: str, end: int) -> bool:
    """Whether a short code that ends here is one to ring, alone or among others."""
    return bool(_SHORT_CODE.fullmatch(digits) and _DIALLED_AFTER.match(text, end))


def apart(run: list[Figure]) -> list[list[Figure]]:
    """The run, cut at each comma that has a short code before it and a mobile or call centre after it."""
    comma = Cut.COMMA
    edges = [0, *(index for index, figure in enumerate(run) if figure.cut is comma), len(run)]
    if len(edges) == 2:
        return [run]
    parts = ["".join(figure.digits for figure in run[low:high]) for low, high in pairwise(edges)]
    cuts = [
        edge
        for edge, (before, after) in zip(edges[1:], pairwise(parts), strict=False)
        if _SHORT_CODE.fullmatch(before) and is_phone(after) and after.startswith(_UNMISTAKABLE)
    ]
    return [run[low:high] for low, high in pairwise([0, *cuts, len(run)])]


def is_list(reading: Reading) -> bool:
    """Whether it falls apart into phones, or holds one in groups of its own, set off by a comma."""
    if len(reading.digits) < 9 or reading.loosest < Cut.GAP or is_phone(reading.digits):
        return False
    # As it was said, since the reading may take the last `99` of `9999` for an echo.
    digits = "".join(figure.digits for figure in reading.figures)
    places = accumulate(len(figure.digits) for figure in reading.figures)
    cuts = [(place, figure.cut) for place, figure in zip(places, reading.figures[1:], strict=False)]
    spelled_out = sum(high - low == 1 for low, high in pairwise(place for place, cut in cuts if cut)) > 1
    parted = {place: cut for place, cut in cuts if cut and not (spelled_out and cut is Cut.GAP)}

    def is_whole_phone(low: int, high: int) -> bool:
        grouped = high - 4 in parted or digits.startswith(_UNMISTAKABLE, low)
        return grouped and is_phone(digits[low:high])

    commas = [place for place, cut in parted.items() if cut is Cut.COMMA]
    if any(
        high - 4 in parted and is_whole_phone(low, high) for low, high in pairwise([0, *commas, len(digits)])
    ):
        return True
    reached = [0]
    for high in [*(place for place, cut in parted.items() if cut >= Cut.GAP), len(digits)]:
        if any(is_whole_phone(low, high) or _SHORT_CODE.fullmatch(digits, low, high) for low in reached):
            reached.append(high)
    return len(reached) > 2 and reached[-1] == len(digits)
