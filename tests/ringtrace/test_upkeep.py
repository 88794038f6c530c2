import os
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import polars as pl
import pytest

import ringtrace
from casefile import backups, ledger, pages
from casefile.folder import DATABASE, Casefile
from graph import census
from graph.connect import open_store
from graph.schema import NODES, RELATIONSHIPS
from graph.store import Neo4jAddress
from ringtrace import batches
from ringtrace.checking import compare
from ringtrace.progress import silent
from tests.casefile.earlier import EARLIER, build, tables

CALLS = "MATCH (c:Call) RETURN c.name AS name, c.score AS score ORDER BY name"


def edit(workspace, sql):
    """Behind Ringtrace's back."""
    with closing(sqlite3.connect(workspace.path / DATABASE)) as db:
        db.executescript(sql)


def problems(workspace):
    return workspace.check()["problem"].to_list()


@pytest.fixture
def workspace(demo_folder):
    """The demo's case with no graph yet, as a workspace that may use either store."""
    umask = os.umask(0o022)
    with ringtrace.Workspace(demo_folder) as opened:
        edit(opened, "UPDATE workspace SET invented = 0")
        yield opened
    os.umask(umask)


def test_check_compares_a_rebuilt_graph_by_content(store, workspace, monkeypatch):
    monkeypatch.setattr(batches, "MOST_CALLS", 16)
    assert problems(workspace) == problems(workspace) == ["There is no sound graph."]
    workspace.rebuild()
    workspace.record_verdict(workspace.calls().filter("flagged")["id"][0], "refuted")
    assert problems(workspace) == []
    workspace.query(CALLS)
    casefile = Casefile(workspace.path)
    with casefile.read() as db:
        money = ledger.load(db)
    one = money.transfers.drop_nulls(["from_account", "to_account"]).head(2)
    wrong = pl.concat(
        [one[0].with_columns(pl.col("amount") + 1), one[1].with_columns(transfer=pl.lit(10**9, pl.Int64))]
    )
    renamed = money.accounts.with_columns(pl.col("victim") ^ (pl.int_range(pl.len()) == 0))
    workspace._graph(casefile).write_ledger(replace(money, transfers=wrong, accounts=renamed), one[1])
    edit(
        workspace,
        """
        UPDATE scores SET score = score / 2 WHERE call = 1;
        UPDATE facts SET quote = 'x' WHERE call = 1 AND fact = 0;
        UPDATE entities SET name = 'x' WHERE call = 1 AND entity = 0;
        INSERT INTO qualifiers VALUES (1, 0, 'x', 'x');
        UPDATE links SET strength = 0.123 WHERE rowid = (SELECT min(rowid) FROM links);
        """,
    )
    before = tables(workspace.path / DATABASE)
    found = problems(workspace)
    assert {line.split()[2]: line.partition(": ")[2].partition(", such")[0] for line in found} == {
        **dict.fromkeys(("calls", "facts", "entities", "links", "accounts"), "1 altered"),
        "qualifiers": "1 missing",
        "transfers": "1 missing, 1 altered, 1 extra",
    }
    assert tables(workspace.path / DATABASE) == before


def test_check_reads_every_property_of_what_the_casefile_decides():
    parts = {"Call": "calls", "Fact": "facts", "Entity": "entities", "Party": "parties", "Report": "reports"}
    parts |= {"QUALIFIED_BY": "qualifiers", "TRANSFER": "transfers", "NAMES": "namings", "LINKED": "links"}
    for name, part in parts.items():
        assert set((NODES | RELATIONSHIPS)[name].properties) <= set(census.columns(part)), name


def test_check_reaches_every_page_of_transfers(workspace, tmp_path, monkeypatch):
    with Casefile(workspace.path).read() as db:
        money = ledger.load(db)
    monkeypatch.setattr(pages, "KEYS_A_PAGE", 400)
    casefile = Casefile.create(tmp_path / "paged")
    with casefile.write() as db:
        ledger.saving(db, money)(db)
    with open_store(casefile.graph, casefile.id, None) as graph, casefile.read() as db:
        graph.write_ledger(replace(money, transfers=money.transfers[:-1]))
        assert len(ledger.page_starts(db)) > 2
        found = [one.problem for one in compare(db, graph, silent) if "transfers" in one.problem]
    assert len(found) == 1 and f": 1 missing, such as {money.transfers['transfer'][-1]}." in found[0]


def test_check_names_each_fault_in_the_files(workspace):
    missing, altered, *_ = sorted((workspace.path / "evidence").glob("*/*"))
    missing.unlink()
    altered.write_bytes(altered.read_bytes()[::-1])
    altered.chmod(0o640)
    found = workspace.check().filter(pl.col("part") != "graph")
    assert sorted(found["part"]) == ["evidence", "evidence", *["modes"] * (os.name == "posix")]
    for path, fault in ((missing, "is missing"), (altered, "been altered")):
        assert str(path) in found.filter(pl.col("problem").str.contains(fault))["remedy"].item()
    edit(workspace, "DROP TRIGGER audit_is_never_changed; UPDATE audit SET author = 'x' WHERE id = 3")
    assert "altered. The first 2 " in workspace.check().filter(part="audit")["problem"].item()
    edit(workspace, "DELETE FROM models")
    assert "lacks the models of 30 of its scores" in problems(workspace)[-1]
    with (workspace.path / DATABASE).open("r+b") as file:
        file.seek(file.seek(0, os.SEEK_END) // 4096 // 2 * 4096)
        file.write(bytes(4096 * 8))
    assert "is damaged" in problems(workspace)[-1]


def test_the_commands_rebuild_and_restore_with_no_reader_or_model(workspace, tmp_path):
    def run(*line, folder=workspace.path):
        line = [sys.executable, "-X", "importtime", "-m", "ringtrace", *line, "--workspace", folder]
        done = subprocess.run(line, capture_output=True, encoding="utf-8")
        modules = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert not modules & {"torch", "sklearn", "ingest.readers"}
        return done.returncode, done.stdout

    workspace.record_verdict(workspace.calls()["id"][0], "confirmed", note="invented")
    assert run("check") == (1, "There is no sound graph. Run `ringtrace rebuild`.\n")
    edit(workspace, "INSERT INTO waiting VALUES (1, NULL)")
    assert run("rebuild") == (0, "")
    edit(workspace, "DELETE FROM waiting")
    assert run("backup", tmp_path / "backup.zip") == (0, "")
    assert run("restore", tmp_path / "backup.zip", folder=tmp_path / "copy") == (0, "")
    with ringtrace.Workspace(tmp_path / "copy") as copy:
        assert problems(copy) == []
        assert copy.calls().equals(workspace.calls()) and copy.transfers().equals(workspace.transfers())


def test_a_restored_copy_never_takes_up_the_originals_neo4j_graph(
    empty_neo4j, use_store, demo_calls, tmp_path
):
    use_store(empty_neo4j)
    for name, part in (("first", slice(2)), ("later", slice(2, 4))):
        pl.read_csv(demo_calls)[part].write_csv(tmp_path / f"{name}.csv")
    with (
        ringtrace.Workspace(tmp_path / "original") as original,
        ringtrace.Workspace(tmp_path / "copy") as copy,
    ):
        original.ingest(tmp_path / "first.csv")
        then = original.query(CALLS)
        original.backup(tmp_path / "backup.zip")
        original.ingest(tmp_path / "later.csv")
        assert "another workspace" in copy.restore(tmp_path / "backup.zip")["problem"].item()
        for use in (copy.rebuild, lambda: copy.query(CALLS)):
            with pytest.raises(ringtrace.RingtraceError, match="another workspace"):
                use()
        assert problems(original) == []
    use_store(None)
    with ringtrace.Workspace(copy.path) as embedded:
        assert embedded.query(CALLS).equals(then)


def test_a_neo4j_that_is_not_there_is_said_and_no_other_graph_is_made(workspace, use_store, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        use_store(Neo4jAddress(f"bolt://127.0.0.1:{closed.getsockname()[1]}", "neo4j", "invented"))
        with ringtrace.Workspace(workspace.path) as cut_off:
            with pytest.raises(ringtrace.RingtraceError, match="cannot be reached"):
                cut_off.rebuild()
            assert "cannot be reached" in cut_off.check()["problem"].item()
            assert cut_off.backup(tmp_path / "backup.zip").is_empty()
        line = ["restore", str(tmp_path / "backup.zip"), "--workspace", str(tmp_path / "copy")]
        run = subprocess.run([sys.executable, "-m", "ringtrace", *line], capture_output=True, text=True)
        assert run.returncode == 1 and "The graph is not built" in run.stderr
        assert Casefile(tmp_path / "copy").id
    assert not list((workspace.path / "graph").iterdir())


def test_a_restored_model_scores_when_its_folder_is_gone(other_model, tmp_path):
    from models.calls.classifier import CONFIG, ENCODER, WEIGHTS

    assert {part.partition("/")[0] for part in backups.MODEL_PARTS} == {CONFIG, WEIGHTS, ENCODER}
    with ringtrace.Workspace(build(EARLIER[-1], tmp_path / "old")) as old:
        old.rescore(model=other_model, refit=True)
        assert old.backup(tmp_path / "backup.zip").is_empty()
    shutil.rmtree(other_model)
    with ringtrace.Workspace(tmp_path / "copy") as copy:
        copy.restore(tmp_path / "backup.zip")
        copy.rescore()
        assert copy.calls().equals(old.calls())


@pytest.mark.parametrize("number", EARLIER)
def test_a_workspace_in_an_earlier_format_works_whole(tmp_path, number):
    with ringtrace.Workspace(build(number, tmp_path / "old")) as old:
        assert old.calls().sort("name").select("name", "verdict").rows() == [
            ("made-up-1", "confirmed"),
            ("made-up-2", None),
        ]
        assert old.transfers()["amount"].sort().to_list() == [100_000, 4_850_000, 5_000_000, 5_000_000]
        assert "000000815302" in old.query("MATCH (:Call)-[:NAMES]->(a:Account) RETURN a.number AS n")["n"]
        assert problems(old) == []
