import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client
from pathlib import Path

import psutil
import pytest

from graph.connect import head_start, open_store
from graph.embedded.calls import COPIED_FROM
from graph.embedded.files import ADDRESS, GRAPH, SEAL, WRITE_AHEAD, read_address
from graph.limits import Limits
from records.errors import RingtraceError
from tests.graph.invented import assert_holds, count, invented_calls, invented_scores

BATCH = invented_calls(10)
COPIED = invented_calls(COPIED_FROM // 100, seed=2)  # a call is about 135 rows


def opened(folder, workspace="workspace"):
    return open_store(folder, workspace, None)


def owner_of(folder):
    for child in psutil.Process().children(recursive=True):
        if child.status() != psutil.STATUS_ZOMBIE and child.cmdline()[2:4] == [
            "graph.embedded.owner",
            str(folder),
        ]:
            return child
    raise AssertionError("no owner is running")


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def client(folder, code):
    prelude = (
        "import sys; from pathlib import Path; from graph.connect import open_store;"
        "from tests.graph.invented import *; store = open_store(Path(sys.argv[1]), 'workspace', None);"
    )
    command = [sys.executable, "-c", prelude + code, str(folder)]
    return subprocess.Popen(
        command, cwd=Path(__file__).parents[3], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )


def test_the_owner_ends_with_its_last_client_and_not_with_its_starter(tmp_path):
    with client(tmp_path, "print(flush=True); input()") as starter:
        starter.stdout.readline()
        owner = owner_of(tmp_path)
        with opened(tmp_path) as store:
            starter.kill()
            starter.wait()
            store.write_calls(BATCH)
            assert owner.is_running()
            socket = Path(read_address(tmp_path)[0])
    until(lambda: not owner.is_running() or owner.status() == psutil.STATUS_ZOMBIE)
    assert not socket.exists()
    assert sorted(path.name for path in tmp_path.glob("graph*")) == [GRAPH]


def test_a_head_start_lends_its_owner_and_reading_leaves_the_file_untouched(tmp_path):
    with opened(tmp_path) as store:
        store.write_calls(BATCH)
    written = (tmp_path / GRAPH).stat().st_mtime_ns
    with head_start(tmp_path, "workspace"):
        until((tmp_path / ADDRESS).exists)
        owner = owner_of(tmp_path)
        with opened(tmp_path) as store:
            assert_holds(store, BATCH)
        assert owner_of(tmp_path) == owner
    assert not (tmp_path / ADDRESS).exists()
    assert (tmp_path / GRAPH).stat().st_mtime_ns == written


def test_processes_that_start_and_leave_at_once_lose_nothing(tmp_path):
    code = "[(store.write_calls(invented_calls(2, {} + i)), store.close()) for i in range(3)]"
    for process in [client(tmp_path, code.format(seed)) for seed in (0, 10, 20)]:
        process.communicate()
        assert process.returncode == 0
    with opened(tmp_path) as store:
        assert count(store, "(:Call)") == 18


def test_a_write_carries_on_when_the_owner_is_killed_in_the_middle_of_it(tmp_path):
    large = invented_calls(1000, seed=1)
    with opened(tmp_path) as store, ThreadPoolExecutor(1) as thread:
        store.write_calls(BATCH)
        graph, owner = store.id, owner_of(tmp_path)
        socket = Path(read_address(tmp_path)[0])
        writing = thread.submit(store.write_calls, large)
        until((tmp_path / "QUALIFIED_BY.parquet").exists)
        time.sleep(0.05)
        owner.kill()
        writing.result()
        assert store.id == graph
        assert_holds(store, BATCH)
        assert_holds(store, large)
        assert not socket.exists()


def test_a_kill_that_tears_the_log_costs_only_the_write_that_was_under_way(tmp_path):
    log, torn = tmp_path / WRITE_AHEAD, invented_calls(10, seed=1)
    with opened(tmp_path) as store:
        store.write_calls(BATCH)
        graph, owner, before = store.id, owner_of(tmp_path), log.stat().st_size
        store.write_calls(torn)
        owner.kill()
        until(lambda: not owner.is_running())
        os.truncate(log, (before + log.stat().st_size) // 2)
        (tmp_path / SEAL).unlink()  # as it is during a write
        assert store.id == graph
        assert count(store, "(:Fact)") == len(BATCH.facts)
        store.write_calls(torn)
        for batch in (BATCH, torn):
            assert_holds(store, batch)


def test_a_query_that_ends_the_owner_does_not_disturb_an_import(tmp_path):
    with opened(tmp_path) as store, opened(tmp_path) as console, ThreadPoolExecutor(1) as thread:
        graph, console.limits = store.id, Limits(megabytes=50)
        greedy = thread.submit(console.query, "UNWIND range(1, 150000000) AS n RETURN max(n)")
        written = []
        while not greedy.done() or not written:
            written.append(invented_calls(5, seed=len(written)))
            store.write_calls(written[-1])
            store.write_scores(invented_scores(written[-1]))
        assert "limit of memory" in str(greedy.exception())
        assert store.id == graph
        for batch in written:
            assert_holds(store, batch)


def test_a_query_that_fills_the_engines_own_memory_leaves_room_for_the_next_write(tmp_path):
    with opened(tmp_path) as store:
        store.write_calls(BATCH)
        graph = store.id
        for cypher in (
            "MATCH p = (:Fact)-[:SUBJECT|OBJECT*1..12]-() RETURN count(p)",
            "MATCH (a:Fact), (b:Fact), (c:Fact) RETURN a, b, c ORDER BY a.quote, b.turn + c.turn",
        ):
            with pytest.raises(RingtraceError, match="limit of memory"):
                store.query(cypher)
        store.write_calls(invented_calls(500, seed=1))
        assert store.id == graph


NAME = BATCH.facts["relation"][0].encode()


def test_a_copy_keeps_its_graph_and_a_file_lost_while_open_does_not(tmp_path):
    with opened(tmp_path / "original") as store:
        store.write_calls(BATCH)
        graph = store.id
    shutil.copytree(tmp_path / "original", tmp_path / "copy", copy_function=shutil.copy)
    with opened(tmp_path / "copy") as store:
        assert store.id == graph
        store.write_calls(BATCH)
        (tmp_path / "copy" / GRAPH).unlink()
        assert store.id != graph


@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"not a graph" * 1000),
        lambda path: os.truncate(path, path.stat().st_size // 2),
        lambda path: path.with_suffix(".lbug.wal").write_bytes(b"not a log" * 1000),
        lambda path: path.write_bytes(path.read_bytes().replace(NAME, NAME[::-1])),
    ],
    ids=["deleted", "emptied", "overwritten", "cut short", "bad log", "one word changed"],
)
def test_a_damaged_file_is_made_anew(tmp_path, damage):
    with opened(tmp_path) as store:
        store.write_calls(BATCH)
        graph = store.id
    damage(tmp_path / GRAPH)
    with opened(tmp_path) as store:
        assert store.id != graph
        assert count(store, "(:Call)") == 0
        store.write_calls(BATCH)
        assert_holds(store, BATCH)


def test_a_small_write_stays_in_the_log_which_is_copied_and_missed_like_the_file(tmp_path):
    original, small = tmp_path / "original", invented_calls(1, seed=3, facts_each=3)
    with opened(original) as store:
        store.write_calls(COPIED)
        graph = store.id
    written = (original / GRAPH).read_bytes()
    with opened(original) as store:
        store.write_calls(small)
        store.write_scores(invented_scores(small))
    assert (original / GRAPH).read_bytes() == written
    for name in ("copy", "lost"):
        shutil.copytree(original, tmp_path / name, copy_function=shutil.copy)
    (tmp_path / "lost" / WRITE_AHEAD).unlink()
    for folder in (original, tmp_path / "copy"):
        with opened(folder) as store:
            assert store.id == graph
            assert_holds(store, small)
            assert count(store, "(f:Fact) WHERE f.attention IS NOT NULL") == len(small.facts) > 0
    with opened(tmp_path / "lost") as store:
        assert store.id != graph


@pytest.mark.parametrize("batch", [BATCH, COPIED], ids=["row by row", "copied"])
def test_a_failed_write_is_reported_and_the_file_is_not_trusted_again(tmp_path, batch):
    with opened(tmp_path) as store:
        graph = store.id
        dangling = type(batch)(**vars(batch) | {"entities": batch.entities[1:]})
        with pytest.raises(RingtraceError, match="made anew"):
            store.write_calls(dangling)
        assert store.id != graph
        store.write_calls(BATCH)
        assert_holds(store, BATCH)


def test_another_workspace_does_not_inherit_the_graph(tmp_path):
    with opened(tmp_path) as store:
        store.write_calls(BATCH)
    with opened(tmp_path, "another") as store:
        assert count(store, "(:Call)") == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows locks open files, and has no permission bits")
def test_a_folder_that_is_copied_while_open_gets_its_own_owner(tmp_path):
    with opened(tmp_path / "original") as original:
        shutil.copytree(tmp_path / "original", tmp_path / "copy")
        with opened(tmp_path / "copy") as copy, opened(tmp_path / "original") as second:
            copy.write_calls(BATCH)
            assert count(original, "(:Call)") == count(second, "(:Call)") == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits, and limits these names")
def test_a_long_odd_path_works_and_only_its_user_can_get_in(tmp_path):
    folder = tmp_path / ("사건 [1] it's * " * 8) / ("x" * 200)
    with opened(folder) as store:
        store.write_calls(BATCH)
        address, _ = read_address(folder)
        for path in (folder, *folder.iterdir(), Path(address), Path(address).parent):
            assert not path.stat().st_mode & 0o077, path
        with pytest.raises(AuthenticationError):
            Client(address, authkey=b"wrong")
        assert_holds(store, BATCH)


def test_a_folder_that_cannot_be_made_is_one_line(tmp_path):
    (tmp_path / "file").touch()
    folder = tmp_path / "file" / "graph"
    with pytest.raises(RingtraceError, match="cannot be opened"), head_start(folder, "workspace"):
        opened(folder)


def test_a_pattern_that_the_embedded_graph_cannot_follow_says_what_to_write(tmp_path):
    with opened(tmp_path) as store:
        store.write_calls(BATCH)
        assert count(store, "(:Qualifier)<-[:QUALIFIED_BY]-(:Fact)") == len(BATCH.qualifiers)
        assert count(store, "(:Entity)-[:SUBJECT|OBJECT]-(:Fact)") == 2 * len(BATCH.facts)
        for pattern in ("(:Fact)--(n)", "(q:Qualifier) OPTIONAL MATCH (q)<-[:QUALIFIED_BY]-(f)"):
            with pytest.raises(RingtraceError, match="from the fact only"):
                count(store, pattern)
