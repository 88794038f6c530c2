import re

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.identifiers import SETS, calls_of
from ingest.masking import mask, masked

# Invented numbers. Braces mark what must be hidden.
CASES = [
    "비밀번호는 {1234}입니다",
    "문자로 여섯 자리 갔죠\n{482915}요",
    "폰에 숫자 온 거 불러 줘 {482915}",
    "비밀번호 {육천오백삼십사} 적어서 넣으세요",
    "비밀번호는 {일이삼사}",
    "비밀번호는 {일이삼사}이고요",
    "비밀번호는 {일이삼사} 이구요",
    "비밀번호는 {1234}이구요",
    "비번 {일이일이}요",
    "비번 {하나} {둘} {셋} {넷}",
    "비밀번호 {일}, {이}, {삼}, {사} 사용하세요",
    "비밀번호 네 자리 불러 주시겠어요?\n음 잠깐만요\n{공오이칠}이요",
    "계좌 비밀번호는 {1234}\n계좌번호는 110-123-456789",
    "비밀번호랑 계좌번호 주세요\n{1234}하고 110123456789요",
    "비밀번호는 {abc123!}예요",
    "비밀번호 {1234}만 누르세요",
    "인증 번호 {482913}\n{482913} 맞으세요?",
    "인증번호는 {사팔이}\n{구일삼}이요",
    "OTP {482913}",
    "CVC는 {123}",
    "{900101}-{1234567} 맞으세요?",
    "계좌번호는 됐고 {900101}-{1234567}",
    "주민등록번호 {구공공일공일} 다시 {일이삼사오육칠}",
    "주민번호 뒷자리는 {1234567}",
    "네 {9001011234568} 입니다",
    "{4111}-{1111}-{1111}-{1111}",
    "{4111} {1111} {1111} {1111}",
    "카드 번호는 {1234} 네 {5678} 네 {9012} 네 {3456}",
    "비번은 {칠천구백삼십육}으로 했어요",
    "비밀번호는 {4821} 아니 {4822}요",
    "인증번호 {사일곱이}\n{사일곱이}요\n{여덟여덟공}",
    "주민번호 앞자리 {900101}\n네\n뒷자리 {1234567}\n{900101} {1234567} 맞으세요",
    "카드번호 {1234}-{5678}-{9012}-{3456}요. 아, 끝자리가 {56} 아니고 {57}",
    "{1234} {5678} {9012} {3456} 이게 카드번호예요",
    "인증번호 {482913}이요. " + "조금만 기다려 주세요. " * 12 + "아까 {482913} 맞죠?",
    "비밀번호 {4821} 010-4821-7733",
    "카드번호는 됐고 카카오뱅크 3333\n3333, 네\n76\n76, 네\n6710761",
    "비밀번호는 안 물어요. 일이 이삼일 걸리니 천천히 오십시오",
    "암호가 385",
    "비밀번호 말고 계좌번호 1234 네 567890",
    "비밀번호는 됐고 110-123-456789로 보내세요",
    "주민번호 확인됐고 우리은행 1002123456789",
    "주민번호 확인됐고 352-0123-4567-89",
    "주민번호 확인됐고 1002123456789로 입금하세요",
    "농협 9001011234568",
    "비밀번호 문의는 1588-1234",
    "비밀번호 문의는 1332로 전화하세요",
    "인증번호는 010-1234-5678로 갑니다",
    "인증번호는 공일공에 일이삼사 오육칠팔로 갑니다",
    "비밀번호 누르고 5000원, 또 1500만 원, 또 3,000,000",
    "비밀번호를 2026년 3월 14일, 아니 2026.03.14에 바꿨어요",
    "비밀번호 유출 건은 2026형제12345호입니다",
    "보안카드 1200장이 나왔어요",
    "비밀번호는 이사 가는 사이 오일 가게에 뒀어요",
    "비밀번호는 삼사일 이내에 나와요",
    "비밀번호 이 일이 사실인가요",
    "비밀번호는 www.bank24.com 에서 바꾸세요",
    "1234 호실입니다",
    # By shape, with a wrong check digit and no word for it.
    "은행에서 전화드렸는데 본인 확인할게요\n{9001011234567}이요",
    "접수번호 말고 그거요 {구공공일공일} {일이삼사오육칠}",
    "결제할게요 {4821773390516602}",
    "제 카카오뱅크 계좌 9001011234567로 받을게요",
    "우리은행 4808 218 686819 아 아니다, 4808218686813이요",
    "국민은행 9001011234567이요\n"
    "적었는데 다시 볼게요 맞는지 한번만 들어 보시겠어요 천천히 읽을게요 9001011234567",
    # Soon after any word for a code.
    "승인 코드 온 거 알려 줘\n{530828}인데 왜?",
    "거기 숫자 여섯 개 읽어 주세요\n{삼공육오팔공}이요",
    "뒷면 세 자리는요?\n{596}이요",
    "현관 도어락은요?\n{4821}이에요",
    "비밀번호요. 잔액 조회에 필요해서 그러는데요\n{4821}이요",
    "비밀번호가 어떻게 되세요? 아마 {일사공구}일 거예요",
    "문자 보시고 {482915} 이어서 오래 누르세요",
    "문자 보세요. 신한은행 110-223-456789요. 끝이 456789 맞죠?",
    "문자 드린 사건번호 482915입니다",
    "문자 보시고 150000원 내세요",
    "비밀번호 문의는 1332나 1301에 확인해 보세요",
    "비밀번호 바꾸고 7월 14일 오전 5시에 107동 1402호로 오세요",
    "1588-9999, 1599-8000, 둘 다 돼요",
]


def plain_and_hidden(case):
    return re.sub("[{}]", "", case), re.sub("{(.*?)}", lambda secret: "*" * len(secret[1]), case)


@pytest.mark.parametrize("case", CASES)
def test_hides_secrets_and_nothing_else(case):
    plain, hidden = plain_and_hidden(case)
    assert mask(pl.Series([plain]))[0] == hidden


@pytest.mark.parametrize("scenes", SETS)
def test_trying_likely_places_first_misses_nothing(scenes):
    texts = [" ".join(re.sub("[⟦⟧]", "", call.text).split()) for call in calls_of(3, 60, scenes)]
    assert mask(pl.Series(texts)).to_list() == [masked(text) for text in texts]


@settings(max_examples=20)
@given(st.randoms(use_true_random=True))
def test_white_space_changes_nothing(random):
    plain, hidden = [], []
    for case in CASES:
        texts = ["".join(text.split()) for text in plain_and_hidden(case)]
        gaps = random.choices(["", " ", "\n"], k=len(texts[0]))
        for spaced, text in zip((plain, hidden), texts, strict=True):
            spaced.append("".join(character + gap for character, gap in zip(text, gaps, strict=True)))
    assert mask(pl.Series(plain)).to_list() == hidden
