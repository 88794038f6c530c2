"""Redacted copies of invented tables, in every format."""

from pathlib import Path

import polars as pl
import pytest

from ingest.readers.blanking import without
from ingest.readers.files import read_opened
from ingest.readers.kept import _locked_workbook, _locked_zip, reopen
from ingest.readers.source import LockedError
from ingest.readers.walking import Opened
from records.errors import RingtraceError
from tests.ingest.saving import FORMATS, as_csv, as_json, as_parquet, as_records, as_xlsx
from tests.ringtrace.traces import among

WORD = "보라색기린"
CALLS = [
    ["id", "text", "memo"],
    ["a", '첫째 통화, "인용"도 <있어요>', "가"],
    ["b", f"{WORD} 이야기\n둘째 줄", f"{WORD} 메모"],
    ["c", "=셋째 통화", "다"],
]
TURNS = [["call_id", "speaker", "text"]] + [
    [call, who, WORD if call == "b" else f"{call} {who}의 말"] for who in ("고객", "상담원") for call in "abc"
]


def as_categorical(rows):
    return as_parquet(pl.DataFrame(as_records(rows)).with_columns(pl.last().cast(pl.Categorical)))


EVERY = FORMATS | {
    "old line ends": (".csv", lambda rows: b"sep=,\r" + as_csv(rows).replace(b"\r\n", b"\r")),
    "page": (".html", FORMATS["html"][1]),
    "parquet": (".parquet", as_categorical),
    "json": (".json", lambda rows: as_json({"count": 3, "calls": as_records(rows)}).encode()),
    "json rows": (".json", lambda rows: as_json(rows).encode()),
    "json columns": (".json", lambda rows: as_json({c[0]: c[1:] for c in zip(*rows, strict=True)}).encode()),
    "json lines": (".jsonl", lambda rows: "\n".join(map(as_json, as_records(rows))).encode()),
}


def redact(file, name="b", copy=0):
    found = read_opened(file, None)
    return without(file, found, found.calls["name"].eq(name).arg_true().to_list(), None, copy)


@pytest.mark.parametrize("rows", [CALLS, TURNS], ids=["calls", "turns"])
@pytest.mark.parametrize("form", EVERY)
def test_the_other_rows_keep_their_places(form, rows):
    suffix, save = EVERY[form]
    file = Opened(Path(f"invented{suffix}"), save(rows))
    copy = redact(file)
    assert among([WORD], [file.content]) and not among([WORD], [copy])
    before, after = read_opened(file, None), read_opened(Opened(file.path, copy), None)
    assert after.calls.equals(before.calls.filter(pl.col("name") != "b")) and not after.refusals
    assert redact(file, copy=1) != copy


def test_separated_text_keeps_every_other_byte():
    content = as_csv([["제목"], *CALLS], ";", "cp949")
    erased = as_csv([CALLS[2]], ";", "cp949")
    assert redact(Opened(Path("a.csv"), content)) == content.replace(erased, b'""\r\n')


def test_the_same_row_of_another_sheet_stays_and_so_does_money():
    others = [CALLS[0], ["x", "하나", ""], ["y", "둘", ""]]
    money = [
        ["일시", "출금계좌", "입금계좌", "금액"],
        ["2026-03-01 10:00:01", "000-11-22233", "000-44-55566", 900],
    ]
    path = Path("book.xlsx")
    after = read_opened(Opened(path, redact(Opened(path, as_xlsx(one=others, two=CALLS, money=money)))), None)
    assert after.calls.select("name", "row").rows() == [("x", 2), ("y", 3), ("a", 2), ("c", 4)]
    assert after.ledger_rows["amount"].to_list() == [900]


def test_a_copy_that_would_read_differently_is_refused():
    rows = [
        ["id", "text"],
        *(["b", f"{n}째 말"] for n in range(5)),
        ["a", "하나"],
        ["a", "둘"],
        ["c", "셋"],
        ["d", "넷"],
    ]
    with pytest.raises(RingtraceError, match="would read differently"):
        redact(Opened(Path("a.csv"), as_csv(rows)))


@pytest.mark.parametrize("name", ["case.zip/a.csv", "a.xlsx"])
def test_what_came_locked_stays_locked(name):
    path, word = Path(name), "열려라"
    locked = (
        _locked_zip("a.csv", as_csv(CALLS), word) if "zip" in name else _locked_workbook(as_xlsx(CALLS), word)
    )
    kept = reopen(path, locked, word)
    copy = kept.lock(redact(kept.file))
    with pytest.raises(LockedError):
        reopen(path, copy, None)
    assert read_opened(reopen(path, copy, word).file, None).calls["name"].to_list() == ["a", "c"]
