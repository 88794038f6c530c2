"""The client's end of the channel to the owner: finds that process or starts it, and outlives its crashes."""

import subprocess
import sys
import threading
import time
from contextlib import nullcontext, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection
from pathlib import Path
from typing import Any

import psutil

from graph.embedded.files import LOG, SUSPECT, read_address
from graph.embedded.waiting import knocking, last_knock
from graph.limits import WATCH_SECONDS, Meter
from records.errors import RingtraceError

ATTEMPTS = 50
CRASHES = 3  # of those attempts, how many the owner may die on after it has begun the work
START_SECONDS = 60


class Channel:
    """Keeps a connection for each thread that asks at once. The owner lives while any connection does."""

    def __init__(self, folder: Path, workspace_id: str) -> None:
        self._folder = folder
        self._workspace_id = workspace_id
        self._idle: list[Connection] = []
        self._closed = False

    def ask(self, request: str, *arguments: Any) -> Any:
        """Every request is safe to repeat, so one that the owner died on is put to its successor."""
        with nullcontext() if request == "query" else knocking(self._folder):
            return self._ask(request, arguments)

    def _ask(self, request: str, arguments: tuple[Any, ...]) -> Any:
        crashes = 0
        for _ in range(ATTEMPTS):
            connection, begun = self._take(), False
            try:
                connection.send((request, arguments))
                meter, begun = connection.recv(), True
                answer = _watch(connection, meter, self._folder) if meter else connection.recv()
            except BaseException as error:
                connection.close()
                if not isinstance(error, EOFError | OSError):
                    raise
                crashes += begun
                if crashes == CRASHES:
                    raise self._give_up(request) from None
                continue
            self._idle.append(connection)
            if self._closed:
                self.close()
            if isinstance(answer, RingtraceError):
                raise answer
            return answer
        raise RingtraceError(f"The embedded graph keeps stopping: see {self._folder / LOG}.")

    def close(self) -> None:
        """If this was the last client, the owner has let go of its files by the time this returns."""
        self._closed = True
        while connection := self._pop():
            with connection, suppress(EOFError, OSError):
                connection.send(None)
                connection.recv()

    def _give_up(self, request: str) -> RingtraceError:
        if request in ("query", "look"):
            return RingtraceError("The embedded graph's engine crashed on this query: word it another way.")
        (self._folder / SUSPECT).touch(mode=0o600)
        return RingtraceError("The embedded graph keeps crashing, and will be made anew: run this again.")

    def _pop(self) -> Connection | None:
        with suppress(IndexError):
            return self._idle.pop()
        return None

    def _take(self) -> Connection:
        while connection := self._pop():
            with suppress(OSError):
                if not connection.poll():  # an idle connection has nothing to read but its end
                    return connection
            connection.close()
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            try:
                if connection := self._dial() or self._start():
                    return connection
            except OSError as error:
                raise RingtraceError(f"The graph in {self._folder} cannot be opened: {error}.") from None
            time.sleep(0.05)
        raise RingtraceError(f"The graph in {self._folder} is held by a process that does not answer.")

    def _dial(self) -> Connection | None:
        with suppress(OSError, EOFError, ValueError, AuthenticationError):
            address, key = read_address(self._folder)
            return Client(address, authkey=key)
        return None

    def _start(self) -> Connection | None:
        """None if another process still holds the graph, be it starting or ending."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self._folder / LOG).touch(mode=0o600)
        with (self._folder / LOG).open("ab") as log:
            owner = subprocess.Popen(
                [sys.executable, "-m", "graph.embedded.owner", str(self._folder), self._workspace_id],
                cwd=Path(__file__).parents[2],  # -m imports from here, so it cannot be the user's folder
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                # Ctrl-C in this terminal must not end a process that others are using.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        assert owner.stdin and owner.stdout
        threading.Thread(target=owner.wait, daemon=True).start()
        with owner.stdin, owner.stdout:  # the open stdin counts as a client, until there is a real one
            if owner.stdout.readline():
                return self._dial()
        if owner.wait() == 1:
            raise RingtraceError(f"The embedded graph could not start: see {self._folder / LOG}.")
        return None


def _watch(connection: Connection, meter: Meter, folder: Path) -> Any:
    """Wait for a query's answer, and kill the owner if it passes a limit or is no longer wanted.

    The owner cannot watch itself: inside an expression, Ladybug ignores its timeout and holds Python's lock.
    """
    began, knocked, grace = time.monotonic(), last_knock(folder), meter.limits.gives_way
    try:
        while not connection.poll(WATCH_SECONDS):
            if excess := meter.excess():
                raise excess
            before, knocked = knocked, last_knock(folder)
            if grace is not None and knocked != before and time.monotonic() > began + grace:
                raise meter.limits.in_the_way()
    except (RingtraceError, KeyboardInterrupt):
        with suppress(psutil.Error):
            psutil.Process(meter.pid).kill()
        raise
    return connection.recv()
