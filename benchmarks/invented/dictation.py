"""The ways in which people dictate, and speech engines write, an invented number or address."""

from random import Random

SINO = "공일이삼사오육칠팔구"
NATIVE = ["공", "하나", "둘", "셋", "넷", "다섯", "여섯", "일곱", "여덟", "아홉"]
LETTERS = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyz",
        "에이 비 씨 디 이 에프 지 에이치 아이 제이 케이 엘 엠 엔 오 피 큐 알 에스 티 유 브이 더블유 엑스 와이 제트".split(),  # noqa: E501, SIM905
        strict=True,
    )
)
TYPED = ("hyphens", "bare", "spaces", "dots", "full-width", "other dashes")
SPOKEN = ("digits", "native", "hundreds", "mixed")
DELIVERIES = ("at once", "split", "echoed", "read back", "corrected")
_NODS = ("네", "예", "네네", "네.", "아 네", "응", "예 예", "네, 그리고요?", "네 적었어요")
_WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def in_words(value: int) -> str:
    """1500 is 천오백."""
    for size, unit in ((10**8, "억"), (10**4, "만"), (1000, "천"), (100, "백"), (10, "십")):
        if value >= size:
            count, rest = divmod(value, size)
            return ("" if count == 1 and unit != "억" else in_words(count)) + unit + in_words(rest)
    return SINO[value] if value else ""


def say_group(random: Random, digits: str, form: str) -> str:
    if form == "mixed":
        form = random.choice(["bare", "digits", "native"])
    if form in TYPED:
        return digits
    if form == "hundreds" and digits[0] != "0" and len(digits) <= 4:
        return in_words(int(digits))
    sino = SINO.replace("공", "영") if random.random() < 0.15 else SINO
    if form == "native":
        return " ".join(random.choice([sino, NATIVE])[int(digit)] for digit in digits)
    return random.choice(["", "", "", " "]).join(sino[int(digit)] for digit in digits)


def say(random: Random, groups: list[str], form: str) -> str:
    if form in TYPED:
        marks = {
            "bare": [""],
            "spaces": [" "],
            "dots": ["."],
            "other dashes": ["–", "‐", " - ", "−", "ㅡ", "—"],
        }
        written = random.choice(marks.get(form, ["-"])).join(groups)
        return written.translate(_WIDE) if form == "full-width" else written
    joints = random.choice([[" "], ["에 "], [" 다시 "], [", "], ["에 ", " "], [" 하이픈 "], [" 에 ", "에, "]])
    said = [say_group(random, group, form) for group in groups]
    return "".join(group + random.choice(joints) for group in said[:-1]) + said[-1]


def deliver(random: Random, groups: list[str], form: str, delivery: str) -> str:
    """`|` stands where the other person begins to speak."""
    if delivery in ("split", "echoed"):
        said = [say_group(random, group, form) for group in groups]
        tails = ["", "", "에", ",", "이고요", " 다시"]
        replies = [group + random.choice(["", "요", ", 네"]) for group in said]
        if delivery == "split":
            replies = random.choices(_NODS, k=len(said))
        parts = [
            f"{group}{random.choice(tails)}|{reply}|" for group, reply in zip(said, replies, strict=True)
        ]
        return "".join(parts[:-1]) + said[-1]
    whole = say(random, groups, form)
    if delivery == "read back":
        between = random.choice(["요.|{}요?|네, ", "|{} 맞나요?|네 ", ". 다시 불러 드릴게요. ", "|"])
        return whole + between.format(say(random, groups, form)) + say(random, groups, form)
    if delivery == "corrected":
        wrong = groups[-1][:-1] + str((int(groups[-1][-1]) + random.randint(1, 9)) % 10)
        slip = say(random, [*groups[:-1], wrong], form)
        old, new = say_group(random, wrong, form), say_group(random, groups[-1], form)
        return random.choice(
            [
                f"{slip} 아니 {whole}",
                f"{slip}, 아 아니다, {new}",
                f"{slip}. 아 죄송합니다, 잘못 불렀네요. {whole}",
                f"{slip}요.|네.|아, 끝자리가 {old} 아니고 {new}",
                f"{slip}가 아니라 {whole}",
                f"{whole}요.|{slip}요?|아니요, {old} 말고 {new}",
            ]
        )
    return whole


def say_amount(random: Random, won: int, spoken: bool) -> str:
    if spoken:
        return in_words(won).replace("억", random.choice(["억", "억 "])).strip() + random.choice(
            ["원", " 원"]
        )
    hundred_millions, rest = divmod(won // 10**4, 10**4)
    short = f"{hundred_millions}억 " * bool(hundred_millions) + random.choice(
        [f"{rest}만", f"{rest:,}만"]
    ) * bool(rest)
    return random.choice([f"{won:,}원", f"{won}원", f"{short.strip()} 원", f"{short.strip()}원"])


def spell(random: Random, name: str) -> str:
    marks = {".": random.choice(["점", "닷", "쩜"]), "-": "하이픈", "_": "언더바"}
    names = LETTERS | marks | dict(zip("0123456789", SINO, strict=True))
    # 이 and 오 are letters and digits at once, so beside letters a speaker's 2 and 5 are written as figures.
    return " ".join(names[character] if character not in "25" else character for character in name)


def say_host(random: Random, name: str, ending: str) -> str:
    dot = random.choice(["점", "닷", "쩜"])
    words = {"com": "컴", "net": "넷", "co": "씨오", "kr": "케이알", "top": "탑", "info": "인포"}
    start = random.choice(["", f"더블유 더블유 더블유 {dot} "])
    tail = "".join(
        f" {dot}{random.choice(['', ' '])}{words.get(part) or spell(random, part)}"
        for part in ending.split(".")
    )
    return start + random.choice([spell(random, name), spell(random, name), name]) + tail
