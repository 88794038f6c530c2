from datetime import datetime

import numpy as np
import pytest

from models.calls.noise import mishear
from models.similarity.recordings import Recording, sameness

# Invented, like every name and number here.
TEMPLATE = """{name} 고객님 맞으시죠 여기는 누리창고 정산 담당 {agent} 대리입니다
맡겨 두신 짐의 보관료가 석 달째 밀려서 오늘 오후에 경매로 넘어갈 예정이에요
{answer}
지금 {amount} 보내 주시면 제가 경매 목록에서 바로 빼 드릴 수가 있습니다
받아 적으세요 {account} 이고요 보내신 다음에 {phone} 번으로 알려 주세요
창고 열쇠는 영수증이 확인되는 대로 등기 우편으로 부쳐 드리겠습니다"""
USUAL = {
    "name": "남궁솔",
    "agent": "배도윤",
    "answer": "저는 그런 짐을 맡긴 적이 없는데요",
    "amount": "340만 원",
    "account": "731-204-558019",
    "phone": "010-4821-7730",
}
NOON = datetime(2026, 3, 4, 12)


def script(**changes):
    return TEMPLATE.format(**USUAL | changes)


TEXT = script()


def heard(text, seed, rate=0.1):
    return Recording(mishear(text, rate, np.random.default_rng(seed)))


def test_a_misheard_copy_is_the_same_recording():
    assert np.mean([0.8 <= sameness(Recording(TEXT), heard(TEXT, seed)) < 1 for seed in range(60)]) > 0.85


def test_a_copy_cut_short_is_the_same_recording():
    assert sameness(Recording(TEXT), Recording(TEXT.rsplit("\n", 1)[0])) > 0.8


def test_a_number_may_be_written_another_way():
    other = script(amount="3,400,000원", phone="01048217730")
    assert sameness(Recording(TEXT), Recording(other)) > 0.8


@pytest.mark.parametrize(
    "change",
    [
        {"name": "남궁설"},
        {"name": "허채린"},
        {"agent": "배도훈"},
        {"amount": "34만 원"},
        {"account": "731-204-558018"},
        {"phone": "010-4821-7731"},
        {"answer": "어머 큰일이네 어디로 내면 될까요"},
    ],
)
def test_one_other_particular_makes_another_recording(change):
    assert sameness(Recording(TEXT), Recording(script(**change))) == 0


@pytest.mark.parametrize(
    "change", [{"account": "902-117-460233"}, {"amount": "780만 원"}, {"name": "허채린", "agent": "곽민재"}]
)
def test_another_number_or_name_mostly_tells_through_errors(change):
    other = script(**change)
    assert np.mean([sameness(heard(TEXT, i, 0.05), heard(other, i + 99, 0.05)) > 0 for i in range(40)]) < 0.1


def test_one_misheard_digit_is_forgiven_to_another_transcriber():
    def punctuated(account):
        return Recording(script(account=account).replace("\n", ". "))

    assert sameness(Recording(TEXT), punctuated("731-204-558018")) > 0.8
    assert sameness(Recording(TEXT), punctuated("731-204-55819")) > 0.8
    assert sameness(Recording(TEXT), punctuated("731-204-558172")) == 0


@pytest.mark.parametrize(("amount", "same"), [("34만 원", True), ("40만 원", True), ("540만 원", False)])
def test_a_poor_engine_may_lose_a_figure_of_an_amount_but_not_change_one(amount, same):
    other = script(amount=amount)
    assert (
        np.mean([sameness(Recording(TEXT), heard(other, seed, 0.15)) > 0 for seed in range(20)]) > 0.5
    ) == same


def test_a_spoken_amount_tells_by_its_mention():
    other = script(amount="오백만 원")
    mentions = (("amount", "5000000", other.index("오백만")),)
    assert sameness(Recording(TEXT), Recording(other, mentions=mentions)) == 0


def test_spoken_accounts_tell_by_their_mentions():
    a, b = (heard(script(account="칠삼일 이공사"), seed, 0.04).text for seed in (1, 2))
    assert sameness(Recording(a), Recording(b)) > 0
    named = [(("account", digits, 150),) for digits in ("731204558019", "731204991377")]
    assert sameness(Recording(a, mentions=named[0]), Recording(b, mentions=named[1])) == 0


@pytest.mark.parametrize(
    ("known", "same"),
    [
        ({}, True),
        ({"at": NOON.replace(second=40), "callee": "010-5550-1001"}, True),
        ({"at": NOON.replace(minute=9)}, False),
        ({"callee": "01055501002"}, False),
        ({"caller": "0255501003"}, False),
    ],
)
def test_times_and_numbers_tell_even_if_the_words_are_identical(known, same):
    logged = Recording(TEXT, NOON, "0255501000", "01055501001")
    assert bool(sameness(logged, Recording(TEXT.replace("석 달째", "섯 달째"), **known))) == same
    assert sameness(logged, Recording(TEXT.replace("\n", "  "), **known)) == same
