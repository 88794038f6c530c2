from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ingest.ledger.invented import DAY, MINUTE, A, B, C, D, E, ends, listed, row

CHAIN = [(A, B), (B, C), (C, D), (D, E)]


@settings(max_examples=20)
@given(st.permutations(CHAIN), st.sampled_from([1, MINUTE, DAY]))
def test_money_is_paid_in_before_it_is_passed_on(shuffled, precision):
    assert ends([listed(*pair, 0, 700, precision=precision) for pair in shuffled]) == CHAIN


def test_a_cycle_comes_after_what_feeds_it_and_in_the_order_of_its_table():
    table = [listed(*pair, 0, 700) for pair in ((C, D), (B, C), (C, B), (A, B))]
    assert ends(table) == [(A, B), (B, C), (C, B), (C, D)]


def test_a_rough_payment_follows_the_finer_deposit_of_its_minute():
    assert ends([listed(B, C, 0, 600, precision=MINUTE)], [listed(A, B, 30, 700)]) == CHAIN[:2]


def test_a_statement_outranks_another_banks_clock():
    mule = [row(B, 0, 700), row(B, 3, -600), row(B, 4, -100, channel="cash")]
    assert ends([row(A, 20, -700)], mule, [row(C, -9, 600)]) == [(A, B), (B, C), (B, None)]


def test_a_statement_that_pays_before_it_receives_is_believed():
    assert ends([row(B, 0, -600, other=C), row(B, 0, 700, other=A)]) == [(B, C), (A, B)]
