"""The one process that holds the embedded graph. A client starts it, and it ends with its last client."""

import os
import secrets
import sys
import threading
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, Listener, answer_challenge, deliver_challenge
from pathlib import Path
from tempfile import mkdtemp
from typing import NoReturn

from filelock import FileLock, Timeout

from graph.embedded.files import ADDRESS, LOCK, SEAL, read_address, write_address


class Owner:
    def __init__(self, workspace_id: str) -> None:
        self._key = secrets.token_bytes(32)
        self._clients = 1  # the starter, until it closes this process's standard input
        self._counting = threading.Lock()
        self._listener = _listen(self._key)
        self._seal = _seal()
        # Clients can queue by now, so none starts a rival during this slow import.
        from graph.embedded.requests import Requests

        self._requests = Requests(workspace_id)

    def run(self) -> None:
        threading.Thread(target=self._accept, daemon=True).start()
        with suppress(OSError):
            os.write(sys.stdout.fileno(), b"listening\n")
        sys.stdin.read()
        self._leave()
        threading.Event().wait()

    def _accept(self) -> None:
        while True:
            with suppress(ConnectionError):
                connection = self._listener.accept()
                with self._counting:
                    self._clients += 1
                threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection: Connection) -> None:
        with connection:
            try:
                with suppress(EOFError, OSError, AuthenticationError):
                    deliver_challenge(connection, self._key)
                    answer_challenge(connection, self._key)
                    while message := connection.recv():
                        self._requests.answer(connection.send, *message)
            finally:
                self._leave()

    def _leave(self) -> None:
        # The lock is held to the end, so a late caller is never greeted, and starts a new owner.
        with self._counting:
            self._clients -= 1
            if not self._clients:
                self._end()

    def _end(self) -> NoReturn:
        try:
            # Closing always rewrites the file's head, after which all of it has to be summed again.
            if self._seal is None or self._seal != _seal():
                self._requests.close()
            _withdraw()
        finally:
            os._exit(0)


def _seal() -> bytes | None:
    """Every write to the graph changes it."""
    with suppress(OSError):
        return Path(SEAL).read_bytes()
    return None


def _listen(key: bytes) -> Listener:
    _withdraw()
    # A socket's path is limited to about 100 bytes, so it cannot lie in the workspace.
    address = None if sys.platform == "win32" else str(Path(mkdtemp(prefix="ringtrace-"), "graph"))
    listener = Listener(address, backlog=128)
    write_address(Path.cwd(), listener.address, key)
    return listener


def _withdraw() -> None:
    """Remove the address and the socket, be they this owner's or those of one that was killed."""
    with suppress(OSError, ValueError):
        address, _ = read_address(Path.cwd())
        if Path(address).is_socket():
            Path(address).unlink()
            Path(address).parent.rmdir()
    Path(ADDRESS).unlink(missing_ok=True)


def main(folder: str, workspace_id: str) -> None:
    os.umask(0o077)
    os.chdir(folder)  # Ladybug reads quotes and wildcards in a path, so it is given bare names
    with suppress(Timeout), FileLock(LOCK, timeout=0):
        Owner(workspace_id).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
