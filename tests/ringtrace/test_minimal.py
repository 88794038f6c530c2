"""A minimal workspace of the demo's invented files, beside the ordinary one."""

import re
import shutil

import polars as pl
import pytest
from fastapi.routing import iter_route_contexts
from typer.testing import CliRunner

from casefile.folder import Casefile
from records.errors import RingtraceError
from ringtrace import Workspace
from ringtrace.cli import app
from ringtrace.pipeline import Pipeline
from ringtrace.workspace import DEMO, DEMO_CALLS
from tests.ingest.saving import as_csv
from tests.ringtrace.traces import in_answers, in_files
from tests.webui.site import Site

FILES = [DEMO_CALLS, DEMO / "reports.csv", DEMO / "statements"]
KEY = "an invented key that is long enough"


@pytest.fixture(scope="module")
def ordinary(built_demo):
    with Workspace(built_demo) as workspace:
        yield workspace


@pytest.fixture(scope="module")
def minimal(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("minimal") / "workspace") as workspace:
        workspace.ingest(FILES, minimal=True)
        yield workspace


@pytest.fixture(scope="module")
def private(ordinary):
    """What the ordinary workspace shows of people, and of what they said."""
    named = ordinary.identifiers().filter(pl.col("kind") != "amount")
    columns = [
        *(named[column] for column in ("value", "holder", "quote")),
        ordinary.details()["value"],
        ordinary.facts()["quote"].filter(ordinary.facts()["quote"].str.len_chars() > 12).head(30),
        ordinary.calls()["name"],
        ordinary.accounts()["account"].str.extract(r"(\d+)$"),
        ordinary.accounts()["holder"],
        *(ordinary.reports()[column] for column in ("case_number", "victim", "caller", "pretext")),
    ]
    words = pl.concat(columns).drop_nulls().unique()
    # Shorter ones occur by chance.
    return [*words.filter(words.str.len_bytes() > 8), "demo_calls"]


@pytest.fixture(scope="module")
def paid(ordinary):
    """An account that a call names and a statement shows."""
    named = (
        ordinary.identifiers().filter(kind="account", role="pay to").join(ordinary.accounts(), on="account")
    )
    return named["account"][0]


def test_it_keeps_no_word_name_or_number(minimal, ordinary, private):
    assert set().union(*in_answers(private, ordinary).values()) == set(private)
    assert in_files(private, minimal.path) == {}
    assert in_answers(private, minimal) == {}
    with Casefile(minimal.path).read() as db:
        assert db.execute("SELECT count(*) FROM wording_blocks").fetchone() == (0,)
    assert minimal.check().rows() == []


def test_imports_give_no_size_or_hash_for_files_that_are_not_kept(minimal, ordinary):
    assert minimal.imports().select("sha256", "size").unique().rows() == [(None, None)]
    assert (DEMO / "reports.csv").stat().st_size in ordinary.imports()["size"]


def test_it_scores_links_and_traces_as_an_ordinary_one_does(minimal, ordinary, paid):
    real = dict(minimal.pseudonyms(FILES).iter_rows())
    scores = [dict(one.calls().select("name", "score").iter_rows()) for one in (minimal, ordinary)]
    assert {real[name]: score for name, score in scores[0].items()} == pytest.approx(scores[1])

    def links(workspace):
        found = workspace.links().filter(~pl.col("kind").is_in(["script", "duplicate"]))
        return sorted(found.select("kind", "strength", "standing").rows())

    assert links(minimal) == links(ordinary)
    totals = ("calls", "reports", "accounts", "phones", "loss")
    assert sorted(minimal.rings().select(totals).rows()) == sorted(ordinary.rings().select(totals).rows())
    same = ("at", "amount", "inferred", "status")
    assert sorted(minimal.transfers().select(same).rows()) == sorted(ordinary.transfers().select(same).rows())
    for start in ({"account": paid}, {"report": ordinary.reports()["case_number"][0]}, {}):
        traces = [
            one.trace(**start).endings.select("outcome", "amount").rows() for one in (minimal, ordinary)
        ]
        assert sorted(traces[0]) == sorted(traces[1]) != []
    phone = ordinary.identifiers().filter(kind="phone", common=False)["value"][0]
    for number in (paid, phone):
        found = [one.saved_query("number", {"number": number}).height for one in (minimal, ordinary)]
        assert found[0] == found[1] > 0
    assert minimal.ingest(DEMO_CALLS).added == 0


def test_what_needs_words_is_refused(minimal, ordinary, tmp_path):
    for attempt in (minimal.rescore, minimal.similar, minimal.verdict_calls):
        with pytest.raises(RingtraceError, match="minimal: it keeps no words"):
            attempt()
    with pytest.raises(RingtraceError, match="into a new one: `ringtrace ingest --minimal"):
        minimal.rescore()
    command = ["--workspace", str(minimal.path)]
    assert "is minimal" in CliRunner().invoke(app, [*command, "export", "calls"]).stderr
    with pytest.raises(RingtraceError, match="only a new one can be minimal"):
        ordinary.ingest(DEMO_CALLS, minimal=True)


def test_pages_work_find_by_exact_identifier_and_log_no_number(minimal, ordinary, paid, private, tmp_path):
    folder = shutil.copytree(minimal.path, tmp_path / "copy", ignore=shutil.ignore_patterns("graph.lbug*"))
    named = ordinary.identifiers().filter(common=False)
    sought = {
        "accounts": paid,
        "identifiers": "+82 " + named.filter(kind="phone")["value"][0][1:],
        "calls": ordinary.calls()["name"][0],
        "reports": ordinary.reports()["victim"][0],
    }
    calls, accounts = (
        minimal.calls().sort("score", nulls_last=True, descending=True)["id"],
        minimal.accounts(),
    )
    ids = {"call": calls[0], "other": calls[1], "account": accounts["account"][0], "ring": "R1"}
    with Site(folder) as site:
        admin = site.client("admin")
        for group, typed in sought.items():
            assert admin.get("/api/search", params={"q": typed}).json()[group]["total"], group
        assert admin.get("/api/search", params={"q": paid[:-1]}).json()["accounts"]["total"] == 0
        assert admin.post("/api/imports/transcript", json={"text": "여보세요"}).status_code == 409
        asked = {"saved": "number", "parameters": {"number": paid}}
        assert admin.post("/api/queries", json=asked).json()["rows"]
        ids["receipt"] = str(admin.get("/api/imports/1").json()["files"][0]["receipt"])
        assert admin.get(file := f"/api/imports/files/{ids['receipt']}").json()["file"]["sha256"] is None
        assert admin.get(f"/api/calls/{calls[0]}").json()["sources"][0]["sha256"] is None
        assert "is minimal" in admin.get(f"{file}/original", params={"reason": "시험"}).text
        failed = {}
        for route in iter_route_contexts(site.app.routes):
            if "GET" in (getattr(route, "methods", None) or ()):
                path = re.sub(r"\{(\w+).*?\}", lambda part: ids.get(part[1], "1"), route.path)
                answer = admin.get(path, params={"reason": "시험"})
                if answer.status_code >= 400 and "is minimal" in answer.text:
                    failed[route.path.rpartition("/")[2]] = answer.status_code
                elif answer.status_code == 200 and 'class="shell-side"' in answer.text:
                    assert 'id="minimal"' in answer.text
                else:
                    assert answer.status_code < 500, path
                    assert "minimal" in answer.headers.get("content-disposition", "minimal")
        assert {"original", "freeze-requests"} <= set(failed)
        assert in_files(private, folder) == {}


def test_the_key_may_live_apart_and_a_kill_leaves_no_words(store, tmp_path, monkeypatch):
    words = ["탁보람", "보라색기린", "01073915286", "언제였더라", KEY]
    rows = [
        ["id", "text", "at"],
        ["탁보람", "보라색기린 검찰청 수사관입니다 01073915286", ""],
        ["b", "네", "언제였더라"],
    ]
    (file := tmp_path / "탁보람 01073915286.csv").write_bytes(as_csv(rows))
    monkeypatch.setenv("RINGTRACE_KEY", KEY)

    def killed(*_):
        raise KeyboardInterrupt

    with Workspace(tmp_path / "workspace") as workspace:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Pipeline, "settle", killed)
            workspace.ingest(file, minimal=True)
        assert in_files(words, workspace.path) == {}
        assert "언제였더라" in str(workspace.ingest(file).refusals[0])
        assert in_files(words, workspace.path) == in_answers(words, workspace) == {}
        for key, said in ((KEY + "!", "is not the key"), ("", "key is missing")):
            with monkeypatch.context() as patch:
                patch.setenv("RINGTRACE_KEY", key)
                with pytest.raises(RingtraceError, match=said):
                    workspace.ingest(file)
        workspace.erase("탁보람")
        assert workspace.calls().is_empty() and workspace.check().is_empty()


def test_a_backup_holds_the_key_that_the_workspace_holds(minimal, tmp_path):
    assert (minimal.path / "minimal.key").stat().st_mode & 0o777 == 0o600
    minimal.backup(tmp_path / "backup.zip")
    with Workspace(tmp_path / "restored") as restored:
        restored.restore(tmp_path / "backup.zip")
        assert restored.minimal and restored.check().is_empty()
