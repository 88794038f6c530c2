"""What is flagged in one account's statement, and what the flag says."""

import json
from datetime import timedelta

import pytest

from models.transfers.words import WORDS, in_words
from tests.models.transfers.books import DAY, NOON, OWN, book, row

RELAY = (row(0, 8_000_000, "가윤호"), row(4, -7_850_000, "갈두현"))


def signs(scores, index=0):
    return {sign["sign"]: sign for sign in json.loads(scores["signs"][index])["signs"]}


def test_a_deposit_passed_on_is_flagged_with_its_figures(model):
    scores = model.score(*book(*RELAY))
    assert scores["flagged"].to_list() == [True, True]
    said = "98% of a deposit of 8,000,000 won passed on after 4 minutes; from a new counterparty; to a new"
    assert scores["reason"][0].startswith(f"Payee {OWN}: {said}")
    assert scores["reason"][1].startswith(f"Payer {OWN}: {said}")


def test_the_signs_can_be_said_in_another_language(model):
    parts = json.loads(model.score(*book(*RELAY))["signs"][0])
    korean = {
        WORDS["passed_on"]: "입금액 {won:,}원의 {percent}%를 {wait} 송금",
        WORDS["minutes"]: "{count}분 만에",
    }
    assert "입금액 8,000,000원의 98%를 4분 만에 송금" in in_words(
        parts, lambda words: korean.get(words, words)
    )


def test_a_test_deposit_or_a_purchase_in_between_changes_no_figure_and_is_not_flagged(model):
    between = (row(1, 1_000, "빈소율"), row(2, -4_500, "별나루마트", channel="card"))
    scores = model.score(*book(*RELAY, *between))
    assert scores["flagged"].to_list() == [True, True, False, False]
    assert signs(scores, 1)["passed_on"] == signs(model.score(*book(*RELAY)), 1)["passed_on"]


def test_cash_taken_in_parts_is_summed(model):
    cash = [row(35 + n, -990_000, None, channel="cash") for n in range(6)]
    scores = model.score(*book(row(0, 6_000_000, "가윤호"), *cash))
    assert scores["flagged"].all()
    assert (
        "99% of a deposit of 6,000,000 won passed on after 40 minutes; 5,940,000 won" in scores["reason"][1]
    )
    assert "new_payee" not in signs(scores, 1)


def test_several_deposits_in_one_payment_show_the_fan_in(model):
    deposits = [row(10 * n, 2_000_000, name) for n, name in enumerate("가나다라마")]
    scores = model.score(*book(*deposits, row(45, -9_900_000, "갈두현")))
    assert "99% of 5 deposits, 10,000,000 won in all, passed on after 45 minutes" in scores["reason"][5]
    assert signs(scores, 5)["fan_in"]["count"] == 5


def test_one_payee_paid_many_times_is_no_fan_out(model):
    for payees, fanned in (("가나다라", True), ("가가가가", False)):
        scores = model.score(*book(RELAY[0], *(row(2 + n, -2_000_000, p) for n, p in enumerate(payees))))
        assert ("fan_out" in signs(scores)) == fanned


def test_rows_with_only_a_date_claim_no_hour_and_no_minutes(model):
    rows = [
        row(day * DAY - 12 * 60, won, f"{day}{won}", precision=86_400)
        for day in range(3)
        for won in (8_000_000, -7_900_000)
    ]
    scores = model.score(*book(*rows))
    assert scores["flagged"].all()
    assert "passed on the same day" in scores["reason"][0]
    assert "night" not in signs(scores)


def test_a_large_payment_to_a_stranger_at_night_gives_its_time(model):
    payments = [row(15 * 60 + 7 + n, -9_000_000, name) for n, name in enumerate(map(str, range(20)))]
    scores = model.score(*book(*payments))
    said = "a transfer of 9,000,000 won; at night, 03:07; to a new counterparty; 20 unfamiliar payees within"
    assert said in scores["reason"][0]
    assert in_words(json.loads(scores["signs"][0])) == scores["reason"][0]


def test_nobody_is_called_new_in_the_first_weeks_of_a_statement(model):
    again = (row(60, 9_000_000, "목영희"), row(63, -8_900_000, "빈소율"))
    scores = model.score(*book(*RELAY, *again, days_before=2))
    assert scores["flagged"].all()
    assert not {"new_payer", "new_payee"} & set(signs(scores))


def test_a_monthly_payer_is_not_new_just_after_the_first_weeks(model):
    allowances = [row(day * DAY, 600_000, "가윤호") for day in (-10, 20)]
    assert model.score(*book(*RELAY, days_before=36))["flagged"].all()
    assert not model.score(*book(*RELAY, *allowances, days_before=36))["flagged"].any()


def test_a_counterparty_seen_by_name_is_not_new_once_their_account_shows(model):
    paid = RELAY[1] | {"to_account": "088:000000000002"}
    again = (row(60, 9_000_000, "목영희"), paid | {"at": NOON + timedelta(minutes=63), "amount": 8_900_000})
    scores = model.score(*book(RELAY[0], paid, *again, row(-50 * DAY, -30_000, "갈두현")))
    assert "new_payer" in signs(scores)
    assert "new_payee" not in signs(scores)


@pytest.mark.parametrize(
    "rows",
    [
        [row(0, 1, "가윤호"), row(1, -1, "갈두현")],
        [row(15 * 60, 90_000, "가윤호"), row(15 * 60 + 1, -90_000, "갈두현")],
        [row(-80 * DAY, 8_000_000, "가윤호"), row(0, -8_000_000, "갈두현")],
        [row(0, 900_000_000, "가윤호")],
        [row(0, 1_000_000, "가윤호"), row(2, -50_000_000, "갈두현")],
        [row(0, 8_000_000, "가윤호"), row(4, -7_900_000, "별나루마트", channel="card")],
        [row(0, 8_000_000, "홍길동"), row(4, -8_000_000, "홍길동")],
        [row(n, 100_000, f"하객 {n}") for n in range(80)],
        [
            row(m * 30 * DAY + n, *move)
            for m in (-3, -2, -1)
            for n, move in enumerate([(4e6, "회사"), (-4e6, "집")])
        ],
    ],
    ids=[
        *("tiny", "small at night", "long quiet spell", "merely large", "paid from savings", "a purchase"),
        *("own accounts", "wedding gifts", "pay then rent"),
    ],
)
def test_what_is_unusual_in_a_harmless_way_is_not_flagged(model, rows):
    scores = model.score(*book(*(one | {"amount": int(one["amount"])} for one in rows)))
    assert set(scores["status"]) == {"not flagged"}
    assert scores["reason"].is_null().all()


def test_what_a_reported_victim_borrowed_is_not_flagged(model):
    scores = model.score(*book(*RELAY, victim=True))
    assert scores["flagged"].to_list() == [False, True]
    assert "victim" in signs(scores, 1)


def test_a_report_lowers_the_bar_in_the_days_around_it(model):
    life = [row(-n * DAY, -9_000, "별나루마트", channel="card") for n in range(1, 30)]
    deposit, payment = row(0, 4_000_000, "가윤호"), row(60, -3_900_000, "갈두현")
    earlier = row(-25 * DAY, 10_000, "목영희", report="1")
    assert not model.score(*book(deposit, payment, earlier, *life))["flagged"].any()
    scores = model.score(*book(deposit | {"report": "1"}, payment, *life))
    assert scores["flagged"].arg_true().to_list() == [0, 1]
    assert "reported" in signs(scores, 1)


@pytest.mark.parametrize("covered", [{"since": None, "until": None}, {"since": NOON + timedelta(days=20)}])
def test_an_account_is_not_judged_on_what_others_statements_show(model, covered):
    scores = model.score(*book(*RELAY, **covered))
    assert scores.select("score", "flagged", "status").unique().rows() == [(None, False, "not scored")]
    assert "own statement" in scores["reason"][0]
