"""Copies what members name, their links and their rings into the graph. The caller holds the lock."""

from casefile import links, members
from casefile.folder import Casefile
from graph.store import GraphStore

AT_ONCE = 25_000  # members. Each write costs the embedded graph a checkpoint, and a larger one its memory.


def remove_gone(casefile: Casefile, store: GraphStore) -> None:
    with casefile.read() as db:
        gone = members.gone(db)
    if gone:
        store.remove(gone)
        with casefile.write() as db:
            members.forget(db, gone)


def write(casefile: Casefile, store: GraphStore) -> None:
    graph = store.id
    while True:
        with casefile.read() as db:
            if not (missing := members.missing_from(db, graph, AT_ONCE)):
                return
            ties = links.ties(db, missing, graph)
        store.write_ties(ties)
        with casefile.write() as db:
            members.mark(db, missing, graph)
