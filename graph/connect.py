"""Chooses the back end. Each is imported only when chosen."""

from pathlib import Path

from graph.store import GraphStore, Neo4jAddress


def open_store(folder: Path, workspace_id: str, neo4j: Neo4jAddress | None) -> GraphStore:
    """The workspace's graph: in Neo4j when there is an address, and otherwise embedded in `folder`."""
    if neo4j:
        from graph.neo4j.store import Neo4jStore

        return Neo4jStore(neo4j, workspace_id)
    from graph.embedded.store import EmbeddedStore

    return EmbeddedStore(folder, workspace_id)
