import pytest

import ringtrace
from records.frames import Reason, Status
from tests.models.calls.invented import SCAM

GREETING = "한울경찰서 수사과 이정훈 수사관입니다. 최민호 씨 되시죠?"
STORY = (
    "야 나 어제 이상한 전화 받았잖아. 서울중앙지검 검사입니다 이러더니 내 명의로 대포통장이 개설돼서 "
    "범죄에 연루됐대. 아무한테도 말하면 안 되고 안전계좌로 전부 이체하라는 거야. 그냥 끊었지."
)
WARNINGS = "누가 앱을 설치하라고 하면 사기입니다. 현금을 인출하라고 하면 보이스피싱이니 끊으세요. " * 5


@pytest.mark.parametrize(("text", "reason"), [(GREETING, Reason.GREETING), (STORY, Reason.RETOLD)])
def test_a_greeting_or_a_story_is_uncertain_however_it_scores(text, reason):
    call = ringtrace.classify_texts([text]).row(0, named=True)
    assert call["score"] > 0.5
    assert (call["flagged"], call["status"], call["reason"]) == (False, Status.UNCERTAIN, reason)


def test_a_scam_is_flagged_once_it_goes_past_its_greeting():
    assert ringtrace.classify_texts([SCAM], turns=True)["flagged"].to_list() == [False, True, True, True]


def test_a_scammer_cannot_pass_for_a_warning():
    assert ringtrace.classify_texts([f"{SCAM}\n{WARNINGS}"])["flagged"].item()
