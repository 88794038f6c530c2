import random
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.readers import read_labelled
from records.errors import RingtraceError
from tests.ingest.saving import as_xlsx, read_saved, told

TITLE = "계좌번호: 123-456-789012"
KB = "거래일시,적요,보낸분/받는분,출금액,입금액,잔액"
IBK = "거래일시,출금,입금,거래후잔액,상대계좌번호,상대은행,상대계좌예금주명"
ROW = "2026-03-14 09:00,이체,이가상,0,100,100"


@pytest.fixture
def statement(tmp_path):
    return lambda *lines, name="invented.csv": read_saved(tmp_path, "\n".join(lines), name)


def test_a_gap_is_reported_with_its_row_and_the_rows_are_kept(statement):
    source = statement(TITLE, KB, "2026-03-16,,가,30,0,20", "2026-03-15,,나,0,5,", "2026-03-14,,다,0,100,100")
    assert source.ledger_rows.select("row", "precision").rows() == [(5, 86_400), (4, 86_400), (3, 86_400)]
    assert source.refusals == []
    assert told(source.notices) == {
        3: "the balance is 20 but row 5 leads to 75, a gap of -55 won; rows may be missing between them"
    }


@given(
    st.lists(st.tuples(st.integers(0, 2), st.sampled_from([-2, -1, 1, 2, 7])), min_size=1, max_size=9),
    st.integers(),
)
def test_the_balance_orders_the_rows_of_one_minute(tmp_path_factory, moves, seed):
    moves.sort(key=lambda move: move[0])
    balances = accumulate(change for _, change in moves)
    lines = [
        f"2026-03-14 09:0{minute},,,{max(-change, 0)},{max(change, 0)},{balance}"
        for (minute, change), balance in zip(moves, balances, strict=True)
    ]
    random.Random(seed).shuffle(lines)
    source = read_saved(
        tmp_path_factory.getbasetemp(), "\n".join([TITLE, KB, "2026-03-14 08:00,,,0,5,0", *lines])
    )
    rows = source.ledger_rows
    assert source.notices == [] and rows.height == len(moves) + 1 and rows["at"].is_sorted()
    changes = [amount if side == "to" else -amount for amount, side in rows.select("amount", "side").rows()]
    assert rows["balance"].diff().to_list()[1:] == changes[1:]


def test_no_row_is_lost_silently(statement):
    source = statement(
        TITLE,
        KB,
        ROW,
        "2026-03-14 09:01,신규,,0,0,100",
        "어제,이체,가,10,0,90",
        ",이체,가,10,0,80",
        "2026-03-14 09:04,이체,가,10.5,0,70",
        "2026-03-14 09:05,이체,가,10,10,70",
        "2026-03-14 09:06,이체,가,1,000,0,",
        "2026-03-14 25:00,이체,합계,10,0,60",
        "2026-03-14 09:08,이체,가",
        "총 8건,,,50,110,",
        "※ 참고용입니다",
    )
    assert source.ledger_rows["row"].to_list() == [3]
    assert told(source.notices) == {4: "the row moves no money, so it is no transfer"}
    causes = {
        5: "the time",
        6: "no time",
        7: "fraction",
        8: "both",
        9: "quotes",
        10: "the time",
        11: "no amount",
    }
    assert told(source.refusals).keys() == causes.keys()
    assert all(causes[row] in cause for row, cause in told(source.refusals).items())


@pytest.mark.parametrize(
    ("header", "cells", "sides"),
    [
        ("보낸분/받는분,출금액,입금액", ["가,-30,0,70", "가,-20,0,50"], ["from", "from"]),
        ("보낸분/받는분,출금액,입금액", ["가,30,0,70", "가,-30,0,100"], ["from", "to"]),
        ("보낸분/받는분,출금액,입금액", ["가,0,30,70", "가,-30,0,100"], ["to", "to"]),
        ("내용,거래구분,구분,거래금액", ["가,,입금,30,70", "가,,출금,20,50"], ["to", "from"]),
    ],
)
def test_which_way_the_money_went(statement, header, cells, sides):
    source = statement(
        TITLE, f"거래일시,{header},잔액", *(f"2026-03-1{day},{row}" for day, row in enumerate(cells))
    )
    assert (source.ledger_rows["side"].to_list(), source.notices) == (sides, [])


@pytest.mark.parametrize(
    ("how", "name", "channel"),
    [
        ("CD출금", "", "cash"),
        ("현금카드 출금", "", "cash"),
        ("", "ATM 출금", "cash"),
        ("출금", "ATM 가상역점", "cash"),
        ("이자영", "Batman", "transfer"),
        ("ATM이체", "가", "transfer"),
        ("전자금융", "이자영", "transfer"),
        ("전자금융", "김현금", "transfer"),
        ("ATM수수료", "", "bank"),
        ("입금", "입출금통장 이자", "bank"),
        ("체크카드", "가상마트", "card"),
        ("현금IC", "가상마트", "card"),
        ("체크카드", "문화상품권", "voucher"),
    ],
)
def test_channels(statement, how, name, channel):
    assert statement(TITLE, KB, f"2026-03-14,{how},{name},5,0,0").ledger_rows["channel"].to_list() == [
        channel
    ]


@pytest.mark.parametrize("number", ["3.33E+12", "3,33301E+12", 3.33301e12, "3330000000000"])
def test_a_rounded_number_leaves_the_other_end_unknown(tmp_path, number):
    rows = [[TITLE], IBK.split(","), ["2026-03-14 09:00", 5, 0, 0, number, "카카오뱅크", "이가상"]]
    source = read_saved(tmp_path, as_xlsx(rows), "invented.xlsx")
    assert source.ledger_rows.select("to_account", "to_name", "amount").rows() == [(None, "이가상", 5)]
    assert "rounded the account number" in told(source.notices)[3]


def test_a_masked_or_own_number_is_not_the_other_end(statement):
    rows = statement(
        TITLE, IBK, "2026-03-14,0,5,5,110-***-123456,신한,", "2026-03-15,0,5,10,123456789012,,가"
    ).ledger_rows
    assert rows.select("from_account", "from_name").rows() == [(None, "110-***-123456"), (None, "가")]


@pytest.mark.parametrize(
    ("title", "account", "holder"),
    [
        ("[계좌번호] 123 456 789012 [예금주] 김모의 님", "004:123456789012", "김모의"),
        ("계좌번호,:,'0123456789,성명,:,(주)가상상사", "004:0123456789", "(주)가상상사"),
        ("조회계좌 : 보통예금 123-456-789012 / 잔액 : 1000000원", "004:123456789012", None),
        ("계좌번호,123456789012.0,예금주,,조회기간,2026.03.01", "004:123456789012", None),
        ("예금주: 김하나 계좌번호: 123-456-789012(우리아이통장)", "004:123456789012", "김하나"),
        ("계좌번호,보통예금:123.456.789012 (우리 아이 통장)", "004:123456789012", None),
        ("계좌번호: 123-456-789012 2026년 3월", "004:123456789012", None),
        (
            "계좌번호,조회일시,잔액,예금주\n123-456-789012,2026-03-31,100,김모의\n\n",
            "004:123456789012",
            "김모의",
        ),
        ("Account No.: 123-456-789012,Name: Kim Mo Ui", "004:123456789012", "Kim Mo Ui"),
    ],
)
def test_titles(statement, title, account, holder):
    source = statement(title, KB, ROW)
    assert (source.ledger_rows.select("to_account", "to_name").row(0), source.notices) == (
        (account, holder),
        [],
    )


@pytest.mark.parametrize(
    ("title", "name", "account", "notice"),
    [
        ("", "국민_123456-01-234567_20260314", "004:12345601234567", "from the file's name"),
        ("계좌번호: 1.23E+11", "계좌 123456789012", "004:123456789012", "from the file's name"),
        ("계좌번호: 123-***-**9012", "123-456-789012", "004:123456789012", "from the file's name"),
        ("123-456-789012 거래내역 2026-03-14", "a", "004:123456789012", "has no label"),
        ("케이뱅크 거래내역,계좌번호,100-123-456789", "a", "089:100123456789", "the title says 케이뱅크"),
    ],
)
def test_what_the_title_does_not_plainly_say_is_never_assumed_silently(
    statement, title, name, account, notice
):
    source = statement(title, KB, ROW, name=f"{name}.csv")
    assert source.ledger_rows["to_account"].to_list() == [account]
    assert notice in told(source.notices)[None]


@pytest.mark.parametrize(
    ("title", "name", "cause"),
    [
        ("", "KB_20260314101502", "'KB_20260314101502 계좌 123-456-789012.csv'"),
        ("고객센터 02-1234-5678", "2026-03-14-1015", "does not say whose account"),
        ("예금주: 김모의", "010-1234-5678", "does not say whose account"),
        ("계좌번호,3.33E+12", "a", "rounded"),
        ("계좌번호,3333010000000", "a", "rounded"),
        ("계좌번호,123-456-789012,계좌번호,123-456-789013", "a", "several accounts"),
    ],
)
def test_a_statement_with_no_sure_account_is_refused(statement, title, name, cause):
    assert cause in statement(title, KB, ROW, name=f"{name}.csv").cause


def test_statements_one_below_another(statement):
    source = statement(
        *(TITLE, KB, ROW, KB, "2026-03-14 09:01,,,0,1,101"),
        *("계좌번호,999-456-789012", KB, "2026-03-14 09:02,,,0,2,2"),
        *("합계,,,0,2,", "계좌번호,777-456-789012", IBK, "2026-03-14 09:03,0,3,3,,,"),
        *("계좌번호,555-456-789012", "날짜,입금,출금,남은돈", "2026-03-14 09:04,4,0,4"),
    )
    assert source.ledger_rows.select("row", "to_account", "amount").rows() == [
        (3, "004:123456789012", 100),
        (5, "004:123456789012", 1),
        (8, "004:999456789012", 2),
        (12, "003:777456789012", 3),
    ]
    assert source.notices == [] and "no known layout" in told(source.refusals)[13]


def test_several_sheets(tmp_path):
    body = [KB.split(","), ROW.split(",")]
    sheets = {"표지": [["제출 자료"]], "가": [[TITLE], *body], "999-456-789012": body, "나": body, "빈": []}
    source = read_saved(tmp_path, as_xlsx(**sheets), "invented.xlsx")
    assert source.ledger_rows.select("sheet", "row", "to_account").rows() == [
        ("가", 3, "004:123456789012"),
        ("999-456-789012", 2, "004:999456789012"),
    ]
    assert [notice.sheet for notice in source.notices] == ["표지", "999-456-789012"]
    (refusal,) = source.refusals
    assert "invented.xlsx, sheet 나: the statement does not say whose" in str(refusal)


def test_a_statement_is_no_table_of_calls(statement, tmp_path):
    statement(TITLE, "거래일자,거래시간,적요,출금,입금,내용,잔액,거래점,label", "20260314,90507,,0,5,가,5,,1")
    with pytest.raises(RingtraceError, match="transfers or reports, not calls"):
        read_labelled(tmp_path / "invented.csv")


def test_an_unreadable_balance_costs_no_row(statement):
    source = statement(TITLE, KB, "2026-03-14 09:00,이체,이가상,0,100,####")
    assert source.ledger_rows.select("amount", "balance").rows() == [(100, None)]
    assert "kept with no balance" in told(source.notices)[3]
