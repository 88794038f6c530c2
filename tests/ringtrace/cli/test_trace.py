"""The demo's invented case, as an investigator would work it."""

import io
from datetime import UTC, date, datetime
from pathlib import Path

import polars as pl
import pytest

import ringtrace

SAFE, COLLECTOR, SHOPKEEPER = "004:000000592637", "092:000000640271", "088:000000220105"


@pytest.fixture
def run(run, demo_folder):
    return lambda *arguments: run(*arguments, "--workspace", demo_folder)


def test_the_collector_is_the_first_account_to_freeze(run):
    status, output, messages = run("trace", "국민", "000-000-592637", "--summary", "endings.parquet")
    assert status == 0 and output.startswith("hop,at,from_account,to_account,amount,traced,")
    assert messages.partition("Accounts to freeze:\n")[2].split()[:2] == ["7,451,340", COLLECTOR]
    transfers = pl.read_csv(io.StringIO(output))
    assert pl.read_parquet("endings.parquet")["amount"].sum() == transfers["paid_in"].sum() == 36_101_000
    for file, row, amount in transfers["file", "row", "amount"].rows():
        line = Path(file).read_bytes().splitlines()[row - 1]
        assert str(amount).encode() in line.replace(b",", b"")


def test_the_shopkeeper_who_passed_money_on_is_never_to_be_frozen(run):
    assert run("trace", SHOPKEEPER, "--summary", "endings.parquet")[0] == 0
    own = pl.read_parquet("endings.parquet").filter(account=SHOPKEEPER)
    assert "victim" in own["outcome"] and not own["action"].str.contains("freeze").any()


def test_requests_are_written_for_each_bank_into_a_new_folder(run):
    line = ("trace", SAFE, "--requests", "requests", "--leave-out")
    assert run(*line, SHOPKEEPER)[0] == 1 and not Path("requests").exists()
    assert run(*line, COLLECTOR)[0] == 0
    written = {path.name: path for path in Path("requests").iterdir()}
    assert "지급정지요청_KB국민은행.xlsx" in written and not any("토스" in name for name in written)
    page = written["지급정지요청_KB국민은행.html"].read_text("utf-8")
    assert SAFE[4:] in page and "563,340" in page and "size: A4" in page
    assert "not an empty folder" in run(*line, SAFE)[2]


def test_since_is_korean_time_however_it_is_given(demo_folder):
    with ringtrace.Workspace(demo_folder) as workspace:
        for since in ("2026-03-13 14:00", datetime(2026, 3, 13, 14), datetime(2026, 3, 13, 5, tzinfo=UTC)):
            assert workspace.trace(SAFE, since=since).paid_in == 18_000_000
        assert workspace.trace(SAFE, since=date(2026, 3, 13)).paid_in == 36_100_000


def test_each_saved_pattern_finds_its_part_of_the_ring(run):
    parts = {"cycles": COLLECTOR, "fan-in": SAFE, "fan-out": COLLECTOR, "pass-through": SAFE}
    parts["under-limit"] = "020:000000904158"
    assert set(pl.read_csv(io.StringIO(run("query", "--list")[1]))["name"]) >= set(parts)
    for name, account in parts.items():
        found = pl.read_csv(io.StringIO(run("query", "--saved", name)[1]))
        assert account in found["account"]
        assert (
            found["evidence"].str.count_matches(", row ") == found["transfers"].str.count_matches(r"\d+")
        ).all()
    status, output, _ = run("query", "--saved", "fan-in", "--set", "payers=6")
    assert status == 0 and len(output.splitlines()) == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"trace {SAFE} --report 2026-가상-008", "not both"),
        (f"trace {SAFE} --since soon", "time to trace from"),
        ("query --saved fan-in --set payers", "must be a number"),
    ],
)
def test_a_mistake_is_explained(run, line, cause):
    status, output, messages = run(*line.split())
    assert (status, output) == (1, "") and cause in messages.splitlines()[-1]
