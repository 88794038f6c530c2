"""docker-compose.yml and the Dockerfile keep the promises of docs/deployment.md."""

import json
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import import_module
from pathlib import Path
from threading import Thread

import pytest
import yaml
from neo4j import GraphDatabase
from neo4j.exceptions import ClientError
from typer.main import get_command

from casefile.folder import Casefile
from ringtrace.cli import app
from ringtrace.settings import Settings
from tests.webui.site import Site
from webui.server import names_served

ROOT = Path(__file__).parents[1]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


COMPOSE = yaml.safe_load(read("docker-compose.yml"))
SERVICES = COMPOSE["services"]
DOCKERFILE = read("Dockerfile")
SERVE = json.loads(re.search(r"^CMD (.+)", DOCKERFILE, re.M)[1])
PROJECT = tomllib.loads(read("pyproject.toml"))
SCRIPT = runpy.run_path(str(ROOT / "scripts" / "neo4j.py"))


def defaults(text):
    return re.sub(r"\$\{\w+:-(.*?)\}", r"\1", text)


def parsed(command, words):
    """The parameters, or the command line's own error. Runs nothing."""
    while hasattr(command, "commands"):
        command, words = command.commands[words[0]], words[1:]
    return command.make_context(command.name, list(words)).params


@contextmanager
def own_server():
    """The port of one that answers every request with an error."""
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def test_only_the_app_is_published_and_only_on_loopback():
    published = [(name, defaults(port)) for name, one in SERVICES.items() for port in one.get("ports", [])]
    assert published == [("app", f"127.0.0.1:8000:{parsed(get_command(app), SERVE)['port']}")]
    assert not any("network_mode" in one for one in SERVICES.values())


def test_neo4j_and_dask_reach_neither_the_outside_nor_each_other():
    for name, one in SERVICES.items():
        expected = {"app": ["default", "graph"], "neo4j": ["graph"]}.get(name, ["dask"])
        assert one["networks"] == expected
        if expected == ["dask"]:
            assert not re.search("PASSWORD|workspace|backups", str(one))
    assert all(network["internal"] for network in COMPOSE["networks"].values())


def test_no_password_has_a_default():
    required = r"\$\{NEO4J_PASSWORD:\?[^}]+\}"
    assert re.fullmatch(required, SERVICES["app"]["environment"]["NEO4J_PASSWORD"])
    assert re.fullmatch(f"neo4j/{required}", SERVICES["neo4j"]["environment"]["NEO4J_AUTH"])
    example = dict(re.findall(r"^(\w+)=(.*)$", read(".env.example"), re.M))
    assert example == dict.fromkeys(re.findall(r"\$\{(\w+)", read("docker-compose.yml")), "")
    assert [name for name in example if f"`{name}`" not in read("docs/deployment.md")] == []


def test_services_are_confined_watched_and_restarted():
    assert re.findall(r"^USER (.+)", DOCKERFILE, re.M) == ["1000:1000"]
    assert {name: one["user"] for name, one in SERVICES.items() if "user" in one} == {"neo4j": "7474:7474"}
    for name, one in SERVICES.items():
        assert one["cap_drop"] == ["ALL"]
        assert name == "batch" or (one["restart"] == "unless-stopped" and one["healthcheck"]["test"])


def test_the_apps_variables_are_settings():
    assert {name.lower() for name in SERVICES["app"]["environment"]} <= Settings.model_fields.keys()


def test_the_command_line_takes_every_documented_command():
    text = read("docs/deployment.md") + read("docker-compose.yml")
    found = re.findall(
        r"docker compose (?:run --rm (?:app|batch)|exec app ringtrace) (.+?)(?:  |`|$)", text, re.M
    )
    assert len(found) >= 5
    for line in found:
        parsed(get_command(app), shlex.split(line.partition(" --out ")[0]))


@pytest.mark.parametrize("name", ["scheduler", "worker"])
def test_dask_takes_its_commands(name):
    pytest.importorskip("distributed")
    first, *rest = SERVICES[name]["command"]
    assert parsed(import_module(f"distributed.cli.dask_{first}").main, rest)["dashboard"] is False


def test_the_build_gets_what_the_package_needs_and_no_more():
    rules = [line for line in read(".dockerignore").splitlines() if line and line[0] != "#"]
    packages = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert rules[0] == "*"
    let_in = {rule[1:] for rule in rules if rule[0] == "!"}
    assert let_in == {*packages, "pyproject.toml", "constraints.txt", "README.md", "LICENSE"}


def test_the_images_extra_exists():
    extras = defaults(SERVICES["app"]["build"]["args"]["EXTRAS"]).split(",")
    assert set(extras) <= PROJECT["project"]["optional-dependencies"].keys()


def test_git_ignores_the_password_and_the_inbox():
    assert {"/.env", "/inbox/"} <= set(read(".gitignore").splitlines())


def test_the_tests_server_has_the_deployed_version_and_settings():
    assert SERVICES["neo4j"]["image"] == f"neo4j:{SCRIPT['VERSION']}-community"
    given = {name: value for name, value in SERVICES["neo4j"]["environment"].items() if name != "NEO4J_AUTH"}
    assert {
        "NEO4J_" + name.replace("_", "__").replace(".", "_"): value
        for name, value in SCRIPT["deployed_settings"]().items()
    } == {name: defaults(value) for name, value in given.items()}


def test_neo4j_loads_no_file_or_address(empty_neo4j, tmp_path):
    (file := tmp_path / "rows.csv").write_text("a\n")
    login = (empty_neo4j.username, empty_neo4j.password)
    with own_server() as port, GraphDatabase.driver(empty_neo4j.uri, auth=login) as driver:
        for url, setting in (
            (file.as_uri(), "allow_csv_import_from_file_urls"),
            (f"http://127.0.0.1:{port}/rows.csv", "cypher_ip_blocklist"),
        ):
            with pytest.raises(ClientError, match=setting):
                driver.execute_query("LOAD CSV FROM $url AS row RETURN row", url=url)


def test_the_health_check_needs_no_login_and_any_published_port_is_served(tmp_path):
    def healthy(port):
        code = SERVICES["app"]["healthcheck"]["test"][-1].replace("8000", str(port))
        return subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0

    named = defaults(SERVICES["app"]["environment"]["RINGTRACE_HOSTS"])
    hosts = names_served(parsed(get_command(app), SERVE)["host"], [named])
    with Site(Casefile.create(tmp_path / "workspace").folder, hosts=hosts) as site:
        assert healthy(site.url.rpartition(":")[2])
        for host, status in (("localhost:18080", 200), ("127.0.0.1:18080", 200), ("other.example", 400)):
            assert site.client(None).get("/login", headers={"host": host}).status_code == status
    with own_server() as port:
        assert not healthy(port)
