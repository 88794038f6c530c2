import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from ingest.cuebook import read_cue_files
from records.errors import RingtraceError
from ringtrace import crew
from ringtrace.crew import Crew

ORPHANING = """
import os, psutil
from ringtrace import crew
crew.pl.thread_pool_size = lambda: 2
list(crew.Crew().map(abs, range(9)))
print(*(child.pid for child in psutil.Process().children()), flush=True)
os._exit(9)
"""


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(crew.pl, "thread_pool_size", lambda: 2)


def test_results_come_in_order_from_other_processes_which_end_with_the_crew(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")  # among the user's files
    monkeypatch.chdir(tmp_path)
    before = set(psutil.Process().children())
    with Crew() as working:
        assert list(working.map(abs, [-1, -2])) == [1, 2]
        assert set(psutil.Process().children()) <= before
        assert list(working.map(abs, range(0, -20, -1))) == list(range(20))
        assert set(psutil.Process().children()) - before
        with pytest.raises(RingtraceError, match="not a folder with"):
            list(working.map(read_cue_files, [Path("absent")] * 3))
        with pytest.raises(RingtraceError, match="sharing the work ended"):
            list(working.map(os._exit, [1] * 3))
    assert set(psutil.Process().children()) <= before


def test_a_script_needs_no_main_guard_and_leaves_no_process_if_it_is_killed(tmp_path):
    (tmp_path / "script.py").write_text(ORPHANING)
    # The crew shares the script's standard error, so this returns only once they have all ended.
    run = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, timeout=120)
    assert (run.returncode, run.stderr) == (9, b"")
    assert len(run.stdout.splitlines()) == 1
    assert run.stdout.split()
