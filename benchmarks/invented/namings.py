"""Invented sentences that name a persona or a suspect, and others that only seem to."""

import random
from collections.abc import Iterator
from typing import NamedTuple

SURNAMES = [
    *"김이박최정강조윤장임한오서신권황안송전홍유고문양손배백허남심노하곽성차주우구민류나진지엄채원천방공현함",
    *"변염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예경봉사부가복태목형피두감음빈동온호범좌팽승간",
    *["남궁", "황보", "제갈", "선우", "독고", "사공", "서문"],
]
FIRSTS = (
    "민서지현준도하재성영정상동승태진수경종기병창광용학은"
    "혜미유선소희명대우윤호철석형원규세찬인주연남덕만봉순옥춘"
)
SECONDS = (
    "준우호훈수석철환식민진현영희숙자아연은경원빈찬웅묵윤규태근길배범섭열욱일택표혁화미정주성재국권남곤한율"
)
OFFICIALS = {
    "offices": ["대전지방검찰청", "부산지검 형사2부", "인천경찰청 지능범죄수사대", "금융감독원", ""],
    "ranks": ["검사", "수사관", "사무관", "경위", "경감", "조사관", "형사"],
}
EMPLOYEES = {
    "offices": ["한결저축은행", "새빛캐피탈 심사부", "국민은행 여신관리팀", ""],
    "ranks": ["대리", "과장", "팀장", "주임", "상담사", "차장"],
}
PERSONAS = [
    "{office} {name} {rank}입니다.",
    "여보세요, {office} {name} {rank}입니다. 통화 괜찮으세요?",
    "저는 {office} {name} {rank}{irago} 합니다.",
    "{office} {rank} {name}입니다.",
    "네, {name} {rank}{iyeyo}. 아까 연락드렸죠.",
    "이 건을 맡은 {office} {name} {rank}인데요.",
    "담당이신 {name} {rank}님께 연결해 드리겠습니다.",
    "잠시 뒤에 {office} {name} {rank}{iga} 전화드릴 겁니다.",
    "제 이름은 {name}이고 {office} {rank}입니다.",
]
SUSPECTS = [
    "저희가 {name} 일당을 검거했습니다.",
    "지난달에 {name} 일당이 붙잡혔는데요.",
    "주범 {name}, {age}세 남성 아십니까?",
    "주범인 {name}{eul} 구속했습니다.",
    "혹시 {name} 씨 아세요? 이 사건 주범인데 본인 통장을 갖고 있었어요.",
    "{name}{irago}, {age}세 남성인데 아시는 분입니까?",
    "{name}{irago} 들어 보셨어요?",
    "혹시 {name}{iraneun} 사람을 아십니까?",
    "{age}세 여성 {name}{eul} 아십니까?",
    "피의자 {name}{iga} 본인한테 통장을 샀다고 진술했습니다.",
    "{name} 외 {few}명을 검거했습니다.",
    "{name}{eul} 중심으로 한 사기단을 수사 중입니다.",
]
CRIME = "본인 명의 대포통장이 사기 사건에 쓰여서 수사 중입니다."
# Ordinary words, most of which begin as a surname does, where a name could stand.
DECOYS = [
    *(
        f"{word} 검사입니다."
        for word in ["정기적", "국가의", "간단한", "인지력", "유전자", "초음파", "기본적"]
    ),
    *(
        f"{word} 팀장입니다."
        for word in ["인사부", "기획실", "경영팀", "고객부", "마케팅", "방문한", "진행할"]
    ),
    *(f"{word} 수사관입니다." for word in ["사이버", "경제팀", "지능팀", "배정된", "연락한", "강력계"]),
    *(
        f"{word} 일당을 검거했습니다."
        for word in ["사기단", "도박단", "위조범", "도주한", "국제적", "인출책", "공모한"]
    ),
    *(
        f"혹시 {word} 아십니까?"
        for word in ["사건을", "연락처", "소재지", "주소를", "이유를", "어딘지", "명의자"]
    ),
    *(
        f"{word}라고 들어 보셨어요?"
        for word in ["안전계좌", "명의도용이", "전자금융이", "공문서", "지급정지", "고소장이"]
    ),
    *(f"주범 {word} 확인 중입니다." for word in ["신원을", "소재를", "인적을", "여부를", "진술을", "명의로"]),
]


class Naming(NamedTuple):
    kind: str
    name: str
    template: str
    text: str


def invented_namings(size: int, seed: int = 0) -> Iterator[Naming]:
    """Surnames are drawn evenly, so most are rare ones."""
    rng = random.Random(seed)
    for _ in range(size):
        first = rng.choice(FIRSTS)
        name = rng.choice(SURNAMES) + first + rng.choice(SECONDS.replace(first, ""))
        kind, templates = rng.choice([("persona", PERSONAS), ("suspect", SUSPECTS)])
        post, template = rng.choice([OFFICIALS, EMPLOYEES]), rng.choice(templates)
        rank = rng.choice(post["ranks"])
        closed = (ord((rank if kind == "persona" else name)[-1]) - ord("가")) % 28 > 0
        sentence = template.format(
            name=name,
            rank=rank,
            office=rng.choice(post["offices"]),
            age=rng.randint(28, 59),
            few=rng.randint(2, 9),
            irago="이" * closed + "라고",
            iraneun="이" * closed + "라는",
            iyeyo="이에요" if closed else "예요",
            iga="이" if closed else "가",
            eul="을" if closed else "를",
        )
        lines = rng.sample([" ".join(sentence.split()), CRIME], 2)
        yield Naming(kind, name, template, rng.choice(" \n").join(lines))
