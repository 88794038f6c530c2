"""The worker. It reads one request a line, answers each when it is done, and ends when its input does."""

import json
import os
import sys
from queue import SimpleQueue
from threading import Thread

NICENESS = 10
BELOW_NORMAL = 0x4000  # Windows' priority class


def main() -> None:
    _give_way()
    # Nothing that a library prints, and no child process, may get at the pipes.
    asked, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        for line in asked:
            requests.put(line)
        os._exit(0)  # the server has gone, however it went. A job survives being cut short.

    Thread(target=listen, daemon=True).start()
    from ringtrace.worker.tasks import Worker

    worker = Worker(sys.argv[1])
    while True:
        worker.answer(**json.loads(requests.get()))
        answers.write(b"\n")


def _give_way() -> None:
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        windll.kernel32.SetPriorityClass(c_void_p(-1), BELOW_NORMAL)
    else:
        os.nice(NICENESS)


if __name__ == "__main__":
    main()
