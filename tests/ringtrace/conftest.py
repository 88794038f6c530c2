import sys

import pytest

import ringtrace
from ringtrace.cli import main
from tests.ringtrace.fixtures import *  # noqa: F403


@pytest.fixture
def workspace(tmp_path):
    with ringtrace.Workspace(tmp_path / "workspace") as opened:
        yield opened


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Runs a command line in an empty folder. Gives its exit status, output and messages."""
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["ringtrace", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capfd.readouterr()

    return command
