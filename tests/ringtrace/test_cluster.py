"""On a real scheduler and two workers, each its own process. The last two tests end them."""

import json
import os
import socket
import subprocess
import sys
import time
from dataclasses import dataclass

import polars as pl
import pytest
import typer
from distributed import Client
from typer.testing import CliRunner

import ringtrace
from ringtrace import RingtraceError
from ringtrace.cli import app
from ringtrace.cluster import connection
from ringtrace.screening import classify_batches

A_BATCH = 4  # calls
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# Dask's watch over itself would cost more than these few calls.
UNWATCHED = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__GIL__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "10s",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
}


@dataclass
class Cluster:
    address: str
    scheduler: subprocess.Popen
    workers: dict[str, subprocess.Popen]
    admin: Client


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, started = tmp_path_factory.mktemp("cluster"), []
    card = folder / "scheduler.json"

    def start(role, *options):
        line = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--scheduler-file", card, *options]
        with (folder / "log").open("ab") as log:
            started.append(
                subprocess.Popen([*line, *ON_LOOPBACK], cwd=folder, stderr=log, env=os.environ | UNWATCHED)
            )
        return started[-1]

    try:
        scheduler = start("scheduler", "--port", "0")
        options = ["--no-nanny", "--nthreads", "1", "--memory-limit", "0", "--local-directory", folder]
        workers = {name: start("worker", "--name", name, *options) for name in ("first", "second")}
        while not (card.exists() and card.read_text().endswith("}")):
            assert scheduler.poll() is None, (folder / "log").read_text()
            time.sleep(0.05)
        address = json.loads(card.read_text())["address"]
        with Client(address, set_as_default=False, timeout=20) as admin:
            admin.wait_for_workers(2, timeout=120)
            named = {at: workers[about["name"]] for at, about in admin.scheduler_info()["workers"].items()}
            yield Cluster(address, scheduler, named, admin)
    finally:
        for process in started:
            process.kill()
            process.wait()


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("ringtrace.batches.MOST_CALLS", 4 * A_BATCH)


@pytest.fixture(scope="module")
def calls(demo_calls):
    return pl.read_csv(demo_calls, columns=["id", "text"]).head(8 * A_BATCH)


@pytest.fixture(scope="module")
def folder(calls, tmp_path_factory):
    """A CSV file, and two Parquet partitions."""
    folder = tmp_path_factory.mktemp("calls")
    calls[:9].write_csv(folder / "a.csv")
    calls[9:].with_columns(day=pl.int_range(pl.len()) // 12).write_parquet(folder / "b", partition_by="day")
    return folder


@pytest.fixture(scope="module")
def expected(folder, calls):
    rows = ringtrace.classify(folder)
    assert rows["name"].equals(calls["id"])
    return rows


@pytest.fixture
def sent(monkeypatch):
    """The batches that go to the cluster."""
    batches, submit = [], Client.submit

    def counting(client, function, *arguments, **options):
        batches.extend(arguments[2:])
        return submit(client, function, *arguments, **options)

    monkeypatch.setattr(Client, "submit", counting)
    return batches


def test_a_cluster_gives_one_machines_rows_in_their_order(cluster, folder, expected):
    assert ringtrace.classify(folder, scheduler=cluster.address).equals(expected)


def test_the_command_resumes_with_only_what_is_missing_changed_or_damaged(
    cluster, folder, expected, sent, tmp_path, monkeypatch
):
    def stop_after_five(batches, path):
        for _ in range(5):
            next(batches)
        raise typer.Abort

    out, parts = tmp_path / "out.parquet", tmp_path / ".out.parquet.parts"
    line = ["classify", str(folder), "--scheduler", cluster.address, "--out", str(out)]
    with monkeypatch.context() as patch:
        patch.setattr("ringtrace.output.save_batches", stop_after_five)
        assert CliRunner().invoke(app, line).exit_code == 1
    assert list(tmp_path.iterdir()) == [parts]
    next(parts.iterdir()).write_bytes(b"PAR1")
    sent.clear()
    assert "5 finished parts" in CliRunner().invoke(app, line, catch_exceptions=False).stderr
    assert len(sent) == 3 + 1
    assert list(tmp_path.iterdir()) == [out]
    assert pl.read_parquet(out).equals(expected)


def test_another_input_model_or_cue_reaches_the_workers_and_never_takes_an_old_part(
    cluster, other_model, new_cue, sent, tmp_path
):
    def scored(words, **options):
        (tmp_path / "call.txt").write_text(
            f"여보세요 서울중앙지검입니다 통장을 {words} 두세요", encoding="utf-8"
        )
        return ringtrace.classify(tmp_path / "call.txt", **options)

    there = {"scheduler": cluster.address, "parts": tmp_path / "parts"}
    scored("서랍에 넣어", **there)
    shipped = scored("두꺼비집에 넣어", **there)
    assert scored("두꺼비집에 넣어", **there).equals(shipped)
    assert "turn" in scored("두꺼비집에 넣어", turns=True, **there)
    assert len(sent) == 3
    new_cue()
    cued = scored("두꺼비집에 넣어", **there)
    assert cued["score"].item() > shipped["score"].item()
    both = scored("두꺼비집에 넣어", model=other_model, **there)
    assert both["model"].item() != cued["model"].item()
    assert both.equals(scored("두꺼비집에 넣어", model=other_model))


@pytest.mark.parametrize(("module", "who"), [("release", "The worker at tcp"), ("worker", "joined later")])
def test_another_release_is_refused(cluster, folder, module, who):
    def pretend(release):
        line = f"import ringtrace.cluster.worker; ringtrace.cluster.{module}.RELEASE = {release!r}"
        cluster.admin.run(exec, line, {})

    pretend("0.0.1")
    try:
        with pytest.raises(RingtraceError, match=rf"^.*{who}.* has Ringtrace 0\.0\.1, .*$"):
            ringtrace.classify(folder, scheduler=cluster.address)
    finally:
        pretend(connection.RELEASE)


def test_a_model_that_does_not_load_is_one_line(cluster, folder, other_model):
    (other_model / "model.json").write_text("{")
    with pytest.raises(RingtraceError, match=r"^On a worker: .*not a model.*$"):
        ringtrace.classify(folder, scheduler=cluster.address, model=other_model)


def test_a_scheduler_that_is_not_there_is_one_line(folder, monkeypatch, capfd):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(RingtraceError, match=r"^Cannot reach a Dask scheduler at .*$"):
            ringtrace.classify(folder, scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    for address in ("", "8786", "http://127.0.0.1:"):
        with pytest.raises(RingtraceError, match="HOST:PORT"):
            ringtrace.classify(folder, scheduler=address)
    assert capfd.readouterr().err == ""


def test_a_worker_killed_with_batches_in_hand_loses_and_doubles_none(cluster, folder, expected):
    batches = classify_batches(folder, scheduler=cluster.address)
    first, held = next(batches), []
    while not held:
        holding = [*cluster.admin.processing().items(), *cluster.admin.has_what().items()]
        held = [at for at, keys in holding for key in keys if key.startswith("classify_batch")]
    cluster.workers[max(held, key=held.count)].kill()
    assert pl.concat([first, *batches]).equals(expected)
    assert len(cluster.admin.nthreads()) == 1


def test_a_scheduler_that_dies_is_one_line_and_the_parts_stay(cluster, folder, tmp_path):
    batches = classify_batches(folder, scheduler=cluster.address, parts=tmp_path)
    next(batches)
    cluster.admin.close()
    cluster.scheduler.kill()
    with pytest.raises(RingtraceError, match=r"^The connection to the scheduler .* was lost\.$"):
        list(batches)
    assert list(tmp_path.glob("*.parquet"))
