"""What the shipped cues make of invented sentences."""

import polars as pl
import pytest

from ingest.extractor import Extractor
from ingest.grammar import ACTS
from records.ontology import ONTOLOGY

SAID = {
    "impersonate": "부산지검 형사3부 오세린 검사입니다",
    "cite_legal_authority": "오늘 아침에 체포 영장이 나왔습니다",
    "describe_case": "지난달 인천에서 환전 조직 총책을 검거했습니다",
    "accuse": "선생님 계좌가 마약 범죄에 이용됐습니다",
    "ask_about_suspect": "표두식이라는 남자를 아십니까",
    "ask_about_leak": "올해 여권을 잃어버리신 적 있으세요",
    "demand_proof_of_innocence": "공범이 아니라 피해자임을 입증하셔야 합니다",
    "probe_assets": "거래하시는 금융기관이 어디어디입니까",
    "stage_interrogation": "이제 유선 조사를 시작합니다",
    "isolate": "아무도 없는 방이나 조용한 데로 가세요",
    "warn_secrecy": "직장 동료에게도 얘기하시면 안 됩니다",
    "hand_off": "저희 부장님께 연결해 드리겠습니다",
    "discourage_checking": "영업점에 따로 문의하시면 안 됩니다",
    "coach": "창구에서 물어보면 가게 보증금이라고 하세요",
    "threaten": "불응하시면 구속될 수 있습니다",
    "create_urgency": "한 시간 안에 끝내셔야 합니다",
    "offer_protection": "예금은 국가 안전 계좌에 보관됩니다",
    "reassure": "저희는 비밀번호를 묻지 않습니다",
    "demand_transfer": "불러 드리는 데로 송금하세요",
    "demand_cash": "전부 오만 원권 현금으로 찾으세요",
    "demand_voucher": "편의점에서 기프트 카드 다섯 장만 사 줘",
    "ask_credentials": "문자로 간 인증 번호 불러 주세요",
    "ask_personal_details": "주민 번호가 어떻게 되세요",
    "ask_to_install": "보내 드린 앱부터 설치하세요",
    "direct_to_site": "문자에 있는 링크를 눌러 보세요",
    "request_documents": "등본을 사진으로 찍어 주세요",
    "offer_loan": "쓰시는 건 저금리로 바꿔 드릴 수 있어요",
    "probe_debts": "기대출은 얼마나 되세요",
    "report_loan_review": "아쉽게도 부결이 났습니다",
    "promise_credit_fix": "신용 점수는 저희가 올려 드립니다",
    "allege_breach": "이건 약정 위반입니다",
    "demand_repayment": "쓰시던 건부터 변제하셔야 합니다",
    "demand_fee": "공탁금 팔십만 원을 걸어 두셔야 해요",
    "promise_refund": "내신 돈은 그대로 돌려드립니다",
    "recruit_mule": "체크카드를 사흘만 빌려주시면 됩니다",
    "report_emergency": "엄마 나 폰이 고장 나서 이 번호로 걸었어",
    "report_suspicious_activity": "고객님 명의로 카드가 발급돼서 배송 중입니다",
    "state_purpose": "예약 때문에 전화드렸습니다",
    "offer_help": "어떤 걸 도와드릴까요",
    "request_service": "적금을 해지하고 싶어요",
    "warn_of_fraud": "요즘 스미싱 조심하세요",
    "voice_doubt": "그 말을 어떻게 믿어요",
    "name_special_account": "법무사님 계좌로 받습니다",
    "ask_whereabouts": "지금 계신 곳이 어디세요",
    "demand_report_back": "도착하시면 저한테 전화 주세요",
    "confirm_name": "남궁별 씨 되십니까",
    "demand_compliance": "이제부터 제가 시키는 대로만 하세요",
    "promise_payout": "대출금은 해 지기 전에 받아 보실 겁니다",
    "urge_borrowing": "모자란 건 친척한테서 빌려 보세요",
    "offer_job": "일당은 저녁마다 현찰로 드립니다",
    "mention": "택배가 늦네요",
}


@pytest.fixture(scope="module")
def facts():
    extractor = Extractor()

    def relations_and_acts(text):
        found = extractor.extract(pl.DataFrame({"call": ["a"], "text": [text]})).facts
        return found.select("relation", "act").rows()

    return relations_and_acts


def test_every_act_has_a_rank():
    assert sorted(ACTS) == sorted(ONTOLOGY.acts)


@pytest.mark.parametrize("relation", ONTOLOGY.relations)
def test_each_relation_is_found(facts, relation):
    assert relation in dict(facts(SAID[relation]))


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("그 계좌로 송금하세요", "demand"),
        ("그 계좌로 송금하실 필요 없습니다", "denial"),
        ("절대 송금하지 마세요", "denial"),
        ("그 계좌로 송금하려고 하는데요", "wish"),
        ("그 사람이 나한테 송금하라고 하더라", "hearsay"),
        ("모르는 곳에 송금하라고 하면 사기니까 끊으세요", "warning"),
        ("수사 기관이라면서 송금하라고 하는 전화를 받고 오신 건 아니시죠", "screening"),
    ],
)
def test_one_relation_under_each_act(facts, text, act):
    assert dict(facts(text))["demand_transfer"] == act


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("안전계좌로 옮기셔야 합니다", "statement"),
        ("안전계좌라는 것도 없습니다", "warning"),
        ("국가 안전계좌란 건 세상에 존재하지 않아요", "warning"),
        ("안전계좌 같은 건 없어요", "denial"),
    ],
)
def test_a_thing_said_not_to_exist_is_not_offered(facts, text, act):
    assert dict(facts(text))["offer_protection"] == act


def test_a_negation_at_the_end_of_a_long_question_makes_all_of_it_screening(facts):
    found = facts(
        "혹시 저금리로 대환해 준다거나 선생님 계좌가 범죄에 이용됐다거나 자녀분이 급한 일이 생겼다거나 "
        "그 밖에 어떤 명목으로든 낯선 사람의 연락을 받으시고 찾으시는 건 아니시죠"
    )
    assert {("offer_loan", "screening"), ("accuse", "screening")} <= set(found)
    assert {act for relation, act in found if relation != "mention"} == {"screening"}


@pytest.mark.parametrize(
    ("relation", "before", "text"),
    [
        ("request_service", "부산지검 오세린 수사관입니다", "그럼 어떻게 해야 되나요"),
        ("state_purpose", "무엇을 도와드릴까요", "요금 때문에 전화드렸어요"),
        ("confirm_name", "무엇을 도와드릴까요", "남궁별 님 되십니까"),
    ],
)
def test_earlier_words_cancel_only_what_follows_them(facts, relation, before, text):
    assert relation in dict(facts(f"{text}. {before}"))
    assert relation not in dict(facts(f"{before}. {text}"))


def test_earlier_words_cancel_nothing_in_the_next_call():
    texts = pl.DataFrame({"call": ["a", "b"], "text": ["무엇을 도와드릴까요", SAID["state_purpose"]]})
    found = Extractor().extract(texts).facts
    assert found.select("call", "relation").rows() == [("a", "offer_help"), ("b", "state_purpose")]


@pytest.mark.parametrize(
    ("relation", "text"),
    [
        ("demand_transfer", "낼 금액을 문자로 보내 주세요"),
        ("state_purpose", "만기가 궁금해서 전화드렸어요"),
        ("ask_credentials", "영수증에 적힌 승인 번호 불러 주세요"),
        ("probe_assets", "결제 계좌는 어느 은행 이용하고 계세요"),
        ("voice_doubt", "다음 주가 중간고사 기간이잖아요"),
        ("promise_refund", "결과는 며칠 기다려 보셔야 합니다"),
        # A noun is not the deed that it names.
        ("demand_transfer", "이체 시도가 있어서 잠시 보류했습니다"),
        ("report_suspicious_activity", "한울은행 이상거래탐지팀입니다"),
    ],
)
def test_honest_look_alikes_give_no_such_fact(facts, relation, text):
    assert relation not in dict(facts(text))


@pytest.mark.parametrize(
    ("value", "text", "look_alike"),
    [
        ("asset_freeze", "불응하시면 계좌가 동결됩니다", "그 계좌는 지난주에 동결 처리 시켰습니다"),
        ("arrest", "입금하세요 아니면 체포됩니다", "입금하세요 주범은 어제 체포됐습니다"),
        ("immediate", "즉시 송금하세요", "그 계좌는 발견 즉시 동결됩니다"),
        ("within_days", "삼 일 안에 송금하세요", "금일 안에 송금하세요"),
        ("within_hours", "오후 3시까지 송금하세요", "내일 오후 3시까지 송금하세요"),
        ("bank_transfer", "그 계좌로 이체하세요", "이체 수수료도 같이 입금하세요"),
    ],
)
def test_a_qualifier_is_told_from_its_look_alike(value, text, look_alike):
    found = Extractor().extract(pl.DataFrame({"call": ["a", "b"], "text": [text, look_alike]}))
    assert set(found.qualifiers.filter(value=value)["call"]) == {"a"}


def test_reassurance_cancels_nothing(facts):
    assert {"reassure", "accuse"} <= dict(facts(f"{SAID['reassure']}. {SAID['accuse']}")).keys()


@pytest.mark.parametrize(
    "text",
    [
        "내일 위내시경 검사가 있어서 아홉 시부터 금식입니다",
        "언제까지 검토가 끝날까",
        "수영장 회원권을 신청했다",
        "연료가 떨어져서 통상 이틀은 걸립니다",
        "정상들이 악수하는 사진이 걸렸습니다",
        "매입 건이 있으면 청구될 수 있습니다",
    ],
)
def test_words_that_only_sound_like_cues_say_nothing(facts, text):
    assert facts(text) == []
