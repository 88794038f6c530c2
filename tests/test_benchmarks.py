"""The benchmarks of commands and pages leave nothing out, and time no failure as if it were an answer."""

import os

import httpx
import pytest

from benchmarks import __main__ as whole
from benchmarks import commands, jobs, pages
from benchmarks.pages import Times
from benchmarks.timing import timed
from benchmarks.visits import Visit
from webui.needs.tracing import CATCHING_UP


def test_every_command_and_python_call_has_a_job(monkeypatch):
    assert commands.untimed() == []
    for group in ("COMMANDS", "METHODS", "FUNCTIONS"):
        kept = [job for job in getattr(jobs, group) if "links" not in job.line and "demo" not in job.line]
        monkeypatch.setattr(jobs, group, kept)
    assert sorted(commands.untimed()) == [
        "Workspace.links",
        "export links",
        "links accept",
        "links reject",
        "links undo",
        "ringtrace.demo",
    ]


def test_a_route_that_was_not_asked_for_is_named():
    left = pages.untimed(["POST /api/queries, fan-in"])
    assert "POST /api/score" in left
    assert "POST /api/queries" not in left


def test_a_run_goes_on_after_a_failure_and_gathers_the_targets():
    bench = whole.Bench()
    bench.run("first", "-c", "raise SystemExit(3)")
    bench.run(
        "second",
        "-c",
        "from benchmarks.timing import target; target('a', 3, most=2); target('b', 3, least=2)",
    )
    assert bench.failed
    failed, missed, met, ran = bench.summary
    assert failed.startswith("FAILED: first") and ran.startswith("Ran: second")
    assert missed.endswith("MISSED") and met.endswith("met")


def test_without_java_neo4j_is_skipped_with_the_reason(monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("sys.argv", ["benchmarks", "neo4j"])
    monkeypatch.setattr("os.environ", dict(os.environ))  # it drops the settings
    assert not whole.main()
    assert "Skipped: all that needs Neo4j, since Java is not on the PATH." in capsys.readouterr().out


def test_a_childs_memory_counts_and_a_failure_is_no_measurement():
    child = "import time; held = b'x' * 10**8; time.sleep(0.5)"
    run = timed("-c", f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])")
    assert run.gigabytes > 0.1
    with pytest.raises(SystemExit, match="status 3"):
        timed("-c", "raise SystemExit(3)")


def test_ids_are_filled_in_and_a_refusal_is_not_timed():
    asked = []

    def answer(request):
        asked.append((request.url.raw_path, request.content))
        return httpx.Response(404 if request.method == "POST" else 200)

    client = httpx.Client(base_url="http://127.0.0.1", transport=httpx.MockTransport(answer))
    times = Times({"account": ["004:1/2"]})
    found, refused = Visit("/a/{account:path}", {"q": "{account}"}), Visit("/b", body={"all": ["{account}"]})
    for visit in (found, refused):
        times.ask(client, visit)
    assert asked == [(b"/a/004%3A1%2F2?q=004%3A1%2F2", b""), (b"/b", b'{"all":["004:1/2"]}')]
    assert list(times.taken) == [found.name]
    assert times.failed == {refused.name: {"404": 1}}
    assert Visit("/rings/{ring}", {"q": "{account}"}).lacks(times.ids) == ["ring"]


@pytest.mark.parametrize("status", [503, 200])  # from the API, and in a page
def test_being_told_to_wait_is_not_timed_as_the_answer(status, monkeypatch):
    answers = [httpx.Response(status, text=CATCHING_UP)] * 2 + [httpx.Response(200, text="traced")]
    transport = httpx.MockTransport(lambda request: answers.pop(0))
    client, times = httpx.Client(transport=transport, base_url="http://localhost"), Times({})
    request = client.build_request("GET", "/api/trace")
    assert times.send("trace", client, request).text == "traced"
    assert len(times.taken["trace"]) == 1 and not times.failed
    monkeypatch.setattr(pages, "PATIENCE", -1)
    answers.append(httpx.Response(status, text=CATCHING_UP))
    assert times.send("trace", client, request) is None
    assert times.failed == {"trace": {"still told to wait": 1}}
    answers.append(httpx.Response(200, text=CATCHING_UP))
    assert times.send("catalogue", client, client.build_request("GET", "/messages/en.js"))
