from unittest.mock import patch

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.readers import Refusal, cutting, read, slices
from ingest.readers.pieces import read_in_pieces
from tests.ingest.saving import as_csv, saved

WORDS = ["여보세요", '그 "검사"가, 말했어요', "끝에 줄바꿈\n", "두 줄\r\n짜리 통화", "네"]
CALLS = pl.DataFrame({"id": [f"c{n}" for n in range(200)]}).with_columns(
    text=pl.Series([f"{WORDS[n % 5]} {n}번 {WORDS[n % 3]}" for n in range(200)])
)


@pytest.fixture(autouse=True)
def small_slices(monkeypatch):
    monkeypatch.setattr(slices, "SLICE", 700)


def outcome(files):
    refusals = [each for file in files for each in ([file] if isinstance(file, Refusal) else file.refusals)]
    return [row for file in files if not isinstance(file, Refusal) for row in file.calls.rows()], refusals


def assert_same_as_whole(path, in_pieces=True):
    pieces = list(read_in_pieces([path]))
    assert (len(pieces) > 1) == in_pieces
    assert outcome(pieces) == outcome(list(read([path])))
    return outcome(pieces)


@given(st.text('가,"\n\r ', max_size=40), st.integers(8, 20))
def test_slices_are_cut_into_the_rows_of_the_whole_whatever_the_quotes(tmp_path_factory, body, size):
    text = "내용\n" + body
    path = saved(tmp_path_factory.getbasetemp(), text)
    whole = cutting.split(text, ",").to_list()
    with patch.object(slices, "SLICE", size):
        assert pl.concat(slices.rows_of(path)).to_list() == whole
    with patch.object(cutting, "SLICE", size - 7):
        assert cutting.split(text, ",").to_list() == whole


@pytest.mark.parametrize(
    ("encoding", "separator"), [("utf-8", ","), ("utf-8-sig", ";"), ("cp949", ","), ("utf-16", "\t")]
)
def test_a_large_table_gives_the_same_calls_rows_and_refusals(tmp_path, encoding, separator):
    rows = [
        ["통화 목록"],
        [],
        CALLS.columns,
        *CALLS.rows(),
        ["c", "너무", "많은 칸"],
        *[[]] * 800,
        ["", "이름 없음"],
    ]
    calls, refusals = assert_same_as_whole(saved(tmp_path, as_csv(rows, separator, encoding), "calls.csv"))
    assert [call[0] for call in calls] == [*CALLS["id"], f"calls-{len(rows)}"]
    assert [refusal.row for refusal in refusals] == [204]


def test_parquet_partitions_are_read_in_pieces_and_their_markers_passed_over(tmp_path):
    (tmp_path / "day=1").mkdir()
    CALLS.write_parquet(tmp_path / "day=1" / "0.parquet", compression="uncompressed")
    assert len(assert_same_as_whole(tmp_path)[0]) == CALLS.height
    (tmp_path / "_SUCCESS").touch()
    calls, refusals = outcome(list(read_in_pieces([tmp_path, tmp_path / "day=1" / "0.parquet"])))
    assert (len(calls), refusals) == (CALLS.height, [])


def test_turns_are_read_whole_since_a_call_may_lie_anywhere(tmp_path):
    CALLS.with_columns(id=pl.int_range(pl.len()) % 7, speaker=pl.lit("고객")).write_csv(
        tmp_path / "turns.csv"
    )
    assert len(assert_same_as_whole(tmp_path / "turns.csv", in_pieces=False)[0]) == 7


def test_a_stretch_of_shared_ids_is_not_taken_for_turns(tmp_path):
    shared = pl.when(pl.int_range(pl.len()) < 130).then("id").otherwise(pl.lit("same"))
    CALLS.with_columns(id=shared).write_csv(tmp_path / "calls.csv")
    assert len(assert_same_as_whole(tmp_path / "calls.csv")[0]) == CALLS.height


@pytest.mark.parametrize("damage", [b"\xff\xff", b"\0"])
def test_damage_part_way_refuses_every_row_that_was_not_read(tmp_path, damage):
    many = pl.concat([CALLS.select("text")] * 3)
    (tmp_path / "calls.csv").write_bytes(many.write_csv().encode() + damage)
    calls, [refusal] = outcome(list(read_in_pieces([tmp_path / "calls.csv"])))
    assert [call[1] for call in calls] == many["text"].head(refusal.row - 2).to_list() != []
    assert "nothing from this row on is read" in refusal.cause
