"""More ways in which people dictate digits, and speech engines write them down."""

from collections.abc import Callable
from random import Random
from textwrap import wrap

from benchmarks.invented.dictation import SINO

Style = Callable[[Random, list[str]], str]


def _words(digits: str, zero: str = "공") -> str:
    return "".join(SINO[int(digit)] for digit in digits).replace("공", zero)


def _pairs(group: str) -> list[str]:
    return [group[at : at + 2] for at in range(0, len(group), 2)]


def _hesitant(random: Random, groups: list[str]) -> str:
    fillers = [" 어 ", " 음 ", "... ", " 그다음에 ", " 그리고 ", "에 ", " 하고 "]
    return "".join(group + random.choice(fillers) for group in groups[:-1]) + groups[-1]


STYLES: dict[str, dict[str, Style]] = {
    "third": {
        "typed: commas": lambda random, groups: ", ".join(groups),
        "typed: full stops": lambda random, groups: ". ".join(groups),
        "typed: digit by digit": lambda random, groups: random.choice([" ", "-", ", "]).join("".join(groups)),
        "typed: dash as a word": lambda random, groups: random.choice([" 다시 ", " 대시 ", " 하이픈 "]).join(
            groups
        ),
        "typed: hesitant": _hesitant,
        "typed: spaced hyphens": lambda random, groups: " - ".join(groups),
        "spoken: hesitant": lambda random, groups: _hesitant(random, [_words(group) for group in groups]),
        "spoken: syllable by syllable": lambda random, groups: " ".join(_words("".join(groups))),
        "spoken: pairs": lambda random, groups: " ".join(
            _words(pair) for one in groups for pair in _pairs(one)
        ),
        "spoken: other zeros": lambda random, groups: " ".join(
            _words(group, random.choice("영빵")) for group in groups
        ),
        "spoken: half in figures": lambda random, groups: " ".join(
            _words(group) if place % 2 else group for place, group in enumerate(groups)
        ),
    },
    "fourth": {
        "typed: slashes": lambda random, groups: random.choice(["/", " / ", "_"]).join(groups),
        "typed: regrouped in fours": lambda random, groups: " ".join(wrap("".join(groups), 4)),
        "typed: pairs": lambda random, groups: " ".join(pair for one in groups for pair in _pairs(one)),
        "typed: one hyphen lost": lambda random, groups: "-".join(groups).replace("-", "", 1),
        "typed: drawn out": lambda random, groups: random.choice(["~ ", "에요, ", "이구요 ", " 그 "]).join(
            groups
        ),
        "spoken: commas": lambda random, groups: ", ".join(_words("".join(groups))),
        "spoken: one breath": lambda random, groups: _words("".join(groups)),
        "spoken: hyphens": lambda random, groups: "-".join(map(_words, groups)),
        "spoken: thinking": lambda random, groups: random.choice(
            [" 뭐냐 ", " 저기 ", " 이제 ", " 잠깐만요 "]
        ).join(map(_words, groups)),
    },
}
