"""Any number of varied invented calls, from a seed. No person or number in them is real.

    python -m benchmarks.invented.calls COUNT FILE.csv

Each is put together from turns of the invented calls that the model trains on, with its own names and
numbers, and some syllables misheard. So they serve for load and for linking, and say nothing of a
classifier's accuracy. A fifth are scams, by crews that keep a script, a persona, phones and accounts.
"""

import random
import sys
import tomllib
from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib.resources import files

import numpy as np
import polars as pl

from models.calls.noise import mishear

CHARACTERS = 600
SCAMS = 0.2
CALLS_A_CREW = 25
MISHEARD = 0.03
FIRST_DAY = datetime(2026, 1, 5, 9)
SURNAMES = "김이박최정강조윤장임한오서신권황안송류홍"
GIVEN = "민서지현준우영수진호성은재윤하도경태혜상연주승희동규미석나철"
BANKS = ("국민은행", "신한은행", "우리은행", "하나은행", "농협", "기업은행")
RANKS = ("대리", "과장", "팀장", "수사관", "주임")
COLUMNS = pl.Schema(
    {
        "id": pl.String(),
        "text": pl.String(),
        "start_time": pl.Datetime("us"),
        "caller": pl.String(),
        "callee": pl.String(),
        "crew": pl.Int64(),
    }
)


@dataclass(frozen=True)
class Crew:
    script: list[str]
    persona: str
    phones: list[str]
    accounts: list[str]


def invented_calls(count: int, seed: int = 0, truth: bool = False) -> pl.DataFrame:
    """id, text, start_time, caller, callee. With `truth`, also `crew`, which is null for an honest call.

    Calls of different seeds have different ids and crews.
    """
    rng, noise = random.Random(seed), np.random.default_rng(seed)
    honest, scams = _sources()
    crews = [_crew(rng, scams) for _ in range(max(1, round(count * SCAMS / CALLS_A_CREW)))]
    rows = []
    for number in range(count):
        which = rng.randrange(len(crews)) if rng.random() < SCAMS else None
        if which is None:
            opening, caller = f"여보세요 {_name(rng)} 님 맞으세요 저는 {_name(rng)}입니다", _phone(rng)
            turns = []
            closing = f"제 번호는 {_phone(rng)}입니다" if rng.random() < 0.1 else "네 들어가세요"
        else:
            crew = crews[which]
            opening, caller = f"{_name(rng)} 씨 되시죠 저는 {crew.persona}입니다", rng.choice(crew.phones)
            turns = [turn for turn in crew.script if rng.random() < 0.85]
            closing = f"문의는 {rng.choice(crew.phones)} 번으로 전화 주세요"
            if rng.random() < 0.6:
                closing = f"{rng.choice(crew.accounts)} 계좌로 {rng.randrange(10, 300) * 10}만 원 입금하세요"
        size = rng.uniform(0.6, 1.2) * CHARACTERS - len(opening) - len(closing)
        while sum(map(len, turns)) < size:
            turns += _stretch(rng, honest if which is None else scams)
        text = "\n".join([opening, mishear("\n".join(turns), MISHEARD, noise), closing])
        at = FIRST_DAY + timedelta(days=rng.randrange(180), seconds=rng.randrange(9 * 3600))
        rows.append((f"call-{seed}-{number:06}", text, at, caller, _phone(rng), which))
    calls = pl.DataFrame(rows, COLUMNS, orient="row")
    return calls if truth else calls.drop("crew")


def _sources() -> tuple[list[list[str]], list[list[str]]]:
    """The turns of each honest call, and of each scam."""
    by_label: tuple[list[list[str]], list[list[str]]] = ([], [])
    for path in sorted(files("models.calls").joinpath("invented").iterdir(), key=lambda path: path.name):
        if path.name.endswith(".toml"):
            for call in tomllib.loads(path.read_text(encoding="utf-8"))["call"]:
                by_label[call["label"]].append(call["text"].strip().splitlines())
    return by_label


def _crew(rng: random.Random, scams: list[list[str]]) -> Crew:
    return Crew(
        script=rng.choice(scams) + _stretch(rng, scams),
        persona=f"{_name(rng)} {rng.choice(RANKS)}",
        phones=[_phone(rng) for _ in range(3)],
        accounts=[f"{rng.choice(BANKS)} {_account(rng)}" for _ in range(4)],
    )


def _stretch(rng: random.Random, calls: list[list[str]]) -> list[str]:
    turns = rng.choice(calls)
    first = rng.randrange(len(turns))
    return turns[first : first + rng.randint(1, 3)]


def _name(rng: random.Random) -> str:
    return rng.choice(SURNAMES) + "".join(rng.sample(GIVEN, 2))


def _account(rng: random.Random) -> str:
    return f"{rng.randrange(100, 1000)}-{rng.randrange(1000):03}-{rng.randrange(10**6):06}"


def _phone(rng: random.Random) -> str:
    return f"010-{rng.randrange(2000, 10000)}-{rng.randrange(10000):04}"


if __name__ == "__main__":
    invented_calls(int(sys.argv[1])).write_csv(sys.argv[2], datetime_format="%Y-%m-%d %H:%M:%S")
