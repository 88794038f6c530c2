import sys
from pathlib import Path

from ingest.readers.passwords import unlock
from ingest.readers.source import LockedError
from ringtrace.cli import terminal


def opens(password, name, right):
    try:
        return bool(unlock(Path(name), password, lambda word: b"x" if word == right else None))
    except LockedError:
        return False


def test_passwords_that_worked_are_tried_before_asking(monkeypatch):
    typed, prompts = iter(["wrong", "one", "two", "wrong", ""]), []
    monkeypatch.delenv("RINGTRACE_PASSWORD", raising=False)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(terminal, "getpass", lambda prompt: prompts.append(prompt[:14]) or next(typed))
    password = terminal.passwords()
    files = {"a": "one", "b": "one", "c": "two", "d": "one", "e": "three"}
    assert [opens(password, *file) for file in files.items()] == [True, True, True, True, False]
    assert prompts == [
        "Password for a",
        "Wrong password",
        "Password for c",
        "Password for e",
        "Wrong password",
    ]


def test_with_no_terminal_only_the_setting_is_tried(monkeypatch):
    monkeypatch.setenv("RINGTRACE_PASSWORD", "one")
    monkeypatch.setattr(sys.stdin, "isatty", lambda: False)
    password = terminal.passwords()
    assert [opens(password, "a", "one"), opens(password, "b", "two")] == [True, False]
