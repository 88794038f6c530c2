import hashlib
import re
import shutil
import sqlite3
from contextlib import closing, contextmanager
from itertools import count

import polars as pl
import pytest

import ringtrace
from casefile import imports
from casefile.folder import DATABASE, Casefile
from graph.embedded.store import EmbeddedStore
from ringtrace import batches

ANSWER = ("name", "score", "flagged", "scam_type", "status", "model")
IN_GRAPH = "MATCH (c:Call) RETURN c.name AS name, c.score AS score ORDER BY name"
WORDS = [
    "서울중앙지검 수사관입니다 본인 통장이 범죄에 쓰였습니다",
    "네 알겠습니다 그 돈은 두꺼비집에 넣어 두세요",
]


@pytest.fixture
def transcript(tmp_path):
    (tmp_path / "call.txt").write_text("\n".join(WORDS), encoding="utf-8")
    return tmp_path / "call.txt"


def dump(workspace):
    """Without the history of deliveries, to which every run adds."""
    history = re.compile(r"""INSERT INTO ("sqlite_sequence" VALUES\('|")(deliveries|receipt)""")
    with closing(sqlite3.connect(workspace.path / DATABASE)) as db:
        return [line for line in db.iterdump() if not history.match(line)]


def assert_scored_as_by_classify(workspace, path, model=None):
    assert workspace.calls().select(ANSWER).equals(ringtrace.classify(path, model=model).select(ANSWER))


def assert_graph_agrees(workspace):
    assert workspace.query(IN_GRAPH).rows() == workspace.calls().select("name", "score").sort("name").rows()
    attention = workspace.query("MATCH (f:Fact) RETURN f.attention AS attention")["attention"]
    assert attention.sort().to_list() == workspace.facts()["attention"].sort().to_list()


def test_ingest_gives_the_scores_of_classify_and_a_second_run_adds_nothing(
    store, workspace, demo_calls, monkeypatch
):
    expected = ringtrace.classify(demo_calls).select(ANSWER)
    monkeypatch.setattr(batches, "MOST_CALLS", 11)
    assert workspace.ingest(demo_calls).added == expected.height
    assert workspace.calls().select(ANSWER).equals(expected)
    assert_graph_agrees(workspace)
    before = dump(workspace)
    again = workspace.ingest(demo_calls)
    assert (again.added, again.known) == (0, expected.height)
    assert dump(workspace) == before


def test_a_relabelled_call_is_the_same_call_and_lists_both_files(workspace, transcript, tmp_path):
    (tmp_path / "later").mkdir()
    relabelled = tmp_path / "later" / transcript.name
    relabelled.write_text(f"사기범: {WORDS[0]}\r\n피해자: {WORDS[1]}", encoding="cp949")
    outcome = workspace.ingest([transcript, relabelled])
    assert (outcome.added, outcome.known) == (1, 1)
    with Casefile(workspace.path).read() as db:
        sources = imports.sources_of(db, workspace.calls()["id"].item())
    assert sources["path"].to_list() == [str(transcript), str(relabelled)]
    for path, sha256 in zip([transcript, relabelled], sources["sha256"], strict=True):
        assert sha256 == hashlib.sha256(path.read_bytes()).hexdigest()
        assert (workspace.path / "evidence" / sha256[:2] / sha256).read_bytes() == path.read_bytes()


def test_a_folder_that_holds_the_workspace_can_be_imported(workspace, transcript):
    for added in (1, 0):
        outcome = workspace.ingest(transcript.parent)
        assert (outcome.added, outcome.refusals) == (added, [])


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("transaction", [1, 3, 4])
def test_a_crash_around_any_commit_is_healed_with_the_same_model(
    store, workspace, demo_calls, other_model, monkeypatch, transaction, committed
):
    write, numbers = Casefile.write, count(-2)  # these put the model in force and begin the delivery

    @contextmanager
    def crashing(casefile):
        crash = next(numbers) == transaction - committed
        with write(casefile) as db:
            yield db
            if crash and not committed:
                raise KeyboardInterrupt
        if crash:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Casefile, "write", crashing)
        workspace.ingest(demo_calls, model=other_model)
    assert_scored_as_by_classify(workspace, demo_calls, other_model)
    assert_graph_agrees(workspace)


@pytest.mark.parametrize("step", ["subgraphs", "write_scores"])
def test_an_import_carries_on_when_the_graph_is_made_anew_under_it(workspace, demo_calls, monkeypatch, step):
    whole, asked = getattr(EmbeddedStore, step), count()

    def emptying(store, batch):
        if next(asked) == 1:
            store.clear()
        return whole(store, batch)

    monkeypatch.setattr(batches, "MOST_CALLS", pl.read_csv(demo_calls).height // 2 + 1)
    monkeypatch.setattr(EmbeddedStore, step, emptying)
    workspace.ingest(demo_calls)
    assert next(asked) > 1, "the graph was emptied"
    assert_scored_as_by_classify(workspace, demo_calls)
    forbid_reading_and_scoring(monkeypatch)
    monkeypatch.setattr(EmbeddedStore, "write_calls", None)
    assert_graph_agrees(workspace)


def forbid_reading_and_scoring(monkeypatch):
    monkeypatch.setattr("ingest.readers.read", None)
    monkeypatch.setattr("ringtrace.findings.Extractor", None)
    monkeypatch.setattr("ringtrace.classifiers.load_classifier", None)


def test_a_lost_graph_is_refilled_with_no_reader_or_model(workspace, demo_calls, monkeypatch):
    workspace.ingest(demo_calls)
    workspace.close()
    forbid_reading_and_scoring(monkeypatch)
    copy = workspace.path.with_name("copy")
    shutil.copytree(workspace.path, copy, ignore=shutil.ignore_patterns("graph"))
    with ringtrace.Workspace(copy) as reopened:
        assert_graph_agrees(reopened)


def test_each_store_catches_up_when_it_is_switched_to(
    tmp_path, demo_calls, transcript, empty_neo4j, use_store
):
    for address, path in ((None, demo_calls), (empty_neo4j, transcript), (None, [])):
        use_store(address)
        with ringtrace.Workspace(tmp_path / "workspace") as workspace:
            workspace.ingest(path)
            assert_graph_agrees(workspace)
    assert workspace.calls().height == pl.read_csv(demo_calls).height + 1


def test_rescore_takes_up_new_cues_and_a_new_model_and_keeps_verdicts(
    store, workspace, transcript, new_cue, other_model
):
    workspace.ingest(transcript)
    before = workspace.calls()
    workspace.record_verdict(before["id"].item(), "confirmed")
    assert "warn_secrecy" not in workspace.facts()["relation"]
    new_cue()
    with ringtrace.Workspace(workspace.path) as reopened:
        assert reopened.rescore(model=other_model) == 1
    assert "warn_secrecy" in workspace.facts()["relation"]
    assert_scored_as_by_classify(workspace, transcript, other_model)
    assert workspace.calls()["model"].item() != before["model"].item()
    assert workspace.verdict_calls().rows() == [("call", "\n".join(WORDS), 1)]
    assert_graph_agrees(workspace)


def test_a_model_that_does_not_load_changes_nothing(workspace, transcript, demo_calls, tmp_path):
    workspace.ingest(transcript)
    before = dump(workspace)
    with pytest.raises(ringtrace.RingtraceError, match="absent"):
        workspace.ingest(demo_calls, model=tmp_path / "absent")
    with pytest.raises(ringtrace.RingtraceError, match="absent"):
        workspace.rescore(model=tmp_path / "absent")
    assert dump(workspace) == before


def test_invented_and_real_calls_never_share_a_workspace(workspace, transcript, demo_folder):
    workspace.ingest(transcript)
    with pytest.raises(ringtrace.RingtraceError, match="real calls"):
        ringtrace.demo(workspace.path)
    with pytest.raises(ringtrace.RingtraceError, match="invented"):
        ringtrace.Workspace(demo_folder).ingest(transcript)


def test_the_demo_stays_out_of_neo4j(tmp_path, empty_neo4j, use_store, transcript):
    use_store(empty_neo4j)
    with ringtrace.demo(tmp_path / "demo") as demo, ringtrace.Workspace(tmp_path / "real") as real:
        assert_graph_agrees(demo)
        real.ingest(transcript)
        assert real.query(IN_GRAPH)["name"].to_list() == ["call"]


def test_a_given_call_model_stays_in_force(workspace, transcript, demo_calls, other_model):
    def models():
        return workspace.calls()["model"].unique().to_list()

    workspace.ingest(transcript)
    shipped = models()
    workspace.rescore(model=other_model)
    other = models()
    workspace.ingest(demo_calls)
    workspace.rescore(refit=True)
    assert models() == other != shipped
    (other_model / "model.json").unlink()
    with pytest.raises(ringtrace.RingtraceError, match="shipped"):
        workspace.rescore()
    workspace.rescore(model="shipped")
    workspace.rescore()
    assert models() == shipped
