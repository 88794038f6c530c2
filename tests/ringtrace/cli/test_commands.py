import csv
import io
import json
import re
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import polars as pl
import pytest
import typer

import ringtrace
from ringtrace.cli import app
from ringtrace.settings import Settings

DOCS = Path(__file__).parents[3] / "docs"


def start(*arguments, flags=()):
    line = [sys.executable, *flags, "-m", "ringtrace", *map(str, arguments)]
    return subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")


def rows(output):
    return list(csv.DictReader(io.StringIO(output)))


def test_a_bad_file_is_named_and_the_rest_are_done(run, demo_calls):
    Path("broken.txt").write_bytes(b"\x00\xff\x00\x81" * 9)
    status, output, messages = run("ingest", "broken.txt", demo_calls)
    assert (status, output) == (1, "")
    assert re.search(r"broken\.txt: \w", messages) and "Added 30 calls" in messages
    status, classified, messages = run("classify", "broken.txt", demo_calls)
    assert status == 1 and "broken.txt" in messages
    status, exported, _ = run("export", "calls")
    assert status == 0 and exported.startswith("id,name,score,flagged,scam_type,ring,")
    assert [(row["name"], row["score"]) for row in rows(exported)] == [
        (row["name"], row["score"]) for row in rows(classified)
    ]
    assert {row["flagged"] for row in rows(exported)} == {"true", "false"}


def test_the_workspace_may_be_named_anywhere_on_the_line(run, demo_folder, monkeypatch):
    outputs = set()
    for place in range(3):
        line = ["export", "facts"]
        line.insert(place, f"--workspace={demo_folder}")
        outputs.add(run(*line)[:2])
    monkeypatch.setenv("RINGTRACE_WORKSPACE", str(demo_folder))
    assert outputs == {run("export", "facts")[:2]}
    assert outputs.pop()[1].startswith("name,relation,subject,object,qualifiers,quote,")


def test_the_demo_has_a_folder_of_its_own_and_answers_a_query(run):
    assert run("demo", "--no-serve")[0] == 0
    cypher = "MATCH (c:Call) RETURN count(c) AS calls"
    assert run("query", cypher, "--workspace", "demo-workspace", "--out", "count.json")[0] == 0
    assert json.loads(Path("count.json").read_text()) == [{"calls": 30}]
    assert not Path("workspace").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export calls", "no workspace"),
        ("export facts", "no workspace"),
        ("query RETURN", "no workspace"),
        ("rescore", "no workspace"),
        ("classify a.txt --out a.pdf", "must end in"),
        ("classify a.txt --out absent/a.csv", "no folder"),
        ("classify a.txt --out a.csv", "no such file"),
    ],
)
def test_a_mistake_is_one_line_and_creates_nothing(run, line, cause):
    status, output, messages = run(*line.split())
    assert (status, output) == (1, "")
    assert cause in messages.splitlines()[-1]
    assert not list(Path().iterdir())


def test_half_a_neo4j_address_is_an_error(run, demo_calls, monkeypatch):
    monkeypatch.setenv("NEO4J_USERNAME", "someone")
    status, _, messages = run("ingest", demo_calls)
    assert status == 1 and "NEO4J_URI and NEO4J_PASSWORD" in messages
    assert not list(Path().iterdir())


def test_classify_never_writes_over_its_input(run, demo_calls):
    Path("calls.csv").write_bytes(demo_calls.read_bytes())
    assert run("classify", "calls.csv", "--out", "./calls.csv")[0] == 1
    assert Path("calls.csv").read_bytes() == demo_calls.read_bytes()


def test_serve_refuses_a_public_address_and_a_busy_port(run, demo_folder):
    status, _, messages = run("serve", "--workspace", demo_folder, "--host", "0.0.0.0")
    assert status == 1 and "not a loopback address" in messages
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, messages = run("serve", "--workspace", demo_folder, "--port", taken.getsockname()[1])
    assert status == 1 and messages.count("\n") == 1 and "another --port" in messages


def test_two_ingests_at_once_beside_serve(store, tmp_path, demo_calls):
    calls, folder = pl.read_csv(demo_calls), tmp_path / "workspace"
    calls[:20].write_csv(tmp_path / "first.csv")
    calls[10:].write_csv(tmp_path / "second.csv")
    with ringtrace.Workspace(folder) as workspace:
        workspace.ingest([])
    with start("serve", "--workspace", folder, "--port", 0) as server:
        try:
            links = (re.search(r"(http\S+)\?token=(\S+)", line) for line in server.stderr)
            address, token = next(filter(None, links)).groups()
            ingests = [
                start("ingest", tmp_path / name, "--workspace", folder)
                for name in ("first.csv", "second.csv")
            ]
            messages = [ingest.communicate()[1] for ingest in ingests]
            assert [ingest.returncode for ingest in ingests] == [0, 0], messages
            key = {"authorization": f"Bearer {token}"}
            served = httpx.get(f"{address}api/calls?status=all", headers=key, trust_env=False).json()["calls"]
            with workspace:
                in_graph = workspace.query("MATCH (c:Call) RETURN c.name, c.score").rows()
        finally:
            server.terminate()
    expected = sorted(ringtrace.classify(demo_calls).select("name", "score").rows())
    assert sorted((call["name"], call["score"]) for call in served) == sorted(in_graph) == expected


def test_heavy_libraries_load_only_when_needed(demo_folder):
    def imported(*arguments):
        process = start(*arguments, flags=["-X", "importtime"])
        modules = set(re.findall(r"\| +(\w+)$", process.communicate()[1], re.MULTILINE))
        assert process.returncode == 0
        return modules & {"torch", "polars", "fastapi", "pydantic", "numpy", "pyarrow", "rich"}

    assert imported("--help") == set()
    assert not imported("demo", "--no-serve", "--workspace", demo_folder) & {"torch", "fastapi"}
    assert imported("query", "--saved", "fan-in", "--workspace", demo_folder) == {"polars", "pydantic"}


def commands(group, prefix="ringtrace"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def test_every_command_option_and_setting_is_documented():
    pages = [page.read_text(encoding="utf-8") for page in DOCS.glob("*.md")]
    manual = (DOCS / "commands.md").read_text(encoding="utf-8")
    for name, command in commands(typer.main.get_command(app)):
        assert name in manual
        about = "".join(page for page in pages if name in page)
        options = [
            option for parameter in command.params for option in parameter.opts if option.startswith("--")
        ]
        assert not [option for option in options if option not in about], name
    assert not [name for name in Settings.model_fields if name.upper() not in manual]


def test_the_python_interface_is_documented_and_its_examples_run(run, demo_calls):
    page = (DOCS / "api.md").read_text(encoding="utf-8")
    names = [*ringtrace.__all__, *(name for name in dir(ringtrace.Workspace) if not name.startswith("_"))]
    assert not [name for name in names if not re.search(rf"`(ringtrace\.)?{name}\b", page)]
    Path("calls.csv").write_bytes(demo_calls.read_bytes())
    scope = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL)[:2]:
        exec(example, scope)
    assert scope["found"].item() == scope["flagged"]["score"][0]


def test_an_import_that_is_interrupted_says_how_to_finish(run, monkeypatch, demo_calls):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(ringtrace.Workspace, "ingest", interrupted)
    status, _, said = run("ingest", demo_calls)
    assert status == 130 and "run this again to finish" in said
