import shutil

import polars as pl
import pytest
from typer.testing import CliRunner

import ringtrace
from benchmarks.invented import demo
from records.errors import RingtraceError
from ringtrace.cli import app
from ringtrace.workspace import DEMO

MULE = DEMO / "statements" / "004-592637.csv"


def test_a_trained_model_scores_a_workspace_that_has_only_a_mule(tmp_path):
    figures = ringtrace.train_transfers([DEMO / "statements", DEMO / "reports.csv"], tmp_path / "model")
    assert figures["accounts"].item() == len(list((DEMO / "statements").iterdir()))
    with ringtrace.Workspace(tmp_path / "case") as workspace:
        workspace.ingest(MULE)
        assert set(workspace.transfers()["status"]) == {"not scored"}
        workspace.rescore(transfer_model=tmp_path / "model")
        transfers = workspace.transfers()
    assert transfers["flagged"].to_list() == (transfers["amount"] > 1_000).to_list()


def test_too_little_that_is_normal_saves_no_model(tmp_path):
    with pytest.raises(RingtraceError, match="Too little normal traffic among the 11 transfers"):
        ringtrace.train_transfers(MULE, tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_an_earlier_model_is_not_overwritten(tmp_path):
    (tmp_path / "kept").touch()
    with pytest.raises(RingtraceError, match="new folder"):
        ringtrace.train_transfers(DEMO / "statements", tmp_path)


def test_the_command_names_what_it_refused_and_learns_from_the_rest(tmp_path):
    folder = shutil.copytree(DEMO / "statements", tmp_path / "normal")
    shutil.copy(DEMO / "calls.csv", folder)
    with pytest.raises(RingtraceError, match="holds calls"):
        ringtrace.train_transfers(folder, tmp_path / "model")
    result = CliRunner().invoke(app, ["train", "transfers", str(folder), "--out", str(tmp_path / "model")])
    assert result.exit_code == 1
    assert "calls.csv: it holds calls" in result.stderr
    assert "--transfer-model" in result.stderr
    assert any((tmp_path / "model").iterdir())


def test_the_demos_files_are_what_its_generator_writes(tmp_path):
    def contents(folder):
        files = [folder / "reports.csv", *sorted((folder / "statements").iterdir())]
        return {file.name: file.read_text(encoding="utf-8") for file in files}

    demo.write(tmp_path)
    assert contents(tmp_path) == contents(DEMO)


def test_the_demo_flags_its_mules_and_nobody_else(tmp_path):
    with ringtrace.Workspace(tmp_path / "case") as workspace:
        assert not workspace.ingest([DEMO / "statements", DEMO / "reports.csv"]).refusals
        transfers = workspace.transfers()
    mules = {
        account for part, (_, account) in demo.ACCOUNTS.items() if part not in (*demo.NO_STATEMENT, "shop")
    }
    flagged = transfers.filter("flagged")
    assert set(flagged["reason"].str.extract(r"^Paye[er] (\S+):")) == mules
    assert transfers.filter(pl.col("report").is_not_null()).height == len(demo.REPORTS)
