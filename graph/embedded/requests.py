"""How the owner answers each request, and when it ends itself to keep the graph sound."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from graph.embedded.access import Access
from graph.embedded.database import Database
from graph.embedded.files import SUSPECT
from graph.embedded.query import run_query
from graph.guard import Query
from graph.limits import WATCH_SECONDS, Limits, Meter
from records.errors import RingtraceError

Reply = Callable[[Any], None]


class Requests:
    def __init__(self, workspace_id: str) -> None:
        self._database = Database(workspace_id)
        self._access = Access()

    def answer(self, reply: Reply, request: str, arguments: tuple[Any, ...]) -> None:
        if request == "identify":
            reply(self._database.id)
        elif request == "query":
            with self._access.reading():
                answer = self._query(reply, *arguments)
            reply(answer)
        else:
            with self._access.reading() if request == "read" else self._access.writing():
                answer = self._own(request, arguments, reply)
            reply(answer)

    def close(self) -> None:
        self._database.close()

    def _own(self, request: str, arguments: tuple[Any, ...], reply: Reply) -> Any:
        try:
            return getattr(self._database, request)(*arguments)
        except RingtraceError as error:
            return error
        except Exception as error:
            if request == "read" and "Buffer manager" in str(error):
                os._exit(2)  # a user's query has taken the memory, and the client will ask again
            # Ladybug's rollback can corrupt its index, and a failed read means a damaged file.
            with suppress(OSError):
                Path(SUSPECT).touch()
            cause = str(error).partition("\n")[0]
            _die(reply, RingtraceError(f"The embedded graph failed, and will be made anew: {cause}"))

    def _query(self, reply: Reply, query: Query, limits: Limits) -> Any:
        """Ladybug's own timeout misses work inside an expression, so only ending the process is sure."""
        meter, done = Meter(limits), threading.Event()

        def watch() -> None:
            while not done.wait(WATCH_SECONDS):
                if excess := meter.excess():
                    _die(reply, excess)

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            with self._database.connect() as connection:
                return run_query(connection, query, limits)
        except RingtraceError as error:
            return error
        finally:
            done.set()
            watcher.join()


def _die(reply: Reply, error: RingtraceError) -> NoReturn:
    try:
        reply(error)
    finally:
        os._exit(2)
