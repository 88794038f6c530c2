import hashlib
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from casefile import imports, listings, verdicts
from casefile.folder import DATABASE, Casefile
from casefile.migrations import FORMAT, statements
from records.errors import RingtraceError


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_opening_a_missing_workspace_creates_nothing(tmp_path):
    with pytest.raises(RingtraceError, match="no workspace"):
        Casefile(tmp_path / "absent")
    assert not list(tmp_path.iterdir())


def test_a_newer_format_is_refused_untouched(casefile):
    with casefile.write() as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = contents(casefile.folder)
    with pytest.raises(RingtraceError, match="Upgrade"):
        Casefile.create(casefile.folder)
    assert contents(casefile.folder) == before


@pytest.mark.parametrize("content", [b"", b"not a database, though long enough to look like one" * 9])
def test_another_file_under_the_casefiles_name_is_refused_untouched(tmp_path, content):
    (tmp_path / DATABASE).write_bytes(content)
    with pytest.raises(RingtraceError, match=DATABASE):
        Casefile.create(tmp_path)
    assert contents(tmp_path) == {tmp_path / DATABASE: content}


@pytest.mark.parametrize(("number", "digest"), [(1, "5f375705629e"), (2, "5bc387224b58")])
def test_the_schema_does_not_change_within_a_format(number, digest):
    lines = statements(number).splitlines()
    sql = "".join("".join(line.partition("--")[0].split()) for line in lines)
    assert hashlib.sha256(sql.encode()).hexdigest()[:12] == digest


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_only_the_owner_can_read_a_workspace(casefile):
    imports.keep(casefile.evidence, Path("call.txt"), b"words")
    with casefile.lock(), casefile.write() as db:
        verdicts.record(db, "a", "refuted")
        modes = {path.name: path.stat().st_mode for path in [casefile.folder, *casefile.folder.rglob("*")]}
    assert f"{DATABASE}-wal" in modes
    assert not [name for name, mode in modes.items() if mode & 0o077]


def test_many_creators_get_one_workspace(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(lambda _: Casefile.create(tmp_path / "new").id, range(6)))) == 1


def test_a_failed_write_leaves_nothing_and_readers_do_not_wait(casefile):
    with pytest.raises(ZeroDivisionError), casefile.write() as db:
        verdicts.record(db, "a", "refuted")
        with casefile.read() as other:
            assert listings.calls(other)["verdict"].null_count() == 2
        raise ZeroDivisionError
    with casefile.read() as db:
        assert verdicts.history(db, "a").is_empty()


def test_the_audit_log_is_a_chain_that_only_grows(casefile):
    with casefile.write() as db:
        verdicts.record(db, "a", "refuted", note="private words")
        entries = db.execute("SELECT at, author, action, detail, digest FROM audit ORDER BY id").fetchall()
    previous = ""
    for *entry, digest in entries:
        previous = hashlib.sha256("\n".join([previous, *entry]).encode()).hexdigest()
        assert digest == previous
    assert [entry[2] for entry in entries] == ["create", "verdict"]
    assert "private" not in str(entries)
    for change in ("DELETE FROM audit", "UPDATE audit SET author = ''", "UPDATE verdicts SET note = ''"):
        with pytest.raises(sqlite3.IntegrityError), casefile.write() as db:
            db.execute(change)


def test_a_newer_release_that_was_killed_keeps_its_log(casefile):
    killed = (
        "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); "
        f"db.execute('PRAGMA user_version = {FORMAT + 1}'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", killed, casefile.folder / DATABASE], check=True)
    index = {casefile.folder / f"{DATABASE}-shm": None}  # SQLite's scratch, which any reader rewrites
    before = contents(casefile.folder) | index
    assert before[casefile.folder / f"{DATABASE}-wal"]
    with pytest.raises(RingtraceError, match="Upgrade"):
        Casefile(casefile.folder)
    assert contents(casefile.folder) | index == before


def test_a_casefile_that_is_upgraded_while_open_is_written_no_more(casefile):
    with casefile.write() as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(RingtraceError, match="Upgrade"), casefile.write():
        pass


def test_what_is_deleted_is_overwritten(casefile):
    words = "지금 보내세요".encode()
    assert words in (casefile.folder / DATABASE).read_bytes()
    with casefile.write() as db:
        db.execute("DELETE FROM texts")
        db.execute("DELETE FROM facts")
    assert not [path for path, content in contents(casefile.folder).items() if words in content]


def test_a_workspace_owns_its_files_and_not_their_neighbours(casefile):
    own = [
        "access.sqlite",
        "access.sqlite-wal",
        f"{DATABASE}-shm",
        "evidence/uploads/a.csv",
        "minimal.key",
        "backups/b",
        "write.lock",
    ]
    others = ["calls.csv", "inbox/old.sqlite", "evidence.txt", "../access.sqlite", "."]
    assert [name for name in own + others if casefile.owns(casefile.folder / name)] == own


def test_a_full_disk_is_one_line_and_loses_nothing(casefile):
    with pytest.raises(RingtraceError, match=r"full\. Make room"), casefile.write() as db:
        db.execute("PRAGMA max_page_count = 1")  # no more than it has
        verdicts.record(db, "a", "refuted", note="x" * 1000)
        db.execute("UPDATE texts SET text = zeroblob(1000000)")
    with casefile.read() as db:
        assert verdicts.history(db, "a").is_empty()
