"""How the owner answers each request, and when it ends itself to keep the graph sound.

It replies twice: as it begins work, with a Meter if the client is to watch it, and then with the answer.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from graph.answers import Answer
from graph.embedded.access import Access
from graph.embedded.database import Database
from graph.embedded.files import SUSPECT
from graph.embedded.query import run_queries
from graph.guard import Query
from graph.limits import Limits, Meter, StoppedError
from records.errors import RingtraceError

Reply = Callable[[Any], None]
FAILED = "The embedded graph failed, and will be made anew. See that its disk has room, and run this again."


class Requests:
    def __init__(self, workspace_id: str) -> None:
        self._database = Database(workspace_id)
        self._access = Access()

    def answer(self, reply: Reply, request: str, arguments: tuple[Any, ...]) -> None:
        if self._database.seal.is_broken():
            os._exit(0)  # the client asks a new owner, which finds the same and makes the graph anew
        try:
            if request == "identify":
                reply(None)
                answer: Any = self._database.id
            elif request in ("query", "look"):
                answer = self._query(reply, *arguments)
            else:
                answer = self._work(reply, getattr(self._database, request), arguments)
        except RingtraceError as error:
            answer = error
        reply(answer)

    def close(self) -> None:
        self._database.close()

    def _query(self, reply: Reply, queries: list[Query], limits: Limits) -> list[Answer]:
        with self._access.shared(), self._database.connect() as connection:
            reply(Meter(limits))
            try:
                return run_queries(connection, queries, limits)
            except StoppedError as error:
                _end_with(reply, error)  # Ladybug never gives back the memory, so the next write would fail

    def _work(self, reply: Reply, action: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        with self._access.alone():
            reply(None)
            try:
                return action(*arguments)
            except RingtraceError:
                raise
            except Exception as error:
                # Ladybug's rollback can corrupt its index, and a failed read means a damaged file.
                with suppress(OSError):
                    Path(SUSPECT).touch()
                cause = str(error).partition("\n")[0]
                _end_with(reply, RingtraceError(f"{FAILED} The cause: {cause}"))


def _end_with(reply: Reply, error: RingtraceError) -> NoReturn:
    try:
        reply(error)
    finally:
        os._exit(0)
