"""Writes ties into Neo4j, in one transaction."""

import neo4j

from graph.cypher import statement
from graph.schema import NODES, THINGS
from graph.ties import TieRows


def write(transaction: neo4j.ManagedTransaction, rows: TieRows) -> None:
    left: set[str] = set()
    for label, ids in rows.members.items():
        if ids:
            left.update(transaction.run(statement("neo4j/untie", LABEL=label), ids=ids).value())
    for label, frame in rows.nodes.items():
        merge = statement("neo4j/merge_things" if label in THINGS else "neo4j/merge_nodes", LABEL=label)
        declared = frame.select("id", *(name for name in NODES[label].properties if name in frame))
        transaction.run(merge, rows=declared.to_dicts()).consume()
    for (name, source, target), frame in rows.edges.items():
        create = "neo4j/create_references" if name == "REFERS_TO" else "neo4j/create_edges"
        cypher = statement(create, TYPE=name, SOURCE=source, TARGET=target)
        transaction.run(cypher, rows=frame.to_dicts()).consume()
    if left:
        transaction.run(statement("neo4j/tidy"), left=list(left)).consume()
