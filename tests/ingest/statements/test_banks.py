"""One invented history of an account, as each bank would export it."""

from datetime import datetime

import pytest

from records.money import LEDGER_ROWS
from tests.ingest.saving import FORMATS, read_saved

# at, change, balance, name, description, the other account
HISTORY = [
    (datetime(2026, 3, 14, 9, 5, 7), 1_500_000, 1_510_000, "이가상", "타행이체", "110-000-111222"),
    (datetime(2026, 3, 14, 14, 5, 9), -900_000, 610_000, "박허구", "전자금융", "110-000-333444"),
    (datetime(2026, 3, 14, 14, 5, 9), -600_000, 10_000, "", "ATM출금", ""),
    (datetime(2026, 3, 15, 0, 0, 3), 12, 10_012, "", "예금이자", ""),
]
CELLS = {
    "at": lambda at, *_: f"{at:%Y.%m.%d %H:%M:%S}",
    "typed": lambda at, *_: at,
    "date": lambda at, *_: f"{at:%Y-%m-%d}",
    "time": lambda at, *_: at.time(),
    "out": lambda _, change, *__: f"{max(-change, 0):,}",
    "in": lambda _, change, *__: change if change > 0 else "",
    "signed": lambda _, change, *__: f"{change:,}",
    "way": lambda _, change, *__: "입금" if change > 0 else "출금",
    "balance": lambda *row: f"{row[2]:,}",
    "name": lambda *row: row[3],
    "how": lambda *row: row[4],
    "other": lambda *row: row[5],
    "bank": lambda *row: "신한은행" if row[5] else "",
    "": lambda *_: "",
}
BANKS = {
    "kb": (
        "004:12345601234567",
        [
            ["조회기간", "2026.03.01 ~ 2026.03.31"],
            ["계좌번호", "123456-01-234567", "", "예금주", "김모의"],
            [],
            [],
        ],
        "거래일시=at,적요=how,보낸분/받는분=name,송금메모=,출금액=out,입금액=in,잔액=balance,거래점=,구분=",
    ),
    "shinhan": (
        "088:110123456789",
        [["거래내역조회"], ["계좌번호 : 110-123-456789"], ["고객명 : 김모의"]],
        "거래일자=date,거래시간=time,적요=how,출금(원)=out,입금(원)=in,내용=name,잔액(원)=balance,거래점=",
    ),
    "woori": (
        "020:1002123456789",
        [
            ["우리은행 거래내역조회"],
            ["계좌번호 : 1002-123-456789   예금주 : 김모의"],
            ["조회기간 : 2026.03.01~2026.03.31"],
        ],
        "No.=,거래일시=at,적요=how,기재내용=name,지급(원)=out,입금(원)=in,"
        "거래후 잔액(원)=balance,취급점=,메모=",
    ),
    "hana": (
        "081:12345678901207",
        [["예금주명", "계좌번호", "조회기간"], ["김모의", "123-456789-01207", "2026-03-01 ~ 2026-03-31"], []],
        "거래일시=typed,적요=how,의뢰인/수취인=name,입금=in,출금=out,거래후잔액=balance,구분=,거래점=",
    ),
    "nonghyup": (
        "011:3020123456781",
        [["입출금거래내역"], ["", "계 좌 번 호", "", "302-0123-4567-81"], ["", "예 금 주 명", "", "김모의"]],
        "순번=,거래일시=at,출금금액=out,입금금액=in,"
        "거래후잔액=balance,거래내용=how,거래기록사항=name,거래점=",
    ),
    "nonghyup at the counter": (
        "011:3520123456783",
        [["가상농협 본점"], *[[]] * 14, ["계좌번호: 352-0123-4567-83 (김모의)"], []],
        "순 번=,거래일자=date,시간=time,찾으신금액=out,맡기신금액=in,남은금액=balance,"
        "거래내용=how,기록사항=name,연동은행=bank,연동입금계좌번호=other,거래점=",
    ),
    "kakao": (
        "090:3333*****4567",
        [
            ["", "카카오뱅크 거래내역"],
            [],
            ["", "성명", "김모의", "", "조회기간"],
            ["", "계좌번호", "3333-**-***4567"],
        ],
        "=,거래일시=at,구분=way,거래금액=signed,거래 후 잔액=balance,거래구분=how,내용=name,메모=",
    ),
    "toss": (
        "092:100012345678",
        [["김모의님의 거래내역"], ["계좌번호", "토스뱅크 1000-1234-5678"]],
        "거래 일시=at,적요=name,거래 유형=how,거래 기관=bank,계좌번호=other,"
        "거래 금액=signed,거래 후 잔액=balance,메모=",
    ),
    "ibk": (
        "003:01012345601011",
        [["계좌번호:010-123456-01-011  조회기준일:2026-03-31\n예금주명:김모의  예금종류:보통예금"]],
        "거래일시=at,출금=out,입금=in,거래후 잔액=balance,거래내용=,상대계좌번호=other,상대은행=bank,"
        "거래구분=how,상대계좌예금주명=name",
    ),
}


def export(bank, history):
    _, title, columns = BANKS[bank]
    names, cells = zip(*(column.split("=") for column in columns.split(",")), strict=True)
    totals = [{"out": "1,500,000", "in": "1,500,012", "name": "합계"}.get(cell, "") for cell in cells]
    return [*title, names, *([CELLS[cell](*row) for cell in cells] for row in history), totals]


def check(source, bank, rows_in_file):
    own, title, columns = BANKS[bank]
    assert (source.refusals, source.notices, source.calls.height) == ([], [], 0)
    rows = source.ledger_rows
    assert rows.schema == LEDGER_ROWS
    first, second = ("088:110000111222", "088:110000333444") if "=other" in columns else (None, None)
    assert rows.select("from_account", "from_name", "to_account", "to_name", "side", "channel").rows() == [
        (first, "이가상", own, "김모의", "to", "transfer"),
        (own, "김모의", second, "박허구", "from", "transfer"),
        (own, "김모의", None, None, "from", "cash"),
        (None, None, own, "김모의", "to", "bank"),
    ]
    assert rows.select("at", "amount", "balance", "precision").rows() == [
        (at, abs(change), balance, 1) for at, change, balance, *_ in HISTORY
    ]
    assert rows["row"].to_list() == [len(title) + 1 + row for row in rows_in_file]


@pytest.mark.parametrize("bank", BANKS)
def test_each_bank_oldest_first(tmp_path, bank):
    check(read_saved(tmp_path, export(bank, HISTORY)), bank, [1, 2, 3, 4])


@pytest.mark.parametrize(
    ("bank", "form"),
    [
        (bank, form)
        for bank in BANKS
        for form in (FORMATS if bank in ("shinhan", "hana", "kakao") else ["xlsx"])
    ],
)
def test_newest_first_in_any_format(tmp_path, bank, form):
    suffix, save = FORMATS[form]
    check(read_saved(tmp_path, save(export(bank, HISTORY[::-1])), "invented" + suffix), bank, [4, 3, 2, 1])
