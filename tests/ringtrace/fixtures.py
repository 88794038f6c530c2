"""Fixtures for tests that go through the whole product."""

import os
import shutil

import pytest

import ringtrace
from ringtrace.settings import Settings

SETTINGS = [name.upper() for name in Settings.model_fields]


@pytest.fixture(scope="session", autouse=True)
def no_settings_of_the_developers():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper() in SETTINGS]:
            patch.delenv(name)
        yield


@pytest.fixture
def use_store(monkeypatch):
    """Points the settings at a Neo4j address, or with None at the embedded graph."""

    def use(address):
        for part in ("uri", "username", "password"):
            monkeypatch.setenv(f"NEO4J_{part.upper()}", getattr(address, part, ""))

    return use


@pytest.fixture
def store(neo4j_address, use_store):
    """Runs a test on both graphs."""
    use_store(neo4j_address)


@pytest.fixture(scope="session")
def demo_calls():
    from ringtrace.workspace import DEMO_CALLS

    return DEMO_CALLS


@pytest.fixture(scope="session")
def built_demo(tmp_path_factory, no_settings_of_the_developers):
    return ringtrace.demo(tmp_path_factory.mktemp("built") / "demo").path


@pytest.fixture
def demo_folder(built_demo, tmp_path):
    """A demo workspace of the test's own. Its graph is filled again when needed."""
    return shutil.copytree(
        built_demo, tmp_path / "demo", ignore=lambda at, names: names if at.endswith("graph") else []
    )


@pytest.fixture
def other_model(tmp_path):
    """The shipped weights under another version."""
    from models.calls.classifier import CONFIG, SHIPPED

    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    with (folder / CONFIG).open("a") as config:
        config.write("\n")
    return folder


@pytest.fixture
def new_cue(tmp_path, monkeypatch):
    """Call it to add an analyst's cue, for words that no shipped cue knows."""

    def add():
        (tmp_path / "cues").mkdir()
        cue = '[relations.warn_secrecy]\ndemand = ["두꺼비집에넣어"]\n'
        (tmp_path / "cues" / "mine.toml").write_text(cue, encoding="utf-8")
        monkeypatch.setenv("RINGTRACE_CUES", str(tmp_path / "cues"))

    return add
