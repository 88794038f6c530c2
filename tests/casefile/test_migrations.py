import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from casefile import inspection, migrations
from casefile.folder import DATABASE, Casefile
from casefile.migrations import FORMAT
from records.errors import RingtraceError
from tests.casefile.earlier import EARLIER, build, tables

# What a migration may reset, since it is worked out again.
DERIVED = {"calls": {"cues", "graph"}, "sqlite_sequence": {"seq"}}

KILLED = """
import os, signal, sys
from pathlib import Path
from casefile import folder, migrations
owner, name = (migrations.audit, "log") if sys.argv[2] == "migrating" else (Path, "replace")
setattr(owner, name, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
folder.Casefile(Path(sys.argv[1]))
"""


@pytest.fixture(params=EARLIER)
def old(request, tmp_path):
    return build(request.param, tmp_path / "old")


def schema(folder):
    with closing(sqlite3.connect(folder / DATABASE)) as db:
        return sorted(db.execute("SELECT name, ifnull(sql, '') FROM sqlite_schema"))


def migrations_logged(folder):
    return [entry["action"] for entry in tables(folder / DATABASE)["audit"]].count("migrate")


def test_an_earlier_format_is_copied_and_then_opens_whole(old, tmp_path):
    before = tables(old / DATABASE)
    assert all(before.values()), "the fixture has rows in every table"
    casefile = Casefile(old)
    [copy] = casefile.backups.iterdir()
    assert tables(copy) == before
    after = tables(old / DATABASE)
    for name, rows in before.items():
        kept = [column for column in rows[0] if column not in DERIVED.get(name, ())]
        now = [[row[column] for column in kept] for row in after[name]]
        assert all([row[column] for column in kept] in now for row in rows), name
    assert schema(old) == schema(Casefile.create(tmp_path / "new").folder)
    assert inspection.database(old / DATABASE) == inspection.modes(casefile) == []


def test_many_that_open_at_once_migrate_once(old):
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(lambda _: Casefile(old).id, range(6)))) == 1
    assert migrations_logged(old) == 1


def test_a_migration_that_fails_changes_nothing(old, monkeypatch):
    before, real = tables(old / DATABASE), migrations.statements
    monkeypatch.setattr(migrations, "statements", lambda number: f"{real(number)} DROP TABLE absent;")
    with pytest.raises(RingtraceError, match="absent"):
        Casefile(old)
    assert tables(old / DATABASE) == before
    assert migrations.stored_format(old / DATABASE) < FORMAT


def test_nothing_is_migrated_without_its_copy(old):
    (old / "backups").touch()
    with pytest.raises(OSError, match="backups"):
        Casefile(old)
    assert migrations.stored_format(old / DATABASE) < FORMAT


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
@pytest.mark.parametrize("moment", ["copying", "migrating"])
def test_a_killed_migration_is_done_again(old, moment):
    before = tables(old / DATABASE)
    assert subprocess.run([sys.executable, "-c", KILLED, old, moment]).returncode == -signal.SIGKILL
    [copy] = Casefile(old).backups.iterdir()
    assert tables(copy) == before
    assert migrations_logged(old) == 1
