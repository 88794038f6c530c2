from datetime import datetime
from pathlib import Path

import pytest

from ingest.readers import read_labelled
from ingest.readers.formats import markup
from tests.ingest.saving import FORMATS, as_parquet, as_xls, as_xlsx, read_saved

CALLS = [
    ["id", "일시", "발신번호", "내용", "label"],
    [7, datetime(2026, 3, 14, 14, 5), 1012345678, "여보세요", 1],
]


@pytest.mark.parametrize(
    ("suffix", "save"), [FORMATS["xlsx"], FORMATS["xls"], FORMATS["html"], (".parquet", as_parquet)]
)
def test_calls_in_any_table(tmp_path, suffix, save):
    source = read_saved(tmp_path, save(CALLS), "calls" + suffix)
    assert source.calls.rows() == [("7", "여보세요", datetime(2026, 3, 14, 14, 5), "01012345678", None, 2)]
    assert read_labelled(source.path).select("text", "label").rows() == [("여보세요", 1)]


def test_calls_on_several_sheets_keep_apart(tmp_path):
    source = read_saved(tmp_path, as_xlsx(a=[["text"], ["가"]], b=[["text"], ["나"]]), "calls.xlsx")
    assert source.calls.select("name", "text").rows() == [("calls-a", "가"), ("calls-b", "나")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "2026.03.14 14:05, 통화, 3분\n입금 날짜, 금액, 계좌를 알려 주세요\n네"),
        ("a.csv", "제목,분류,내용\n입금 요구,대출,시간이 없어요"),
    ],
)
def test_talk_of_money_is_no_table_of_money(tmp_path, name, text):
    assert read_saved(tmp_path, text, name).calls.height == 1


def test_a_locked_workbook(tmp_path):
    plain = as_xls(CALLS)
    after_first_record = plain.index(b"\x09\x08\x10\x00") + 20
    locked_xls = plain[:after_first_record] + b"\x2f\x00" + plain[after_first_record + 2 :]
    locked_xlsx = plain[:512] + "EncryptedPackage".encode("utf-16-le")
    for name, content in (("a.xls", locked_xls), ("a.xlsx", locked_xlsx)):
        assert "protected by a password" in read_saved(tmp_path, content, name).cause


@pytest.mark.parametrize("form", ["xlsx", "xls"])
def test_a_workbook_cut_short(tmp_path, form):
    suffix, save = FORMATS[form]
    assert "damaged or cut short" in read_saved(tmp_path, save(CALLS)[:1500], "a" + suffix).cause


def test_a_page_is_laid_out_as_excel_would():
    page = (
        "<title>x</title><h1>제목</h1><p>계좌번호: <b>1</b><table><tr><td><table>"
        "<tr><th rowspan=2>a<th colspan=2>b<br>c<th>d<tr><td>e &amp; f<td><td>g</table></table>"
    )
    (sheet,) = markup.sheets(Path("a.xls"), page.encode())
    assert sheet.top == [["제목"], ["계좌번호: 1"], [""], ["a", "b c", "", "d"], ["", "e & f", "", "g"]]


def test_excel_2003_xml():
    page = (
        '<?xml version="1.0"?><Workbook><DocumentProperties><Author>x</Author></DocumentProperties>'
        '<Worksheet ss:Name="가"><Table><Row ss:Index="2"><Cell><Data>a</Data></Cell>'
        '<Cell ss:Index="3"><Data>b</Data></Cell></Row></Table></Worksheet></Workbook>'
    )
    (sheet,) = markup.sheets(Path("a.xls"), page.encode())
    assert (sheet.name, sheet.top) == ("가", [[], ["a", "", "b"]])
