"""Invented calls that name identifiers among decoys, each with the truth about it."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from string import ascii_lowercase

from benchmarks.invented.dictation import (
    DELIVERIES,
    SPOKEN,
    TYPED,
    deliver,
    in_words,
    say,
    say_amount,
    say_group,
    say_host,
    spell,
)
from benchmarks.invented.engines import STYLES, Style

SCENES = {
    name: scenes
    for file in ("identifier_scenes.toml", "later_scenes.toml")
    for name, scenes in tomllib.loads(Path(__file__).with_name(file).read_text("utf-8")).items()
}
_BANKS = [
    ("국민은행", "004", "######-##-######"), ("신한은행", "088", "110-###-######"),
    ("우리은행", "020", "1002-###-######"), ("농협", "011", "352-####-####-##"),
    ("하나은행", "081", "###-######-#####"), ("카카오뱅크", "090", "3333-##-#######"),
    ("기업은행", "003", "###-######-##-###"), ("기업은행", "003", "010-####-####"),
    ("새마을금고", "045", "9002-####-####-#"), ("토스뱅크", "092", "1000-####-####"),
    ("우체국", "071", "######-##-######"), ("SC제일은행", "023", "4##-##-######"),
]  # fmt: skip
_PHONES = [*["010-N###-####"] * 4, "02-N##-####", "02-N###-####", "070-N###-####", "031-N##-####"]
_HOLDERS = ["김도윤", "이서진", "박하늘", "오정민", "최은", "정다운", "구본일", "한지우", "남궁민수"]
_APPS = ["팀뷰어", "애니데스크", "퀵서포트", "세이프가드", "안심지킴이", "SecureKeep", "모바일보안센터"]
_SMALL_TALK = [
    "여보세요?|네 말씀하세요.",
    "잠시만 기다려 주세요.|네.",
    "지금 통화 괜찮으세요?",
    "알겠습니다.",
]
_LAYOUTS = ("lines", "labels", "one line", "no spaces")


@dataclass
class Truth:
    kind: str
    value: str
    form: str
    delivery: str = "at once"
    role: str | None = None
    bank: str | None = None
    holder: str | None = None


@dataclass
class InventedCall:
    text: str = ""
    truths: list[Truth] = field(default_factory=list)


def invent_calls(seed: int, count: int, scenes: str) -> list[InventedCall]:
    random = Random(seed)
    pool = [(role, scene) for role, some in SCENES[scenes].items() for scene in some]
    styles = STYLES.get(scenes, {})
    calls = [InventedCall() for _ in range(count)]
    for call in calls:
        parts = [_filled(random, call, *scene, styles) for scene in random.sample(pool, random.randint(1, 4))]
        parts += random.sample(_SMALL_TALK, 2)
        random.shuffle(parts)
        call.text = _laid_out("|".join(parts).split("|"), random.choice(_LAYOUTS))
    return calls


def _laid_out(turns: list[str], layout: str) -> str:
    if layout == "labels":
        return "\n".join(f"화자 {1 + index % 2}: {turn}" for index, turn in enumerate(turns))
    if layout == "no spaces":
        return re.sub(r"(?<=[가-힣]) (?=[가-힣])", "", " ".join(turns))
    return ("\n" if layout == "lines" else " ").join(turns)


def _groups(random: Random, shape: str) -> list[str]:
    return re.sub("[#N]", lambda mark: str(random.randint(2 * (mark[0] == "N"), 9)), shape).split("-")


def _filled(random: Random, call: InventedCall, role: str, scene: str, styles: dict[str, Style]) -> str:
    bank, code, shape = random.choice(_BANKS)
    holder = random.choice(_HOLDERS)

    def fill(slot: re.Match[str]) -> str:
        kind, spoken = slot[1], random.random() < 0.5
        form, plain = random.choice(SPOKEN if spoken else TYPED), "spoken" if spoken else "typed"
        name = "".join(random.choices(ascii_lowercase, k=random.randint(4, 7))) + random.choice(
            ["", "24", "77"]
        )
        if kind in ("account", "phone"):
            groups = _groups(random, shape if kind == "account" else random.choice(_PHONES))
            delivery = random.choices(DELIVERIES, [4, 2, 1, 1, 1])[0]
            said = [code if "{bank}" in scene else None, holder if "{holder}" in scene else None]
            about = said if kind == "account" else []
            if styles and random.random() < 0.5:
                style = random.choice(list(styles))
                call.truths.append(Truth(kind, "".join(groups), style, "at once", role, *about))
                return styles[style](random, groups)
            call.truths.append(Truth(kind, "".join(groups), f"{plain}: {form}", delivery, role, *about))
            if kind == "phone" and not spoken and random.random() < 0.15:
                groups = ["+82", groups[0][1:], *groups[1:]]
            return deliver(random, groups, form, delivery)
        if kind == "amount":
            won = random.choice([random.randint(1, 999), random.randint(1, 300) * 100]) * 10**4
            call.truths.append(Truth(kind, str(won), plain))
            return say_amount(random, won, spoken)
        if kind == "website":
            ending = random.choice(["com", "net", "co.kr", "kr", "top", "xyz", "info"])
            parts = [random.randint(11, 223), *random.choices(range(1, 255), k=3)]
            if random.random() < 0.25:
                call.truths.append(Truth(kind, ".".join(map(str, parts)), plain))
                said = [say_group(random, str(part), form) for part in parts]
                return (" 점 " if spoken else ".").join(said)
            name = random.choice(["", "", "kb-", "spo-"]) + name
            call.truths.append(Truth(kind, f"{name}.{ending}", plain))
            start = random.choice(["", "www.", "http://", "https://www."])
            return say_host(random, name, ending) if spoken else f"{start}{name}.{ending}"
        if kind == "messenger":
            call.truths.append(Truth(kind, name, plain))
            return spell(random, name) if spoken else name
        if kind == "app":
            call.truths.append(Truth(kind, random.choice(_APPS), "typed"))
            return call.truths[-1].value
        return {"bank": bank, "holder": holder}.get(kind) or _decoy(random, kind, form)

    return re.sub(r"{(\w+)}", fill, scene)


def _decoy(random: Random, kind: str, form: str) -> str:
    month, day, hour = random.randint(1, 12), random.randint(1, 28), random.randint(1, 12)
    figure = str if form in TYPED else in_words
    if kind == "date":
        spelled = f"{figure(2026)}년 {figure(month)}월 {figure(day)}일"
        return random.choice(
            [spelled, f"2026-{month:02}-{day:02}", f"2026.{month}.{day}", f"2026{month:02}{day:02}"]
        )
    if kind == "time":
        return random.choice([f"{hour}시 {figure(day)}분", f"{hour:02}:{day:02}", f"{hour:02}:{day:02}:30"])
    if kind == "case":
        year, serial = (say_group(random, group, form) for group in _groups(random, "202#-N####"))
        return year + random.choice([" 형제 ", "고합", "-", " 조사 "]) + serial + random.choice(["", "호"])
    shapes = {
        "order": random.choice([f"2026{month:02}{day:02}-######", "N###-####-####", "N#########"]),
        "tracking": "N###-####-####", "business": "N##-##-#####", "card": "N###-####-####-####",
        "resident": f"N#{month:02}{day:02}-{random.randint(1, 2)}######", "pin": "####", "code": "###-###",
    }  # fmt: skip
    groups = _groups(random, shapes[kind])
    if kind not in ("card", "resident", "pin", "code"):
        return say(random, groups, form)
    return f"⟦{deliver(random, groups, form, random.choices(DELIVERIES, [4, 2, 1, 1, 1])[0])}⟧"
