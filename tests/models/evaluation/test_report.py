import warnings

import polars as pl
import pytest
from matplotlib import font_manager

from models.evaluation import report


def alarms(split):
    measures = {
        "false_alarm_rate": [0.25, None],
        "false_alarm_rate sd": [0.125, None],
        "recall": 0.5,
        "recall sd": None,
    }
    return pl.DataFrame(
        {"split": split, "row": ["full", "peer"], "condition": "whole", "calls": 12.4, **measures}
    )


def test_a_measure_shares_a_cell_with_its_spread():
    assert report.markdown(alarms("random")).splitlines() == [
        "| split | row | condition | calls | false_alarm_rate | recall |",
        "| --- | --- | --- | --- | --- | --- |",
        "| random | full | whole | 12 | 0.2500 ± 0.1250 | 0.5000 |",
        "| random | peer | whole | 12 |  | 0.5000 |",
    ]


def test_tables_are_written_with_a_sources_name_as_text(tmp_path):
    table = alarms("without a|b\n<i> [c](d) $^$")
    report.write("sources", {"false alarms": table, "types": pl.DataFrame()}, tmp_path)
    page = (tmp_path / "sources.md").read_text(encoding="utf-8")
    assert r"| without a\|b \<i> \[c](d) $^$ | full |" in page
    assert "(sources-false-alarms.png)" in page and "nothing to measure" in page
    assert (tmp_path / "sources-false-alarms.png").read_bytes().startswith(b"\x89PNG")
    assert (
        pl.read_csv(
            tmp_path / "sources-false-alarms.csv", schema=table.cast({pl.Null: pl.Float64}).schema
        ).rows()
        == table.rows()
    )


def test_a_korean_source_is_drawn_in_hangul(tmp_path):
    if report.HANGUL_FONTS.isdisjoint(font_manager.get_font_names()):
        pytest.skip("no Korean font is installed")
    with warnings.catch_warnings(record=True, action="always") as raised:
        report.write("sources", {"alarms": alarms("without 은행")}, tmp_path)
    assert not [warning for warning in raised if "Glyph" in str(warning.message)]
