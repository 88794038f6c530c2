"""The schema as Neo4j's constraints and indexes."""

import neo4j

from graph.schema import NODES, RELATIONSHIPS


def declare(transaction: neo4j.ManagedTransaction) -> None:
    kinds = [
        (label, f"(x:{label})", () if node.within_call else ("id",), node.indexed)
        for label, node in NODES.items()
    ] + [(name, f"()-[x:{name}]-()", edge.unique, edge.indexed) for name, edge in RELATIONSHIPS.items()]
    for kind, pattern, unique, indexed in kinds:
        subject = f"IF NOT EXISTS FOR {pattern}"
        for name in unique:
            transaction.run(
                f"CREATE CONSTRAINT ringtrace_{kind}_{name} {subject} REQUIRE x.{name} IS UNIQUE"
            ).consume()
        for name in indexed:
            transaction.run(f"CREATE INDEX ringtrace_{kind}_{name} {subject} ON x.{name}").consume()
