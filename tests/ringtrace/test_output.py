import csv
import zipfile
from datetime import datetime

import polars as pl
import pytest

from records.errors import RingtraceError
from ringtrace.output import save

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
