"""Hands batches to the workers, and takes their rows in order.

Dask runs a batch again if its worker dies. Each batch's rows are taken once, from its own future, so none
is lost or doubled.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path

import polars as pl
from distributed import Client, Future, KilledWorker

from records.errors import RingtraceError
from ringtrace.batches import in_order
from ringtrace.cluster.connection import cause_of, connected
from ringtrace.cluster.kit import Kit
from ringtrace.cluster.parts import Part
from ringtrace.cluster.release import RELEASE
from ringtrace.cluster.worker import Job, classify_batch

AHEAD_A_THREAD = 3  # batches
MOST_AHEAD = 256
LOOK_SECONDS = 5
SILENT_SECONDS = 60  # of the scheduler
NO_WORKER_SECONDS = 300  # time enough for the only worker to be started again


def on_cluster(
    batches: Iterable[pl.DataFrame], address: str, kit: Kit, device: str, turns: bool, parts: Path | None
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Each batch, and its rows."""
    job = Job(RELEASE, kit.digest(), device, turns)
    with connected(address) as client, _unless_lost(client, address):
        # A task, and not scattered data, which would be lost with the workers that held it.
        files: Future = client.submit(dict, list(kit.files.items()), pure=False)

        def start(batch: pl.DataFrame) -> Callable[[], pl.DataFrame]:
            part = Part.of(parts, job, batch) if parts else None
            if part and (kept := part.recall()) is not None:
                return lambda: kept
            # A slice's buffers would otherwise bring the calls round it along.
            batch.write_ipc(sent := BytesIO(), compression="lz4", compat_level=pl.CompatLevel.oldest())
            future = client.submit(classify_batch, job, files, sent.getvalue(), pure=False)
            return partial(_finish, client, future, part)

        yield from in_order(start, batches, lambda: min(AHEAD_A_THREAD * _threads(client), MOST_AHEAD))


def _threads(client: Client) -> int:
    try:
        return sum(client.nthreads(callback_timeout=SILENT_SECONDS).values())
    except OSError as error:
        raise CancelledError from error


def _finish(client: Client, future: Future, part: Part | None) -> pl.DataFrame:
    answer = _wait(client, future)
    future.release()
    if isinstance(answer, RingtraceError):
        raise answer
    rows = pl.read_ipc(BytesIO(answer))
    if part:
        part.keep(rows)
    return rows


def _wait(client: Client, future: Future) -> bytes | RingtraceError:
    last_seen = time.monotonic()
    while time.monotonic() - last_seen < NO_WORKER_SECONDS:
        try:
            return future.result(timeout=LOOK_SECONDS)
        except KilledWorker:
            return RingtraceError("One batch ended every worker that took it. They may be short of memory.")
        except Exception as error:
            if future.status == "error":
                return RingtraceError(f"A worker failed: {type(error).__name__}: {cause_of(error)}")
            if not isinstance(error, TimeoutError):
                raise
        if _threads(client):
            last_seen = time.monotonic()
    return RingtraceError(f"The cluster has had no worker for {NO_WORKER_SECONDS} seconds.")


@contextmanager
def _unless_lost(client: Client, address: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if client.status == "running" and not isinstance(error, CancelledError):
            raise
        raise RingtraceError(f"The connection to the scheduler at {address} was lost.") from error
