"""Chooses the back end. Each is imported only when chosen."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from records.errors import RingtraceError

if TYPE_CHECKING:
    from graph.store import GraphStore, Neo4jAddress


def open_store(folder: Path, workspace_id: str, neo4j: "Neo4jAddress | None") -> "GraphStore":
    """The workspace's graph: in Neo4j when there is an address, and otherwise embedded in `folder`."""
    if neo4j:
        from graph.neo4j.store import Neo4jStore

        return Neo4jStore(neo4j, workspace_id)
    from graph.embedded.store import EmbeddedStore

    return EmbeddedStore(folder, workspace_id)


@contextmanager
def head_start(folder: Path, workspace_id: str) -> Iterator[None]:
    """Opens the embedded graph in the background, while the caller imports what it needs to use a store."""
    from graph.embedded.channel import Channel

    def start() -> None:
        with suppress(RingtraceError):  # the store will meet it too, and tell of it
            channel.ask("identify")

    with closing(Channel(folder.resolve(), workspace_id)) as channel:
        (starting := Thread(target=start, daemon=True)).start()
        try:
            yield
        finally:
            starting.join()
