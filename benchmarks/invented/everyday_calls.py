"""Invented calls in everyday wording, with ways of dictating of their own."""

import re
import tomllib
from pathlib import Path
from random import Random

from benchmarks.invented.identifier_calls import InventedCall, Truth

_SCENES = tomllib.loads(Path(__file__).with_name("everyday_scenes.toml").read_text("utf-8"))
_BANKS = [
    ("국민은행", "004", (6, 2, 6)),
    ("신한은행", "088", (3, 3, 6)),
    ("우리은행", "020", (4, 3, 6)),
    ("하나은행", "081", (3, 6, 5)),
    ("농협", "011", (3, 4, 4, 2)),
    ("기업은행", "003", (3, 6, 2, 3)),
    ("카카오뱅크", "090", (4, 2, 7)),
]
_NAMES = ["문서진", "오태경", "배윤호", "한도윤", "신채원", "류정민"]
_LETTER_NAMES = (
    "에이 비 씨 디 에프 지 에이치 제이 케이 엘 엠 엔 피 큐 알 에스 티 유 브이 더블유 엑스 와이 제트"
)
_LETTERS = dict(zip("abcdfghjklmnpqrstuvwxyz", _LETTER_NAMES.split(), strict=True))
_ENDINGS = {".com": "닷컴", ".net": "점 넷", ".kr": "점 케이알", ".co.kr": "점 씨오 점 케이알"}
_WIDE = str.maketrans("0123456789-", "０１２３４５６７８９－")
_SAID = str.maketrans("0123456789", "공일이삼사오육칠팔구")
_SMALL_TALK = [
    "여보세요?|네 안녕하세요.",
    "잠시만 기다려 주세요.|네.",
    "네 알겠습니다.",
    "지금 통화 괜찮으세요?|네 괜찮아요.",
]


def everyday_calls(seed: int, count: int) -> list[InventedCall]:
    random = Random(seed)
    pool = [(role, scene) for role, scenes in _SCENES.items() for scene in scenes]
    calls = []
    for _ in range(count):
        speaker = _Speaker(random)
        parts = []
        for role, scene in random.sample(pool, random.randint(1, 3)):
            parts += [random.choice(_SMALL_TALK), speaker.say(role, scene)]
        calls.append(InventedCall("\n".join(parts).replace("|", "\n"), speaker.truths))
    return calls


class _Speaker:
    def __init__(self, random: Random) -> None:
        self.random, self.spoken = random, random.random() < 0.5
        self.form = "spoken" if self.spoken else "typed"
        self.truths: list[Truth] = []

    def say(self, role: str, scene: str) -> str:
        self.role, self.scene, self.pin = role, scene, self._digits(4)
        self.bank, self.holder = self.random.choice(_BANKS), self.random.choice(_NAMES)
        return re.sub(r"\{(\w+)\}", lambda slot: self._slot(slot[1]), scene)

    def _slot(self, slot: str) -> str:
        pick, between = self.random.choice, self.random.randint
        match slot:
            case "account":
                groups = [self._digits(length) for length in self.bank[2]]
                holder = self.holder if "{holder}" in self.scene else None
                return self._dictated("account", groups, self.bank[1], holder)
            case "phone" | "mobile" | "landline":
                mobile = slot == "mobile" or (slot == "phone" and pick([True, False]))
                first = "010" if mobile else pick(["02", "031", "051", "070"])
                return self._dictated("phone", [first, str(between(2000, 9899)), self._digits(4)])
            case "public":
                groups = pick([["1301"], ["1332"], ["112"], ["1588", "9999"], ["1599", "8000"]])
                self.truths.append(Truth("phone", "".join(groups), self.form))
                return self._written(groups)
            case "amount":
                return self._amount()
            case "website" | "messenger":
                return self._address(slot)
            case "app":
                name = pick(["팀뷰어", "애니데스크"])
                self.truths.append(Truth("app", name, "typed"))
                return name
            case "resident":
                born = f"{between(50, 99)}{between(1, 12):02}{between(1, 28):02}"
                return f"⟦{self._written([born, pick('12') + self._digits(6)])}⟧"
            case "card":
                groups = [pick("459") + self._digits(3), *(self._digits(4) for _ in range(3))]
                return f"⟦{self._written(groups)}⟧"
            case "pin" | "pin_again":
                return f"⟦{self._written([self.pin])}⟧"
            case "code" | "cvc":
                return f"⟦{self._written([self._digits(6 if slot == 'code' else 3)])}⟧"
            case "password":
                return f"⟦{pick(['sky', 'moon', 'happy'])}{self.pin}⟧"
            case "long":
                return self._written([self._digits(4) for _ in range(3)])
            case "business":
                return self._written([self._digits(3), self._digits(2), self._digits(5)])
        month, day = between(1, 12), between(1, 28)
        return pick({
            "bank": [self.bank[0]],
            "holder": [self.holder],
            "holder_": [self.holder],
            "case": [f"2026{kind}{self._digits(5)}" for kind in ("형제", " 고단 ", "-")],
            "date": [f"{month}월 {day}일", f"2026년 {month}월 {day}일", f"2026-{month:02}-{day:02}"],
            "hour": [str(between(1, 11))],
            "rate": [f"{between(3, 14)}.{between(1, 9)}"],
            "flat": [f"{between(101, 120)}동 {between(2, 20)}0{between(1, 4)}호"],
        }[slot])  # fmt: skip

    def _digits(self, length: int) -> str:
        return str(self.random.randrange(10 ** (length - 1), 10**length))

    def _written(self, groups: list[str]) -> str:
        if self.spoken:
            return self.random.choice([" ", " ", "에 ", " 다시 ", ", "]).join(groups).translate(_SAID)
        typed = self.random.choice(["-", "-", "-", " ", "", "–"]).join(groups)
        return typed.translate(_WIDE) if self.random.random() < 0.1 else typed

    def _dictated(
        self, kind: str, groups: list[str], bank: str | None = None, holder: str | None = None
    ) -> str:
        how = self.random.choice([*["at once"] * 6, "split", "read back", "corrected"])
        self.truths.append(Truth(kind, "".join(groups), self.form, how, self.role, bank, holder))
        if how == "split":
            return "|네.|".join(self._written([group]) for group in groups)
        if how == "read back":
            return f"{self._written(groups)}|{self._written(groups)}요?|네, {self._written(groups)}"
        if how == "corrected":
            wrong = groups[-1][:-1] + str((int(groups[-1][-1]) + 3) % 10)
            return f"{self._written([*groups[:-1], wrong])} 아 아니다, {self._written(groups)}"
        if kind == "phone" and not self.spoken and self.random.random() < 0.15:
            return "+82 " + self._written([groups[0][1:], *groups[1:]])
        return self._written(groups)

    def _amount(self) -> str:
        myriads = self.random.choice([30, 85, 120, 300, 480, 950, 1500, 2700, 5000])
        self.truths.append(Truth("amount", str(myriads * 10_000), self.form))
        if not self.spoken:
            return self.random.choice([f"{myriads}만 원", f"{myriads:,}만원", f"{myriads * 10_000:,}원"])
        places = zip(f"{myriads:04}", ["천", "백", "십", ""], strict=True)
        said = (("" if digit == "1" and unit else digit) + unit for digit, unit in places if digit != "0")
        return "".join(said).translate(_SAID) + "만 원"

    def _address(self, kind: str) -> str:
        name = "".join(self.random.choices(list(_LETTERS), k=self.random.randint(4, 6)))
        number = self._digits(2) if kind == "messenger" or self.random.random() < 0.3 else ""
        ending = self.random.choice(list(_ENDINGS)) if kind == "website" else ""
        self.truths.append(Truth(kind, name + number + ending, self.form))
        if self.spoken:
            words = [*map(_LETTERS.get, name), number.translate(_SAID), _ENDINGS.get(ending)]
            return " ".join(filter(None, words))
        return (self.random.choice(["", "www.", "https://"]) if ending else "") + name + number + ending
