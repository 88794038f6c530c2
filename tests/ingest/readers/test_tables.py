from datetime import datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.readers import read_labelled
from ingest.transcript import prepare
from records.errors import RingtraceError
from tests.ingest.saving import as_csv, read_saved, saved


@pytest.fixture
def table(tmp_path):
    return lambda text: read_saved(tmp_path, text, "calls.csv")


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ('id,start time,caller,text\n007,2026-03-14 14:05,010-1234-5678,"네, 저예요"', 2),
        ("Call ID;통화 일시;발신번호;통화 내용\r\n007;2026.03.14 오후 2:05;1012345678;네, 저예요\r\n", 2),
        ("sep=|\nID|날짜|시간|CALLER|Script\n007|2026년 3월 14일|14:05|+82 10 1234 5678|네, 저예요", 2),
        (
            "녹취록\n\nid\t일시\tcaller\t내용\n\t\t\n007\t20260314 1405\t01012345678\t네, 저예요\t\n",
            5,
        ),
    ],
)
def test_one_call_however_saved(table, text, row):
    source = table(text)
    assert source.calls.rows() == [
        ("007", "네, 저예요", datetime(2026, 3, 14, 14, 5), "01012345678", None, row)
    ]
    assert source.refusals == []


def test_names_without_an_id_column(table):
    assert table("text\n가").calls["name"].to_list() == ["calls"]
    assert table("text\n가\n\n나").calls["name"].to_list() == ["calls-2", "calls-4"]


def test_a_stray_quote_swallows_no_row(table):
    source = table('id,text\n1,"열고 안 닫음\n2,5" 화면\n3,"두\n줄"\n4,\n4,"네"라고 함')
    assert source.calls["text"].to_list() == ['"열고 안 닫음', '5" 화면', "두\n줄", "", '"네"라고 함']


def test_bad_rows_are_refused_one_by_one(table):
    rows = ["03/04/2026,,가", ",1.01E+09,나", ",,다,라", "마", ",," + "바" * 1_000_001, ",표시제한,사"]
    source = table("\n".join(["time,caller,text", *rows]))
    assert source.calls.select("text", "caller").rows() == [("사", None)]
    assert [refusal.row for refusal in source.refusals] == [2, 3, 4, 5, 6]
    for refusal, cause in zip(
        source.refusals, ["day first", "rounded", "has 4", "has 1", "longer"], strict=True
    ):
        assert cause in str(refusal)


def test_turns_are_gathered_by_call(table):
    source = table(
        "id,call_id,speaker,start,text\n1,b,고객,0,가\n2,a,1,0,나\n3,b,안내 소리,45000,다\n4,,고객,0,라"
    )
    texts, turns = prepare(source.calls.select(call="name", text="text"))
    assert texts.rows() == [("b", "가\n다"), ("a", "나")]
    assert turns["speaker"].to_list() == ["고객", "안내 소리", "화자 1"]
    assert source.calls["at"].null_count() == 2
    assert [(refusal.row, refusal.cause) for refusal in source.refusals] == [(5, "the turn has no call id")]


def test_a_call_is_never_read_without_one_of_its_turns(table):
    source = table("id,speaker,text\na,고객,가\na,고객,나,다\nb,고객,라")
    assert source.calls["name"].to_list() == ["b"]
    assert [refusal.row for refusal in source.refusals] == [2, 3]


@given(st.lists(st.text('가a ,;|\t"\r\n', max_size=12), min_size=1, max_size=6), st.sampled_from(",;|\t"))
def test_reads_back_what_csv_writes(tmp_path_factory, texts, separator):
    source = read_saved(
        tmp_path_factory.getbasetemp(), as_csv([("id", "text"), *enumerate(texts)], separator)
    )
    assert source.calls["text"].to_list() == texts


def test_labelled_calls(tmp_path):
    calls = read_labelled(saved(tmp_path, "text,Label\n고객: 돈 보내요,피싱\n돈보내요.,TRUE\n잘 지내요,0"))
    assert calls.columns == ["name", "text", "label", "group", "source", "scam_type"]
    assert calls["label"].equals(pl.Series([1, 1, 0], dtype=pl.Int8), check_dtypes=True)


def test_labelled_turns(tmp_path):
    calls = read_labelled(saved(tmp_path, "id,speaker,text,label,group\na,A,가,1,g\na,B,나,,g"))
    assert calls.select("name", "label", "group").rows() == [("a", 1, "g")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("text\n가", "no label column"),
        ("text,label\n가,1\n나,글쎄", "row 3: the label '글쎄' is not known"),
        ("text,label\n가,", "row 2: the label '' is not known"),
        ("id,speaker,text,label\na,A,가,1\na,B,나,0", "different labels"),
    ],
)
def test_bad_labels_stop_training(tmp_path, text, cause):
    with pytest.raises(RingtraceError, match=cause):
        read_labelled(saved(tmp_path, text))
