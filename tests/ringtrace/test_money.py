"""From invented files to the casefile and the graph."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import ringtrace
from benchmarks import money as invented
from casefile import ledger, mixtures, pages
from casefile.folder import Casefile
from ingest import readers
from models.transfers.behaviour import Behaviour
from tests.ringtrace.test_pipeline import dump

VICTIM, MULE, RIVAL = "004:111100000001", "004:222200000002", "004:333300000003"
PASSED_ON = f"time,from_account,to_account,amount\n2026-03-02 10:09,{MULE[4:]},9990001112,690000\n"
IN_GRAPH = """
    MATCH (a)-[t:TRANSFER]->(b)
    RETURN t.id AS transfer, t.at AS at, t.amount AS amount, t.score AS score, a.id AS payer, b.id AS payee
    ORDER BY transfer
"""


def statement(path, account, holder, *rows):
    title = f"계좌번호,{account[4:]}\n예금주,{holder}\n"
    title += "거래일시,적요,보낸분/받는분,송금메모,출금액,입금액,잔액,거래점,구분\n"
    lines = [
        f"2026-03-{when},전자금융,{name},,{max(-change, 0)},{max(change, 0)},{balance},,\n"
        for when, name, change, balance in rows
    ]
    path.write_text(title + "".join(lines), encoding="utf-8")
    return path


@pytest.fixture
def case(tmp_path):
    (folder := tmp_path / "case").mkdir()
    statement(folder / "victim.csv", VICTIM, "김민준", ("02 10:00:00", "대출상환", -700_000, 0))
    paid_in, passed_on = (
        ("02 10:00:04", "상환", 700_000, 700_000),
        ("02 10:09:00", "강도윤", -690_000, 10_000),
    )
    statement(folder / "mule.csv", MULE, "이서연", paid_in, passed_on)
    (folder / "reports.csv").write_text(
        "사건번호,피해자,일시,수법,사칭기관,발신번호,교부방법,금액,입금은행,입금계좌,예금주\n"
        f"2026-1,김민준,2026-03-02 10:30,대출,,,계좌이체,700000,국민,{MULE[4:]},이서연\n"
        "2026-2,최수빈,2026-03-03,기관,검찰,,현금,9000000,,,\n",
        encoding="utf-8",
    )
    return folder


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """Enough traffic to fit a mixture: a first table, and a few transfers among it that come later."""
    folder, random = tmp_path_factory.mktemp("tables"), np.random.default_rng(0)
    town = invented.people(150, random)
    paid = invented.traffic(2_000, town.height, random)
    late = pl.col("number") % 700 == 0
    for name, part in (("first", ~late), ("late", late)):
        invented.write_table(paid.filter(part), town, folder / f"{name}.csv")
    return folder / "first.csv", folder / "late.csv"


def in_force(workspace):
    with Casefile(workspace.path).read() as db:
        return mixtures.in_force(db)


def assert_graph_agrees(workspace):
    accounts = workspace.query("MATCH (a:Account) RETURN a.id AS account ORDER BY account")["account"]
    assert accounts.to_list() == workspace.accounts()["account"].to_list()
    known = set(accounts)
    in_graph = [
        (*row[:4], *(end if end in known else None for end in row[4:]))
        for row in workspace.query(IN_GRAPH).rows()
    ]
    stored = workspace.transfers().sort("transfer")
    assert in_graph == stored.select("transfer", "at", "amount", "score", "from_account", "to_account").rows()


def test_a_case_is_counted_once_points_to_its_rows_and_a_second_run_adds_nothing(store, workspace, case):
    outcome = workspace.ingest(case)
    booked = outcome.transfers
    assert (outcome.refusals, outcome.notices) == ([], [])
    assert (booked.rows, booked.reports, booked.added, booked.known) == (3, 2, 3, 2)
    assert (booked.inferred, booked.flagged, booked.not_scored) == (1, 0, 3)
    transfers = workspace.transfers()
    assert transfers.select("from_account", "to_account", "counterparty", "report", "file", "row").rows() == [
        (VICTIM, MULE, "이서연", "2026-1", str(case / "victim.csv"), 4),
        (MULE, None, "강도윤", None, str(case / "mule.csv"), 5),
        (None, None, "최수빈", "2026-2", str(case / "reports.csv"), 3),
    ]
    assert transfers["other_sources"][0] == f"{case / 'mule.csv'}, row 4; {case / 'reports.csv'}, row 2"
    assert workspace.reports().select("victim", "joined", "from_account").rows() == [
        ("김민준", True, VICTIM),
        ("최수빈", False, None),
    ]
    assert workspace.accounts().filter("victim")["account"].to_list() == [VICTIM]
    assert_graph_agrees(workspace)
    before = dump(workspace)
    again = workspace.ingest(case).transfers
    assert (again.added, again.known) == (0, 5)
    assert dump(workspace) == before


def test_ids_last_as_files_arrive_and_a_rival_undoes_a_pairing(store, workspace, case, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "KEYS_A_PAGE", 2)
    workspace.ingest(case / "victim.csv")
    first = workspace.transfers()["transfer"].item()
    assert workspace.ingest(case / "mule.csv").transfers.added == 1
    assert workspace.transfers().select("transfer", "to_account").row(0) == (first, MULE)
    assert_graph_agrees(workspace)
    workspace.ingest(
        statement(tmp_path / "rival.csv", RIVAL, "박지훈", ("02 10:00:09", "회비", 700_000, 700_000))
    )
    assert workspace.transfers().select("transfer", "to_account").row(0) == (first, None)
    assert workspace.transfers().height == 4
    assert_graph_agrees(workspace)


def test_the_grouping_of_imports_changes_nothing_but_ids(workspace, case, tmp_path):
    (case / "table.csv").write_text(PASSED_ON)
    workspace.ingest(case)
    with ringtrace.Workspace(tmp_path / "other") as other:
        for path in sorted(case.iterdir(), reverse=True):
            other.ingest(path)
        assert other.transfers().drop("transfer").equals(workspace.transfers().drop("transfer"))
        assert other.accounts().equals(workspace.accounts())
        assert_graph_agrees(other)


def test_gaps_are_told_once_with_their_file_and_row(workspace, case, tmp_path):
    workspace.ingest(case)
    rows = ("09 09:00:00", "회비", 5, 505), ("09 09:30:00", "회비", 5, 999)
    later = statement(tmp_path / "later.csv", MULE, "이서연", *rows)
    notices = workspace.ingest(later).notices
    assert [(notice.path, notice.row) for notice in notices] == [(later, 5), (later, 4)]
    assert "fell by 9,500 won" in notices[1].cause
    assert workspace.notices().select("file", "row").rows() == [(str(later), 4), (str(later), 5)]
    assert workspace.ingest(case / "victim.csv").notices == []


def test_a_file_that_now_reads_differently_replaces_its_rows(workspace, case, monkeypatch):
    read = readers.read

    def misread(*arguments):
        for file in read(*arguments):
            yield replace(file, ledger_rows=file.ledger_rows.with_columns(pl.col("amount") * 10))

    with monkeypatch.context() as patch:
        patch.setattr(readers, "read", misread)
        workspace.ingest(case / "mule.csv")
    (notice,) = workspace.ingest(case / "mule.csv").notices
    assert "reads differently" in notice.cause
    assert workspace.transfers()["amount"].to_list() == [700_000, 690_000]
    assert_graph_agrees(workspace)


def test_the_first_large_import_fits_and_later_ones_score_what_they_touch(
    store, workspace, case, tables, monkeypatch
):
    workspace.ingest(case)
    assert in_force(workspace) is None
    workspace.ingest(tables[0])
    fitted = in_force(workspace)
    assert workspace.transfers().filter(from_account=MULE)["score"].null_count() == 0
    scored, score = [], Behaviour.score
    monkeypatch.setattr(Behaviour, "score", lambda *given: scored.append(given[1].height) or score(*given))
    workspace.ingest(tables[1])
    workspace.ingest(statement(case / "more.csv", MULE, "이서연", ("02 10:11:00", "강도윤", -10_000, 0)))
    assert in_force(workspace) == fitted and scored[-1] == 3
    with Casefile(workspace.path).read() as db:
        stored = ledger.load(db)
    whole = Behaviour.from_bytes(fitted.model).score(stored.transfers, stored.accounts)
    assert stored.scores.drop("score").equals(whole.drop("score"))
    assert stored.scores["score"].to_list() == pytest.approx(whole["score"].to_list(), abs=1e-6)
    assert_graph_agrees(workspace)
    workspace.rescore()
    assert in_force(workspace).version != fitted.version
    assert_graph_agrees(workspace)


def test_a_given_model_stays_in_force_until_it_is_dropped(workspace, case, tables, tmp_path):
    with ringtrace.Workspace(tmp_path / "normal") as normal:
        normal.ingest(tables[0])
        model = Behaviour.from_bytes(in_force(normal).model)
    model.save(folder := tmp_path / "model")
    workspace.ingest(case / "mule.csv")
    before = dump(workspace)
    with pytest.raises(ringtrace.RingtraceError, match="absent"):
        workspace.ingest(case, transfer_model=tmp_path / "absent")
    assert dump(workspace) == before
    assert workspace.ingest(case / "mule.csv", transfer_model=folder).transfers.not_scored == 0
    shutil.rmtree(folder)
    assert workspace.ingest(case / "victim.csv").transfers.not_scored == 0
    workspace.rescore()
    assert in_force(workspace).version == model.version
    workspace.rescore(refit=True)
    assert set(workspace.transfers()["status"]) == {"not scored"}
    assert_graph_agrees(workspace)


@pytest.mark.parametrize("transaction", [0, 1])
def test_a_crash_before_either_commit_is_healed(store, workspace, case, monkeypatch, transaction):
    workspace.ingest([case / "reports.csv", case / "victim.csv"])
    write = Casefile.write
    watched = ("SELECT revision FROM ledger", "SELECT revision FROM graphs")[transaction]

    @contextmanager
    def crashing(casefile):
        with write(casefile) as db:
            before = db.execute(watched).fetchall()
            yield db
            if db.execute(watched).fetchall() != before:
                raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Casefile, "write", crashing)
        workspace.ingest(case)
    assert workspace.transfers().height == 2 + transaction
    assert_graph_agrees(workspace)


def test_a_lost_graph_is_refilled_with_no_reader_or_model(workspace, case, tables, monkeypatch):
    workspace.ingest([case, tables[0]])
    workspace.close()
    copy = shutil.copytree(
        workspace.path, workspace.path.with_name("copy"), ignore=shutil.ignore_patterns("graph")
    )
    for name in ("ingest.readers.read", "ingest.ledger.reconcile", "ringtrace.money_scores.Behaviour"):
        monkeypatch.setattr(name, None)
    with ringtrace.Workspace(copy) as reopened:
        assert_graph_agrees(reopened)


def test_each_store_catches_up_on_what_was_merged_away(tmp_path, case, empty_neo4j, use_store):
    (table := tmp_path / "table.csv").write_text(PASSED_ON)
    bankless = []
    for address, paths in ((None, table), (empty_neo4j, case), (None, [])):
        use_store(address)
        with ringtrace.Workspace(tmp_path / "workspace") as workspace:
            workspace.ingest(paths)
            assert_graph_agrees(workspace)
            bankless.append(MULE[4:] in workspace.accounts()["account"])
    assert bankless == [True, False, False]


def test_calls_and_money_come_in_together_and_classify_refuses_money(workspace, case, demo_calls):
    outcome = workspace.ingest([case, demo_calls])
    assert (outcome.added, outcome.transfers.added) == (30, 3)
    with pytest.raises(ringtrace.RingtraceError, match="not calls"):
        ringtrace.classify(case / "mule.csv")


def test_the_commands_say_what_was_read_and_never_load_torch(case, tmp_path):
    def run(*arguments):
        line = [sys.executable, "-X", "importtime", "-m", "ringtrace", *arguments]
        done = subprocess.run(line, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
        assert " torch\n" not in done.stderr and " polars\n" in done.stderr
        return done

    assert "Read 3 rows and 2 reports: 3 new transfers, 2 already known" in run("ingest", "case").stderr
    assert "3 transfers: 0 flagged, 0 not flagged, 3 not scored" in run("rescore").stderr
    columns = "at,from_account,to_account,counterparty,amount,score,flagged,"
    columns += "status,reason,channel,inferred,report,file,row,"
    assert run("export", "transfers").stdout.startswith(columns)


def test_the_demo_has_transfers_that_its_reports_join(demo_folder):
    with ringtrace.Workspace(demo_folder) as demo:
        assert demo.reports()["joined"].any() and demo.transfers()["flagged"].any()
        assert_graph_agrees(demo)
