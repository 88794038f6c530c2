"""The schema as Ladybug's tables."""

from typing import Any

import ladybug

from graph.schema import NODES, RELATIONSHIPS


def declaration(name: str) -> str:
    """The statement that makes the table of this label or relationship type."""
    if name in NODES:
        return f"CREATE NODE TABLE `{name}` (id STRING PRIMARY KEY{_columns(NODES[name].properties)})"
    relationship = RELATIONSHIPS[name]
    ends = ", ".join(f"FROM `{source}` TO `{target}`" for source, target in relationship.ends)
    storage = f"WITH (storage_direction = '{'fwd' if relationship.into_hubs else 'both'}')"
    return f"CREATE REL TABLE `{name}` ({ends}{_columns(relationship.properties)}) {storage}"


def execute(connection: ladybug.Connection, cypher: str, **parameters: Any) -> ladybug.QueryResult:
    result = connection.execute(cypher, parameters)
    assert isinstance(result, ladybug.QueryResult)
    return result


def _columns(properties: dict[str, str]) -> str:
    return "".join(f", `{name}` {kind}" for name, kind in properties.items())
