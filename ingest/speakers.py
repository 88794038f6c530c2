"""The words that people use for a speaker, and the role that each implies."""

# ruff: noqa: SIM905
import re
from collections.abc import Iterable

_PERPETRATORS = "사기범 사기꾼 피싱범 사칭범 범인 가해자 피의자 용의자 조직원".split()
_VICTIMS = "피해자 고객 고객님 손님".split()
# Transcribers number these, and often write no colon after them.
NUMBERED = "화자 발화자 통화자 대화자 참석자 참여자 참가자".split()
TITLES = """
    상담사 상담원 안내원 직원 은행원 담당자 수사관 조사관 사무관 검사 형사 경찰 경찰관 경위 경사 경감
    주임 대리 계장 과장 차장 팀장 부장 실장 기사
""".split()
_OTHERS = """
    발신자 수신자 신고자 제보자 민원인 상대방 상대 본인 남자 여자 남성 여성 엄마 아빠 아들 원고 피고
""".split()
KNOWN = _PERPETRATORS + _VICTIMS + NUMBERED + TITLES + _OTHERS
# What one calls the listener, as a call's first word.
ADDRESSES = "고객님 손님 엄마 아빠 아들".split()

# What may stand before a title: `은행 직원`, `담당 검사`.
AFFILIATIONS = """
    은행 저축은행 카드사 캐피탈 검찰 검찰청 지검 중앙지검 서울중앙지검 경찰 경찰청 금감원 금융감독원
    콜센터 택배 담당 가짜 사칭 자칭
""".split()

SURNAME = (
    "[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유"
    "남심노하곽성차주우구민진나지엄채원천방공현함변염여추도]"
)
GIVEN = (  # the syllables of which most given names are made
    "[가강건경광국규근기길나남다대덕도동라란래리린명모문미민범병보복봉빈상서석선섭성세소솔수숙순슬"
    "승시식신아애연열영예오옥완용우욱운웅원유윤율은의인일자재정제종주준중지진찬창채철춘충태택하한해"
    "혁현형혜호홍화환효훈희]"
)
PERSON = rf"{SURNAME}\s?(?:{GIVEN}\s?{GIVEN}|[O○*]\s?[O○*]|모\s?씨)"

_ROLES = {
    "perpetrator": re.compile("|".join([*_PERPETRATORS, "scammer", "fraudster", "perpetrator"])),
    "victim": re.compile(f"(?:{'|'.join(_VICTIMS)}|victim|customer)(?!센터|상담|지원|service)"),
}


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words that fits, even one broken across lines."""
    return "(?:" + "|".join(r"\s?".join(word) for word in sorted(words, key=len, reverse=True)) + ")"


def role_of(speaker: str) -> str:
    """`상담사` and `검사` are unknown: that is what scammers call themselves too."""
    word = "".join(speaker.lower().split())
    return next((role for role, words in _ROLES.items() if words.search(word)), "unknown")
