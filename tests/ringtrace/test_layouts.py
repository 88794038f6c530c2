import shlex

import pytest
from typer.testing import CliRunner

import ringtrace
from ingest.readers import read
from ringtrace.cli import app
from ringtrace.layouts import add_layout
from tests.ingest.saving import as_zip, read_saved

UNKNOWN = """계좌번호: 100-123-456789
날짜,내용,나간 돈,들어온 돈,남은 돈(원),담당'자
2026-03-14 09:00,이가상,,500,500,
2026-03-14 09:05,박허구,200,,300,
"""
COLUMNS = {"date": "날짜", "out": "나간 돈", "in": "들어온 돈"}


def test_the_command_in_the_refusal_maps_the_layout(tmp_path):
    workspace = tmp_path / "my case"
    refusal = read_saved(tmp_path, UNKNOWN, "it's new.csv", workspace / "layouts")
    assert "(날짜, 내용, 나간 돈, 들어온 돈, 남은 돈(원), 담당'자)" in refusal.cause
    command = shlex.split(refusal.cause[refusal.cause.index("ringtrace layouts") :])
    result = CliRunner().invoke(app, [*command[1:], "--bank", "케이뱅크"], catch_exceptions=False)
    assert result.exit_code == 0 and "089:100123456789" in result.stdout

    source = read_saved(tmp_path, UNKNOWN.replace(",", ";"), "another.csv", workspace / "layouts")
    assert source.ledger_rows.select("from_name", "to_name", "amount", "balance").rows() == [
        ("이가상", None, 500, 500),
        (None, "박허구", 200, 300),
    ]
    assert source.refusals == source.notices == []
    other_bank = UNKNOWN.replace("담당'자", "지점")
    assert "no known layout" in read_saved(tmp_path, other_bank, "other.csv", workspace / "layouts").cause


def test_a_second_mapping_replaces_the_first_and_can_be_removed(tmp_path):
    path = read_saved(tmp_path, UNKNOWN).path
    ringtrace.add_layout(path, COLUMNS, name="first", workspace=tmp_path / "case")
    ringtrace.add_layout(path, COLUMNS, name="second", bank="089", workspace=tmp_path / "case")
    saved = ringtrace.list_layouts(workspace=tmp_path / "case").filter("saved")
    assert saved.select("name", "bank").rows() == [("second", "케이뱅크")]
    ringtrace.remove_layout("second", workspace=tmp_path / "case")
    assert not ringtrace.list_layouts(workspace=tmp_path / "case")["saved"].any()
    with pytest.raises(ringtrace.RingtraceError, match="No saved layout"):
        ringtrace.remove_layout("second", workspace=tmp_path / "case")


def test_several_accounts_in_one_extract(tmp_path):
    path = read_saved(
        tmp_path, "who,when,change,left\n1,2026-03-14,5,5\n2,2026-03-15,7,7\n1,2026-03-16,-2,3"
    ).path
    columns = {"own_account": "who", "at": "when", "amount": "change", "balance": "left"}
    source = ringtrace.add_layout(path, columns, bank="우체국", workspace=tmp_path / "case")
    assert source.ledger_rows.select("from_account", "to_account").rows() == [
        (None, "071:1"),
        (None, "071:2"),
        ("071:1", None),
    ]
    assert source.notices == []


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [
        (COLUMNS | {"out": "출금"}, {}, "no column named 출금; its columns are 날짜"),
        (COLUMNS | {"money": "날짜"}, {}, "'money' is no role"),
        (COLUMNS | {"out": ["나간 돈", "내용"]}, {}, "only one column"),
        ({"date": "날짜"}, {}, "no column is given for out or in or amount"),
        (COLUMNS | {"date": "내용"}, {}, "No row can be read"),
        (COLUMNS, {"bank": "가상"}, "not known"),
        (COLUMNS, {"name": "../x"}, "letters"),
    ],
)
def test_a_wrong_mapping_is_not_saved(tmp_path, columns, options, cause):
    with pytest.raises(ringtrace.RingtraceError, match=cause):
        ringtrace.add_layout(
            read_saved(tmp_path, UNKNOWN).path, columns, workspace=tmp_path / "case", **options
        )
    assert not (tmp_path / "case").exists()


def test_a_damaged_layout_is_named(tmp_path):
    (tmp_path / "mine.toml").write_text("columns = 3")
    assert "mine.toml cannot be used" in read_saved(tmp_path, UNKNOWN, layouts=tmp_path).cause


def test_tables_of_calls_and_transfers_in_a_zip_are_mapped(tmp_path):
    tables = {
        "calls.csv": "건,누가,말\n1,가해자,여보세요\n1,고객,네\n2,고객,누구세요",
        "moved.csv": "언제,여기서,저기로,얼마\n2026-03-14 14:05,111-22-333333,444-55-666666,1000",
    }
    (case := tmp_path / "case.zip").write_bytes(as_zip(tables))
    calls, moved = read([case])
    assert calls.unmapped.header == ["건", "누가", "말"]
    roles = {"at": "언제", "from_account": "여기서", "to_account": "저기로", "amount": "얼마"}
    add_layout(moved.path, roles, kind="transfers", workspace=tmp_path / "w")
    roles = {"id": "건", "speaker": "누가", "text": "말"}
    add_layout(calls.path, roles, kind="calls", workspace=tmp_path / "w")
    calls, moved = read([case], tmp_path / "w" / "layouts")
    assert calls.calls["text"].to_list() == ["[가해자]: 여보세요\n[고객]: 네", "[고객]: 누구세요"]
    assert moved.ledger_rows["amount"].to_list() == [1000]
