import csv
import zipfile
from datetime import datetime

import polars as pl
import pytest

from records.errors import RingtraceError
from ringtrace.output import save, save_batches

RISKY = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "{=1+1}", "http://example.invalid", '검찰, "지검"\n입니다']
TABLE = pl.DataFrame({"name": RISKY}).with_columns(score=-0.5, flagged=True, at=datetime(2026, 3, 4))


@pytest.mark.parametrize(
    ("suffix", "read"), [("json", pl.read_json), ("jsonl", pl.read_ndjson), ("PARQUET", pl.read_parquet)]
)
def test_formats_for_programs_keep_text_exactly(tmp_path, suffix, read):
    save(TABLE, tmp_path / f"out.{suffix}")
    assert read(tmp_path / f"out.{suffix}").drop("at").equals(TABLE.drop("at"))


def test_formulas_stay_text_in_csv(tmp_path):
    save(TABLE, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == [f"'{name}" for name in RISKY[:4]] + RISKY[4:]
    assert {(row["score"], row["flagged"]) for row in rows} == {("-0.5", "true")}


def test_formulas_stay_text_in_xlsx(tmp_path):
    save(TABLE.with_columns(nested=pl.lit([1, 2]), nothing=None), tmp_path / "out.xlsx")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
        strings = book.read("xl/sharedStrings.xml").decode()
    assert "<f" not in sheet and "hyperlink" not in sheet
    assert all(f">{text}<" in strings for text in [*RISKY[:6], "[1, 2]"])


def test_no_rows_still_give_a_header(tmp_path):
    save(TABLE.clear(), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "name,score,flagged,at\n"


def test_a_failed_write_keeps_the_earlier_file(tmp_path):
    (tmp_path / "out.xlsx").write_bytes(b"earlier")
    with pytest.raises(RingtraceError, match="32,767"):
        save(pl.DataFrame({"text": ["가" * 40_000]}), tmp_path / "out.xlsx")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


@pytest.mark.parametrize("suffix", ["csv", "json", "jsonl", "parquet"])
@pytest.mark.parametrize("rows", [0, TABLE.height])
def test_batches_make_the_same_file_as_the_whole(tmp_path, monkeypatch, suffix, rows):
    monkeypatch.setattr("ringtrace.output.ROWS_A_GROUP", 3)
    whole, batches = tmp_path / f"whole.{suffix}", tmp_path / f"batches.{suffix}"
    save(TABLE[:rows], whole)
    save_batches(list(TABLE[:rows].iter_slices(2)) or [TABLE.clear()], batches)
    if suffix == "parquet":
        assert pl.read_parquet(batches).equals(TABLE[:rows])
    else:
        assert batches.read_bytes() == whole.read_bytes()


def test_nothing_shows_in_the_folder_until_the_last_batch_is_in(tmp_path):
    def batches():
        yield TABLE
        assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]
        raise KeyboardInterrupt

    (tmp_path / "out.csv").write_bytes(b"earlier")
    with pytest.raises(KeyboardInterrupt):
        save_batches(batches(), tmp_path / "out.csv")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]
