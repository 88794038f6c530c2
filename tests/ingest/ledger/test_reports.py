import pytest

from tests.ingest.ledger.invented import DAY, HOUR, A, B, C, ends, listed, reconciled, report, row


def victims(result):
    return result.accounts.filter("victim")["account"].to_list()


def test_a_report_stands_alone_until_its_row_arrives_and_keeps_its_id():
    told = [report("김민준", B, 1500, 700, to_name="이서연")]
    alone, joined = reconciled(told), reconciled(told, [row(B, 7, 700, "김민준")], [row(A, 5, -700)])
    assert alone.accounts.rows() == [(B, "이서연", None, None, False)]
    assert joined.transfers.select("transfer", "from_account", "to_account", "report").rows() == [
        (alone.transfers["transfer"].item(), A, B, "2026-1")
    ]
    assert joined.transfers["at"].item().second == 5
    assert victims(joined) == [A]


@pytest.mark.parametrize(
    ("name", "second", "precision", "joins"),
    [
        ("김민준", 9 * HOUR, 60, True),
        ("대출상환", -2 * HOUR, 60, True),
        (None, 0, DAY, True),
        ("홍길동", 120, 60, True),
        ("홍길동", 2 * HOUR, 60, False),
        ("홍길동", 0, DAY, False),
        (None, 9 * HOUR, 60, False),
        ("김민준", DAY, DAY, False),
    ],
)
def test_how_rough_a_victims_time_may_be(name, second, precision, joins):
    told = report("김민준", B, second, 700, precision=precision)
    assert len(ends([told], [row(B, 0, 700, name)])) == (1 if joins else 2)


def test_a_report_between_two_equal_rows_does_not_double_and_spares_both_payers():
    result = reconciled(
        [report("김민준", B, 0, 700, precision=DAY)], [listed(A, B, 0, 700), listed(C, B, 900, 700)]
    )
    assert (result.transfers.height, result.transfers["report"].count()) == (2, 1)
    assert victims(result) == [A, C]
    assert "fits 2 rows" in result.notices["message"].item()


def test_victims_of_one_amount_each_find_their_own_row():
    told = [report("김민준", B, 0, 700, "first"), report("박지훈", B, 900, 700, "second")]
    result = reconciled(told, [row(B, 0, 700, "박지훈"), row(B, 900, 700, "김민준")])
    assert result.transfers["report"].to_list() == ["second", "first"]


def test_equal_reports_in_one_file_are_two_and_in_two_files_one():
    told = report("김민준", B, 0, 700)
    assert len(ends([told, told], [told], [row(B, 0, 700)])) == 2
    assert ends([told], [report("김민준", None, 0, 700)]) == [(None, B)]


def test_a_report_gives_the_victims_own_statement_its_other_end():
    files = [report("김민준", B, 900, 700)], [row(A, 0, -700, "이서연")]
    result = reconciled(*files)
    assert result.transfers.select("from_account", "to_account", "inferred").rows() == [(A, B, True)]
    assert victims(result) == [A]
    assert len(ends(*files, [row(C, 5, -700, holder="김민준")])) == 3


def test_cash_and_vouchers_have_no_account():
    told = [report("김민준", None, 0, 700, channel=channel) for channel in ("cash", "voucher")]
    assert ends(told, [row(A, -60, -700)]) == [(A, None), (None, None), (None, None)]


def test_a_report_that_its_statement_lacks_is_noticed():
    result = reconciled([report("김민준", B, 0, 700)], [row(B, -DAY, 5), row(B, 0, 701), row(B, DAY, 5)])
    assert "has no deposit of 700 won" in result.notices["message"].item()


@pytest.mark.parametrize(
    ("payer", "holder", "second", "joins"),
    [
        ("김민준", "이서연", 5 * HOUR, True),
        ("김민준", None, 120, True),
        ("대출상환", "이서연", 120, True),
        ("김민준", None, 2 * HOUR, False),
        ("김민준", "박지훈", 0, False),
        ("홍길동", "이서연", 0, False),
        ("대출상환", None, 0, False),
    ],
)
def test_a_report_that_lost_its_account_finds_its_row_by_the_names(payer, holder, second, joins):
    result = reconciled([report("김민준", None, second, 700, to_name=holder)], [row(B, 0, 700, payer)])
    reported = result.transfers.drop_nulls("report").select("to_account", "inferred").rows()
    assert (reported, result.transfers.height) == (([(B, True)], 1) if joins else ([(None, False)], 2))


def test_names_do_not_choose_between_two_accounts():
    rows = [[row(account, 0, 700, "김민준", holder="이서연")] for account in (B, C)]
    assert len(ends([report("김민준", None, 0, 700, to_name="이서연")], *rows)) == 3


def test_a_corrected_time_is_a_second_payment_only_if_the_statement_has_one():
    first, second = ([report("김민준", B, time, 700)] for time in (0, 1200))
    paid, later = row(B, 0, 700, "김민준"), row(B, DAY, -10)
    one = reconciled(first, second, [paid, later])
    assert (one.transfers["report"].count(), one.transfers.height, one.notices.height) == (1, 2, 0)
    assert one.sources["transfer"][0] == one.sources["transfer"][1]
    assert (
        reconciled(first, second, [paid, row(B, 1200, 700, "김민준"), later]).transfers["report"].count() == 2
    )
    unknown = reconciled(first, second)
    assert unknown.transfers.height == 2 and "both are counted" in unknown.notices["message"].item()
