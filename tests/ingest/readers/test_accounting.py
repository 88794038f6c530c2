import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.readers import Refusal, limits, read
from ingest.transcript import prepare
from tests.ingest.forms import FORMS
from tests.ingest.saving import as_csv, as_json, as_xlsx, as_zip, read_saved, saved

STATEMENT = [
    ["계좌번호: 123-456-789012"],
    [],
    ["거래일시", "기재내용", "지급", "입금", "거래후잔액"],
    ["2026-03-14 14:05", "가", "", "1000", "1000"],
    ["2026-03-14 14:06", "나", "0", "0", "1000"],
    ["어제", "다", "500", "", "500"],
    ["2026-03-14 14:08", "라", "100", "", "400"],
    ["합계", "", "600", "1000", ""],
]
UNKNOWN = [["날짜", "나간 돈", "남은 돈"], ["2026-03-14", "1", "2"], ["2026-03-15", "1", "1"]]


def counts(source):
    return source.rows_read, source.rows_kept, source.rows_refused, source.rows_passed_over


def test_every_row_of_a_workbook_is_counted(tmp_path):
    turns = [["id", "speaker", "text"], ["a", "A", "가"], ["a", "B", "나"], ["", "A", "다"]]
    source = read_saved(tmp_path, as_xlsx(a=STATEMENT, b=turns, c=UNKNOWN, d=[["표지"]]), "a.xlsx")
    assert (source.form, source.holds) == ("Excel", ("statement", "calls"))
    assert counts(source) == (3 + 3 + 3, 2 + 2, 1 + 1 + 3, 5 + 1 + 1)
    assert [refusal.unmapped.header for refusal in source.refusals if refusal.unmapped] == UNKNOWN[:1]


def test_refusals_past_those_listed_are_counted(tmp_path):
    source = read_saved(tmp_path, "id,text\n1,가\n" + "너무,많은,칸\n" * 1500)
    assert counts(source) == (1501, 1, 1500, 1)


def test_an_unknown_table_shows_its_first_rows_masked(tmp_path):
    table = read_saved(tmp_path, "목록\n번호,말\n1,비밀번호는 4821 입니다\n2").unmapped
    assert (table.header, table.rows) == (["번호", "말"], [["1", "비밀번호는 **** 입니다"], ["2", ""]])
    assert (table.kind, table.columns) == ("calls", {"text": ["말"]})


def rewritten(workbook, *changes):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for old, new in changes:
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    return as_zip(parts)


def test_a_workbook_is_measured_by_its_cells_not_by_what_it_declares(tmp_path, monkeypatch):
    book = as_xlsx([["text"], *[["가" * 10_000]] * 100])
    far = rewritten(book, (b'<c r="A101"', b'<c r="XFD1048576"'))
    assert "reaches cell XFD1048576" in read_saved(tmp_path, far, "a.xlsx").cause
    declared = rewritten(book, (b'uniqueCount="2"', b'uniqueCount="99999999999"'))
    assert "30,000,000 texts" in read_saved(tmp_path, declared, "a.xlsx").cause
    styled = rewritten(
        book, (b"A1:A101", b"A1:XFD1048576"), (b"</row></sh", b'<c r="XFD1048576" s="0"/></row></sh')
    )
    assert read_saved(tmp_path, styled, "a.xlsx").calls.height == 100
    monkeypatch.setattr(limits, "UNPACKED_TABLE_BYTES", limits.MB)
    assert "its text is larger" in read_saved(tmp_path, book, "a.xlsx").cause


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("LINES", "turns.csv"),
        ("LINES", "turns.parquet"),
        ("CELLS", "turns.csv"),
        ("CELLS", "turns.jsonl"),
        ("PAGE_CELLS", "turns.xls"),
        ("SEGMENTS", "whisper.srt"),
        ("JSON_VALUES", "whisper.json"),
    ],
)
def test_past_a_limit(tmp_path, monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 3)
    assert "it has more than 3 " in read_saved(tmp_path, FORMS[name][0], name).cause


def test_the_depth_of_json(tmp_path):
    def nested(depth):
        return read_saved(tmp_path, '{"text": "가", "x": ' + "[" * depth + "]" * depth + "}", "a.json")

    assert nested(limits.JSON_DEPTH - 1).calls.height == 1
    assert "nested more than 200 deep" in nested(limits.JSON_DEPTH + 1).cause


def check(folder, name, content):
    """A result whose rows add up, or a refusal."""
    results = list(read([saved(folder, content, name)], password="x"))
    assert results
    for found in results:
        if isinstance(found, Refusal):
            assert found.cause
        else:
            assert found.rows_read == found.rows_kept + found.rows_refused
            assert found.rows_passed_over >= 0
            seconds = prepare(found.calls.select(call="name", text="text"))[1]["second"]
            assert (seconds.drop_nulls() >= 0).all()


FILES = {
    name: content.encode() if isinstance(content, str) else content for name, (content, *_) in FORMS.items()
}
FILES |= {
    "statement.csv": as_csv(STATEMENT),
    "case.zip": as_zip({"a.txt": "가", "b.zip": as_zip({"c.csv": "text\n나"})}),
}
del FILES["turns.parquet"]  # its parser is not ours
PIECES = [
    *b',;\t"\n\r:[]{}<>-.09\0\xff'.decode("latin-1"),
    "",
    "-->",
    "<td>",
    "<![",
    "null",
    "1e999",
    "9" * 30,
]
EDITS = st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(PIECES))


@settings(max_examples=3 * settings().max_examples)
@given(st.sampled_from(sorted(FILES)), st.lists(EDITS, min_size=1, max_size=4))
def test_any_damage(tmp_path_factory, name, edits):
    content = FILES[name]
    is_text = isinstance(FORMS.get(name, [b""])[0], str) or name.endswith(".csv")
    text = content.decode("utf-8" if is_text else "latin-1")
    for place, length, piece in edits:
        start = int(place * len(text))
        text = text[:start] + piece + text[start + length :]
    check(tmp_path_factory.getbasetemp(), name, text.encode("utf-8" if is_text else "latin-1"))


KEYS = ["text", "id", "speaker", "start", "end", "time", "segments", "results", "items", "transcripts"]
KEYS += ["chunks", "timestamp", "columns", "data", "0"]
VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "가", "00:05", "1"])
DOCUMENTS = st.recursive(
    VALUES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
)


@given(DOCUMENTS)
def test_any_json(tmp_path_factory, document):
    check(tmp_path_factory.getbasetemp(), "a.json", as_json(document).encode())


HEADERS = [
    STATEMENT[2],
    ["time", "from_account", "to_account", "amount"],
    ["일시", "금액", "피해자", "입금계좌"],
    ["id", "start", "end", "text"],
    ["시간", "turn", "화자", "내용"],
]
CELLS = [
    "",
    "가",
    "0",
    "1",
    "-5",
    "1.5",
    "00:05",
    "2026-03-14",
    "123-456-789012",
    "합계",
    "3.3E+12",
    "٣",
    "nan",
]


@given(
    st.sampled_from(HEADERS), st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=5), max_size=6)
)
def test_any_table(tmp_path_factory, header, rows):
    check(tmp_path_factory.getbasetemp(), "a.csv", as_csv([STATEMENT[0], header, *rows]))
