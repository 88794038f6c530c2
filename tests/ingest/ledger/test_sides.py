import pytest

from tests.ingest.ledger.invented import DAY, MINUTE, A, B, C, D, ends, listed, reconciled, row

APART = [(A, None), (None, B)]


def test_two_sides_pair_across_clocks_and_keep_the_first_id():
    paid, received = [row(A, 0, -700, "월세", balance=300)], [row(B, 7, 700, "생활비", balance=900)]
    alone, both = reconciled(paid), reconciled(paid, received)
    columns = "transfer", "from_account", "to_account", "to_name", "inferred", "from_balance", "to_balance"
    assert both.transfers.select(columns).rows() == [
        (alone.transfers["transfer"].item(), A, B, "이서연", True, 300, 900)
    ]
    assert both.sources["transfer"].to_list() == [alone.transfers["transfer"].item()] * 2


@pytest.mark.parametrize(
    ("paid", "received", "paired"),
    [
        (row(A, 0, -700, "이서연"), row(B, 110, 700, "신한김민준"), True),
        (row(A, 0, -700, "이서연"), row(B, 5, 700, "홍길동"), True),  # the payer signed as somebody else
        (row(A, 0, -700, "이*연", precision=DAY), row(B, 9000, 700), True),
        (row(A, 0, -700, precision=MINUTE), row(B, 61, 700), True),
        (row(A, 0, -700), row(B, 110, 700), False),
        (row(A, 0, -700, "이서연"), row(B, 300, 700, "김민준"), False),
        (row(A, 0, -700, precision=DAY), row(B, 9000, 700), False),
        (row(A, 0, -700), row(B, 0, 701), False),
        (row(A, 0, -700, "홍길동"), row(B, 0, 700, "월세"), False),
        (row(A, 0, -700, "(주)가나상사"), row(B, 0, 700), False),
        (row(A, 0, -700, channel="cash"), row(B, 0, 700), False),
        (row(A, 0, -700, channel="cash"), row(B, 0, 700, channel="cash"), False),
        (row(A, 0, -700, channel="card"), row(B, 0, 700), False),
        (row(A, 0, -700, other=C), row(B, 0, 700), False),
        (row(A, 0, -700, "홍길동", holder=None), row(B, 20, 700, "홍길동", holder=None), False),
    ],
)
def test_what_allows_a_pairing_and_what_rules_it_out(paid, received, paired):
    assert len(ends([paid], [received])) == (1 if paired else 2)


def test_a_later_rival_undoes_a_pairing_unless_names_decide():
    files = [row(A, 0, -700)], [row(B, 1, 700)]
    assert ends(*files) == [(A, B)]
    assert ends(*files, [row(C, 30, 700)]) == [*APART, (None, C)]
    assert ends(*files, [row(C, 30, 700, "김민준")]) == [(A, C), (None, B)]


def test_namesakes_are_never_merged():
    namesakes = [[row(account, 1, 700, holder="홍길동")] for account in (B, C)]
    assert ends([row(A, 0, -700, "홍길동")], *namesakes) == [*APART, (None, C)]
    assert ends([row(A, 0, -700, "이서연")], [row(B, 9000, 700)]) == APART


def test_equal_transfers_in_one_minute_count_twice():
    paid, received = [row(A, 0, -700, precision=MINUTE)] * 2, [row(B, 5, 700), row(B, 40, 700)]
    assert ends(paid, received) == [(A, B)] * 2
    assert ends(paid, received, [listed(A, B, 0, 700, precision=MINUTE)] * 2) == [(A, B)] * 2
    assert ends(paid, received[:1]) == [(A, None), *APART]


def test_a_named_account_is_not_an_inference_and_never_doubles():
    result = reconciled([row(A, 0, -700, other=B)], [row(B, 3, 700), row(B, 30, 700)])
    assert result.transfers.select("from_account", "to_account", "inferred").rows() == [
        (A, B, False),
        (None, B, False),
    ]


def test_a_table_gives_a_statement_its_other_ends():
    paid = [row(A, 0, -700, "박지훈", balance=700), row(A, 0, -700, "이서연", balance=0)]
    table = [listed(A, B, 0, 700), listed(A, C, 0, 700)]
    result = reconciled(paid, table, [row(B, 2, 700)], [row(C, 2, 700)])
    assert result.transfers.select("to_account", "from_balance").rows() == [(C, 700), (B, 0)]
    assert ends([row(A, 0, -700, channel="cash")], [listed(A, None, 0, 700)]) == [(A, None)]


def test_tables_share_rows_only_within_a_period_that_both_cover():
    first = [listed(A, B, 0, 700), listed(A, B, 0, 700), listed(C, D, 500, 9)]
    assert len(ends(first, first[1:])) == 3
    assert len(ends(first, [listed(A, B, 3, 700), listed(C, D, 503, 9)])) == 3
    assert len(ends(first, [listed(A, B, 0, 700, precision=DAY)] * 3)) == 4
    assert len(ends(first, [listed(C, D, 510, 9)])) == 4


def test_a_payroll_joins_its_table_and_a_crowd_of_strangers_is_left_alone():
    count = 3_000
    paid = [row(A, second // 10, -700) for second in range(count)]
    table = [listed(A, f"004:9{n:06}", n // 10, 700, precision=MINUTE) for n in range(count)]
    assert len(ends(paid, table)) == count
    assert len(ends(paid, [row(f"004:9{n:06}", n // 10, 700) for n in range(count)])) == 2 * count


def test_in_a_crowd_both_names_pair_a_row():
    staff = {f"004:9{n:06}": f"직원{n:03}" for n in range(100)}
    paid = [row(A, 0, -700, name) for name in staff.values()]
    received = [row(account, 1, 700, "김민준", holder=name) for account, name in staff.items()]
    assert ends(paid, *[[one] for one in received]) == [(A, account) for account in staff]
