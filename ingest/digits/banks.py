"""The bank that is named beside an account, and how well the digits suit it."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

from ingest.squeezed import Squeezed
from records.account import bank_code

_LISTED = tomllib.loads(files("records").joinpath("banks.toml").read_text("utf-8"))
_NAMES = {re.sub("은행$| ", "", name) for names in _LISTED.values() for name in names if not name.isdigit()}
_NAMES |= {"저축", "에스씨제일"}
_NAME = "|".join(sorted(_NAMES, key=len, reverse=True))
_INITIAL = "".join(sorted({name[0] for name in _NAMES}))  # which spares trying every name at every place
_BANK = re.compile(rf"(?=[{_INITIAL}])(?<![A-Za-z])({_NAME})(?![A-Za-z])(은행|뱅크|(?=계좌|통장))?")
_ONLY_A_BANK = re.compile("[협크국고권합뱅]$")  # unlike 국민, 우리 or 하나
_BESIDE = re.compile(r"[^가-힣]*(?:이?(?:[고구]요?|에?요|야)|예요|입니다|[은는에의네로이]|으로|번)*[^가-힣]*")
_ELSEWHERE = re.compile("지점|직원|창구|에?가[서셔]|에서(?!개설|발급|만든)|[가-힣]{0,6}(?:대리|과장|팀장)")
_SHAPES = [
    (code, shape.partition("#")[0].rstrip("-"), [len(group) for group in shape.split("-")])
    for code, shapes in tomllib.loads(
        files(__package__).joinpath("account_shapes.toml").read_text("utf-8")
    ).items()
    for shape in shapes
]
_SHAPES_OF_LENGTH = {
    sum(lengths): [shape for shape in _SHAPES if sum(shape[2]) == sum(lengths)] for _, _, lengths in _SHAPES
}
_BEFORE, _AFTER = 60, 35


def bank_near(
    said: Squeezed, start: int, end: int, low: int = 0, high: int | None = None
) -> tuple[str | None, bool]:
    """The nearest bank's code between `low` and `high`, and whether it stands right beside the number."""
    high = min(end + _AFTER, len(said.text) if high is None else high)
    before = said.text[max(low, start - _BEFORE) : start]
    named = [*_named(before, after=False), *_named(said.text[end:high], after=True)]
    _, code, beside = min(named, default=(0, None, False))
    return code, beside


@lru_cache(maxsize=8)
def _named(words: str, after: bool) -> list[tuple[int, str, bool]]:
    named = []
    for found in _BANK.finditer(words):
        between = words[: found.start()] if after else words[found.end() :]
        beside = bool(_BESIDE.fullmatch(between))
        is_bank = found[2] is not None or _ONLY_A_BANK.search(found[1])
        bare = (
            beside
            and len(between) < 5
            and (not after or _BESIDE.fullmatch(words, found.end(), found.end() + 1))
        )
        if (is_bank or bare) and not _ELSEWHERE.match(words, found.end()):
            code = bank_code(found[1].removeprefix("에스씨"))
            distance = (2 * (not after and "." in between) if beside else len(between)) * (1 + after) + after
            named += [(distance, code, beside)] if code else []
    return named


def likeness(digits: str, groups: list[int], bank: str | None) -> float:
    """From 0 to 5: how like an account of a known shape this is."""
    return max(
        (
            (3.0 if prefix else 1.5 * (code == bank)) + 2.0 * (groups == lengths)
            for code, prefix, lengths in _SHAPES_OF_LENGTH.get(len(digits), ())
            if digits.startswith(prefix)
        ),
        default=0.0,
    )
