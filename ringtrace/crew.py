"""Processes that take work which holds Python's lock off the one that writes the casefile.

They are not `multiprocessing`'s, which run the calling program's main module again and outlive a parent that
is killed. These end when their pipe closes.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self, TypeVar

import polars as pl

from graph.embedded.memory import hand_back
from records.errors import RingtraceError
from ringtrace.batches import in_order

MOST_PROCESSES = 4  # more would only wait for the casefile's one writer
FEWEST_ITEMS = 3  # that repay the start of a process
ENDED = "A process that was sharing the work ended. If memory was short, free some, and run this again."

Item = TypeVar("Item")
Result = TypeVar("Result")


class Crew:
    def __init__(self) -> None:
        self._size = min(pl.thread_pool_size(), MOST_PROCESSES)  # Polars knows a container's share of cores
        self._threads = ThreadPoolExecutor(self._size)  # each of which talks to one process
        self._processes: dict[int, subprocess.Popen[bytes]] = {}

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """In order, and only a little ahead of the caller. A few items are done in this process instead."""
        first = list(islice(items := iter(items), FEWEST_ITEMS))
        if self._size == 1 or len(first) < FEWEST_ITEMS:
            return map(function, chain(first, items))

        def start(item: Item) -> Callable[[], Result]:
            hand_back()
            return self._threads.submit(self._ask, function, item).result

        return (result for _, result in in_order(start, chain(first, items), lambda: self._size + 2))

    def _ask(self, function: Callable[[Any], Any], item: Any) -> Any:
        if (thread := threading.get_ident()) not in self._processes:
            self._processes[thread] = _start()
        process = self._processes[thread]
        assert process.stdin and process.stdout
        try:
            pickle.dump((function, item), process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise RingtraceError(ENDED) from None
        if isinstance(answer, RingtraceError):
            raise answer
        return answer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in list(self._processes.values()):
            process.kill()  # they write nothing, and a thread may be waiting for one
        self._threads.shutdown()
        for process in self._processes.values():
            with suppress(OSError), process:
                pass


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", __name__],
        cwd=Path(__file__).parents[1],  # -m imports from here, so it cannot be the user's folder
        env=os.environ | {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Ctrl-C is for the parent, which then ends these.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _work() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            function, item = pickle.load(sys.stdin.buffer)
            try:
                answer = function(item)
            except RingtraceError as error:
                answer = error
            pickle.dump(answer, answers)
            answers.flush()
            del item, answer
            hand_back()
    os._exit(0)  # Python's own ending would flush the broken pipe, and complain


if __name__ == "__main__":
    _work()
