"""Reaching a Dask cluster, and making sure that it can do the work."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name

import dask.config
from distributed import Client
from distributed.versions import VersionMismatchWarning

from records.errors import RingtraceError
from ringtrace.cluster.release import RELEASE
from ringtrace.cluster.worker import other_release

CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 30
# Any Python can run this, whichever Ringtrace it has, or none.
_ASK_RELEASE = (resolve_name, "ringtrace.cluster.release:RELEASE")


@contextmanager
def connected(address: str) -> Iterator[Client]:
    with _quiet():
        client = _connect(address)
        try:
            _check(client, address)
            yield client
        finally:
            client.close()


def cause_of(error: BaseException) -> str:
    while error.__cause__ and str(error.__cause__):
        error = error.__cause__
    return (str(error).strip() or type(error).__name__).splitlines()[0]


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs a traceback for each fault that it also raises."""
    log = logging.getLogger("distributed")
    level = log.level
    log.setLevel(logging.CRITICAL + 1)
    try:
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "100GB"}):
            yield
    finally:
        log.setLevel(level)


def _connect(address: str) -> Client:
    scheme, _, place = address.rpartition("://")
    if scheme not in ("", "tcp", "tls") or not place.rpartition(":")[2].isdecimal() or ":" not in place:
        raise RingtraceError(
            f"Write the scheduler's address as tcp://HOST:PORT or tls://HOST:PORT: {address!r}."
        )
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            return Client(address, timeout=CONNECT_SECONDS, set_as_default=False, name="ringtrace")
    except Exception as error:  # whatever answers there, or fails to, Dask has no one class for it
        raise RingtraceError(f"Cannot reach a Dask scheduler at {address}: {cause_of(error)}") from error


def _check(client: Client, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
    except TimeoutError:
        raise RingtraceError(f"The scheduler at {address} has no workers.") from None
    answers = client.run(*_ASK_RELEASE, on_error="return")
    # One that has just died answers with the error of its connection, and gets no work.
    releases = {f"The worker at {at}": said for at, said in answers.items() if not isinstance(said, OSError)}
    try:
        releases["The scheduler"] = client.run_on_scheduler(*_ASK_RELEASE)
    except ImportError as error:
        releases["The scheduler"] = error
    for who, release in releases.items():
        if release != RELEASE:
            raise other_release(who, release if isinstance(release, str) else "missing or too old", RELEASE)
