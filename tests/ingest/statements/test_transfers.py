from datetime import UTC, datetime

import polars as pl
import pytest

from ingest.readers import table
from records.money import LEDGER_ROWS, REPORTS
from tests.ingest.saving import FORMATS, as_parquet, read_saved, told

AT = datetime(2026, 3, 14, 14, 5, 7)
ENDS = ["at", "from_account", "to_account", "amount"]
REPORT = "사건번호,피해자,일시,수법,사칭기관,발신번호,교부방법,금액,입금은행,입금계좌,예금주"


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    "header",
    [
        "Time,From Account,to_account,AMOUNT,from_bank,to_bank",
        "거래일시,출금계좌,입금계좌,금액(원),출금은행,입금은행",
    ],
)
def test_a_table_of_transfers(tmp_path, header, form):
    suffix, save = FORMATS[form]
    rows = [header.split(","), [AT, "012-345", 3333012345678, 1500000.0, "국민은행", 90]]
    source = read_saved(tmp_path, save(rows), "invented" + suffix)
    assert source.ledger_rows.schema == LEDGER_ROWS
    assert source.ledger_rows.select(*ENDS, "row", "side", "balance").rows() == [
        (AT, "004:012345", "090:3333012345678", 1_500_000, 2, None, None)
    ]
    assert source.refusals == source.notices == []


def test_typed_columns_in_parquet(tmp_path):
    at = datetime(2026, 3, 14, 5, 5, 7, tzinfo=UTC)
    columns = {
        "time": [at] * 2,
        "from_account": [1, 2],
        "to_account": [3333012345678.0, 3.33e12],
        "amount": [5.0, 6.0],
        "tags": [[1], [2]],
    }
    source = read_saved(tmp_path, as_parquet(pl.DataFrame(columns)), "invented.parquet")
    assert source.ledger_rows.select(ENDS).rows() == [(AT, "1", "3333012345678", 5)]
    assert "rounded" in told(source.refusals)[3]


def test_each_bad_row_is_refused_or_kept_with_a_notice(tmp_path):
    rows = ["1,3.33E+12,5,", "1,ACC7,5,", "1,2,-5,", "1,2,,", "1,2,0.5,", ",,5,", "1,2,1,500,"]
    rows += ["1,,5,", "1,현금,5,", "1,2,5,가상은행", "1,3,5,가상은행"]
    lines = [
        "time,from_account,to_account,amount,to_bank",
        *(f"2026-03-14 14:05,{row}" for row in rows),
        "Total,,,30,",
    ]
    source = read_saved(tmp_path, "\n".join(lines))
    causes = ["rounded", "not an account", "above zero", "no amount", "fraction", "neither end", "quotes"]
    assert [refusal.row for refusal in source.refusals] == list(range(2, 9))
    assert all(cause in refusal.cause for cause, refusal in zip(causes, source.refusals, strict=True))
    assert source.ledger_rows.select("to_account", "channel").rows() == [
        (None, "transfer"),
        (None, "cash"),
        ("2", "transfer"),
        ("3", "transfer"),
    ]
    assert list(told(source.notices)) == [9, 11]


def test_newest_first_comes_out_oldest_first(tmp_path):
    lines = [
        "date,time,from,to,amount",
        "20260314,140500,2,3,3",
        "20260314,140500,1,2,2",
        "20260314,90100,0,1,1",
    ]
    rows = read_saved(tmp_path, "\n".join(lines)).ledger_rows
    assert rows.select("amount", pl.col("at").dt.hour(), "precision").rows() == [
        (1, 9, 60),
        (2, 14, 60),
        (3, 14, 60),
    ]


def test_a_flood_of_refusals_is_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "MOST_MESSAGES", 2)
    source = read_saved(tmp_path, "time,from_account,to_account,amount\n" + "2026-03-14,1,2,x\n" * 5)
    assert [refusal.row for refusal in source.refusals] == [2, 3, 4]
    assert "3 more rows, up to row 6" in source.refusals[-1].cause


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_reports(tmp_path, form):
    suffix, save = FORMATS[form]
    rows = [
        [
            "2026-1",
            "이가상",
            AT.replace(second=0),
            "기관사칭",
            "검찰",
            1012345678,
            "계좌이체",
            "천오백만 원",
            "NH농협",
            "302-0123-4567-81",
            "김모의",
        ],
        [
            "2026-2",
            "박허구",
            datetime(2026, 3, 15),
            "대출사기",
            "",
            "표시제한",
            "대면편취",
            "150만 원",
            "",
            "-",
            "",
        ],
        [
            "2026-3",
            "최창작",
            "2026년 3월 16일 오후 2시경",
            "",
            "",
            "1.01E+09",
            "",
            "₩30,000",
            "카뱅",
            "3.33E+12",
            "",
        ],
        ["2026-4", "정예시", "2026-03-17 10:00", "", "", "", "voucher", "약 100만", "", "", ""],
    ]
    source = read_saved(tmp_path, save([[*REPORT.split(","), "내용"], *rows]), "invented" + suffix)
    assert source.reports.schema == REPORTS and source.ledger_rows.is_empty() and source.calls.is_empty()
    assert source.reports.drop("sheet", "at").rows() == [
        (
            2,
            60,
            15_000_000,
            "transfer",
            None,
            "이가상",
            "011:3020123456781",
            "김모의",
            "2026-1",
            "기관사칭",
            "검찰",
            "01012345678",
        ),
        (3, 86_400, 1_500_000, "cash", None, "박허구", None, None, "2026-2", "대출사기", None, None),
        (4, 60, 30_000, "transfer", None, "최창작", None, None, "2026-3", None, None, None),
    ]
    assert list(told(source.notices)) == [4] and source.notices[0].cause.count("rounded") == 2
    assert told(source.refusals) == {5: "the amount '약 100만' is not a number of won"}


@pytest.mark.parametrize(
    "top", ["피해자,일시,교부방법,금액(만원)", "(단위: 만 원)\n피해자,일시,교부방법,금액"]
)
def test_amounts_in_a_larger_unit(tmp_path, top):
    source = read_saved(
        tmp_path, f"{top}\n가,2026-03-14,현금,150\n나,2026-03-14,현금,1.5\n다,2026-03-14,현금,2만"
    )
    assert source.reports["amount"].to_list() == [1_500_000, 15_000, 20_000]


def test_calls_with_an_amount_beside_them_are_still_calls(tmp_path):
    assert read_saved(tmp_path, "일시,피해금액,녹취록\n2026-03-14,100,여보세요").calls["text"].to_list() == [
        "여보세요"
    ]
