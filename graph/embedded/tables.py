"""The schema as Ladybug's tables, and how staged rows are put into them one by one."""

from typing import Any

import ladybug

from graph.cypher import statement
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


def create_nodes(connection: ladybug.Connection, label: str) -> None:
    execute(connection, _for_nodes("create", label))


def add_nodes(connection: ladybug.Connection, label: str) -> None:
    """Those that are not yet stored."""
    execute(connection, _for_nodes("add", label))


def create_edges(connection: ladybug.Connection, file: str, name: str, source: str, target: str) -> int:
    """How many had both their ends."""
    words = {"FILE": file, "TYPE": name, "SOURCE": source, "TARGET": target}
    cypher = statement("ladybug/create_edges", **words, PROPERTIES=_map(*RELATIONSHIPS[name].properties))
    [(count,)] = execute(connection, cypher).get_all()
    return int(count)


def _for_nodes(verb: str, label: str) -> str:
    return statement(f"ladybug/{verb}_nodes", LABEL=label, PROPERTIES=_map("id", *NODES[label].properties))


def _map(*properties: str) -> str:
    return ", ".join(f"`{name}`: `{name}`" for name in properties)


def _columns(properties: dict[str, str]) -> str:
    return "".join(f", `{name}` {kind}" for name, kind in properties.items())
