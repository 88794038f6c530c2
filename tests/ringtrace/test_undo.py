"""Receipts and undo, on the demo's invented files."""

import shutil

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

from casefile import assignments, decisions, deliveries, transfer_verdicts
from casefile.folder import Casefile
from casefile.receipts import Way
from ingest.readers import read
from records.errors import RingtraceError
from ringtrace import Workspace
from ringtrace.cli import app
from ringtrace.tally import Tally
from ringtrace.workspace import DEMO, DEMO_CALLS
from tests.ingest.saving import as_csv
from tests.ringtrace.traces import TABLES

STATEMENTS = sorted((DEMO / "statements").iterdir())
# Numbers that are given out in the order of arrival.
BY_ARRIVAL = {"transfer", "ring", "entry"}
HEADER = ["일시", "출금계좌", "입금계좌", "금액"]
PAYMENTS = [
    [f"2026-03-0{n} 10:00:0{n}", "국민 000-11-22233", f"신한 000-44-5556{n}", n * 1000] for n in (1, 2, 3)
]


def state(workspace):
    found = {name: getattr(workspace, name)() for name in TABLES if name not in ("imports", "refusals")}
    # A qualifier's node is a word of the ontology, and outlives the last fact that used it.
    nodes = [workspace.query(f"MATCH (n{label}) RETURN count(n) AS n") for label in ("", ":Qualifier")]
    found["nodes"] = nodes[0] - nodes[1]
    found["edges"] = workspace.query("MATCH ()-[e]->() RETURN count(e) AS n")
    return {name: frame.drop(BY_ARRIVAL, strict=False) for name, frame in found.items()}


def numbers(workspace, delivery):
    return workspace.imports().filter(delivery=delivery)["import"].to_list()


def evidence(workspace):
    return sorted(path.name for path in (workspace.path / "evidence").rglob("*") if path.is_file())


def write(path, rows):
    path.write_bytes(as_csv(rows))
    return path


def test_an_undone_import_leaves_no_trace_and_peoples_work_comes_back(store, tmp_path):
    calls = pl.read_csv(DEMO_CALLS, infer_schema=False)
    calls[:8].write_csv(early := tmp_path / "early.csv")
    calls[5:16].write_csv(late := tmp_path / "late.csv")
    later = [late, DEMO / "reports.csv", *STATEMENTS[-5:]]
    with Workspace(tmp_path / "workspace") as workspace:
        workspace.ingest([early, *STATEMENTS[:-5]])
        before, kept = state(workspace), evidence(workspace)
        second = numbers(workspace, workspace.ingest(later).delivery)
        receipts = workspace.imports()
        assert (
            receipts["read"] == receipts.select(pl.sum_horizontal("stored", "duplicates", "refused"))[:, 0]
        ).all()
        assert receipts.filter(path=str(late)).select("stored", "duplicates").row(0) == (8, 3)
        judged = workspace.calls().filter(name="demo-15")["id"].item()
        workspace.record_verdict(judged, "confirmed", note="지어낸 메모")
        link = workspace.links().filter((pl.col("name_a") == "demo-15") | (pl.col("name_b") == "demo-15"))
        with Casefile(workspace.path).write() as db:
            decisions.record(db, [link["link"][0]], "rejected", "", "")
        whole = state(workspace)

        foreseen = workspace.undo(second, dry_run=True)
        assert (foreseen.calls, foreseen.calls_kept, foreseen.work) == (8, 3, {"verdicts": 1, "decisions": 1})
        assert foreseen.transfers == whole["transfers"].height - before["transfers"].height
        with pytest.raises(RingtraceError, match="have worked"):
            workspace.undo(second)
        assert workspace.undo(second, shelve=True) == foreseen
        for name, frame in state(workspace).items():
            assert_frame_equal(frame, before[name], check_row_order=False)
        assert evidence(workspace) == kept
        assert workspace.check().is_empty()
        assert set(workspace.imports().filter(pl.col("import").is_in(second))["status"]) == {"undone"}

        workspace.ingest(later)
        for name, frame in state(workspace).items():
            assert_frame_equal(frame, whole[name], check_row_order=False)


def test_a_mixture_forgets_the_rows_that_are_undone(tmp_path):
    with Workspace(tmp_path / "all") as workspace, Workspace(tmp_path / "rest") as rest:
        workspace.ingest(STATEMENTS)
        rest.ingest(STATEMENTS[3:])
        assert workspace.undo([1, 2, 3]).refit
        assert rest.transfers()["score"].is_not_null().any()
        assert_frame_equal(
            workspace.transfers().drop("transfer"), rest.transfers().drop("transfer"), check_row_order=False
        )
        workspace.undo(range(4, len(STATEMENTS) + 1))
        assert workspace.transfers().is_empty() and not evidence(workspace)
        assert workspace.query("MATCH (n:Account) RETURN count(n)").item() == 0
        assert workspace.query("MATCH (n:Party) RETURN count(n)").item() == 0


def test_work_on_a_transfer_follows_it(tmp_path):
    first = write(tmp_path / "a.csv", [HEADER, *PAYMENTS[:2], ["어제쯤", *PAYMENTS[2][1:]]])
    second = write(tmp_path / "b.csv", [HEADER, *PAYMENTS[1:]])
    with Workspace(tmp_path / "workspace") as workspace:
        workspace.ingest([first, second])
        assert workspace.imports().select("read", "stored", "duplicates", "refused").rows() == [
            (3, 2, 0, 1),
            (2, 1, 1, 0),
        ]
        assert workspace.refusals()["row"].to_list() == [4]
        with Casefile(workspace.path).write() as db:
            transfer_verdicts.record(db, 0, "confirmed")
            transfer_verdicts.record(db, 1, "refuted")
            assignments.assign(db, "transfer", "0", "김수사")
            db.execute("INSERT INTO cases VALUES (1, '김수사', '', '')")
            db.execute("INSERT INTO case_steps VALUES (1, 1, 'transfer', '0', 1, NULL, '김수사', '')")

        def judged():
            return workspace.transfers().sort("at").select("amount", "verdict", "assignee").rows()

        whole = judged()
        assert workspace.undo(1, shelve=True).work == {"verdicts": 1, "assignments": 1, "cases": 1}
        assert judged() == whole[1:] == [(2000, "refuted", None), (3000, None, None)]
        workspace.ingest(first)
        assert judged() == whole
        with Casefile(workspace.path).read() as db:
            (item,) = db.execute("SELECT item FROM case_steps").fetchone()
        assert workspace.transfers().filter(transfer=int(item))["amount"].item() == 1000

        # The same bytes under a name that gives another account are read anew, until that is undone.
        rows = [
            ["거래일시", "출금액", "입금액", "잔액", "보낸분/받는분"],
            ["2026-04-01 09:00:00", 0, 70, 70, "가상인"],
        ]
        right = write(tmp_path / "계좌 000-000-111111.csv", rows)
        workspace.ingest(right)
        accounts = workspace.accounts()
        wrong = workspace.ingest(shutil.copy(right, tmp_path / "계좌 000-000-999999.csv"))
        assert not workspace.accounts().equals(accounts)
        assert workspace.undo(numbers(workspace, wrong.delivery)).originals == 0
        assert_frame_equal(workspace.accounts(), accounts)

    command = ["undo", "2", "--workspace", str(workspace.path)]
    asked = CliRunner().invoke(app, command)
    assert "removes 0 calls, 1 transfer and 1 original file" in asked.stderr and "--yes" in str(
        asked.exception
    )
    assert CliRunner().invoke(app, [*command, "--yes"]).exit_code == 0
    assert "no import 2" in str(CliRunner().invoke(app, [*command, "--yes"]).exception)


def test_a_job_that_is_run_again_counts_as_if_it_had_run_once(tmp_path, monkeypatch):
    turns = [
        ["call_id", "speaker", "text"],
        *([call, who, "지어낸 말입니다"] for call, who in ("aA", "aB", "aA", "bA", "bB")),
    ]
    files = [write(tmp_path / "turns.csv", turns), write(tmp_path / "a.csv", [HEADER, *PAYMENTS])]
    casefile = Casefile.create(tmp_path / "workspace")
    with Workspace(casefile.folder) as workspace:
        workspace.ingest(write(tmp_path / "known.csv", turns[:4]))
        with workspace._pipeline(casefile) as pipeline:
            with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
                patch.setattr(Tally, "finish", lambda self: 1 / 0)
                pipeline.receive(read(files), Tally(casefile, Way.UPLOAD, "job"))
            assert workspace.imports()["read"].to_list() == [3, None, None]
            pipeline.receive(read(files), Tally(casefile, Way.UPLOAD, "job"))
        assert workspace.imports().select("delivery", "read", "stored", "duplicates").rows() == [
            (1, 3, 3, 0),
            (2, 5, 2, 3),
            (2, 3, 3, 0),
        ]
    with casefile.read() as db:
        assert deliveries.begun_in(db, 2) == [2, 3]
