"""Reads, writes and deletes calls in Ladybug, inside the caller's transaction."""

from collections.abc import Collection, Mapping
from typing import Any

import ladybug

from graph.cypher import statement
from graph.embedded import ties
from graph.embedded.tables import add_nodes, create_edges, create_nodes, execute
from graph.schema import NODES, RELATIONSHIPS

# COPY is three times as quick by the row, but ends in a checkpoint, which takes a second whatever was copied.
COPIED_FROM = 50_000  # rows, of all tables together


class Selection:
    """Runs statements about the calls in $calls.

    Ladybug would compare every stored call's id with every id in the list, which makes an import quadratic.
    So the calls are looked up once, and then picked by their places: as a rule, one unbroken stretch.
    """

    WRITTEN = "c.id IN $calls"

    def __init__(self, connection: ladybug.Connection, calls: list[str]) -> None:
        self._connection = connection
        found = execute(connection, statement("ladybug/locate_calls"), calls=calls or [""]).get_all()
        self.places = {int(place) for place, _ in found}
        self.any_scored = any(scored for _, scored in found)

    def narrow(self, cypher: str) -> tuple[str, dict[str, Any]]:
        """The statement, and the parameters that it takes in place of $calls."""
        first, last = min(self.places, default=1), max(self.places, default=0)
        stretch = f"offset(id(c)) >= {first} AND offset(id(c)) <= {last}"
        if len(self.places) == last - first + 1:
            return cypher.replace(self.WRITTEN, stretch), {}
        picked = f"{stretch} AND offset(id(c)) IN $places"
        return cypher.replace(self.WRITTEN, picked), {"places": list(self.places)}

    def run(self, name: str, **parameters: Any) -> ladybug.QueryResult:
        cypher, places = self.narrow(statement(name))
        return execute(self._connection, cypher, **places, **parameters)


def is_copied(rows: Mapping[str, int]) -> bool:
    return sum(rows.values()) >= COPIED_FROM


def write(connection: ladybug.Connection, calls: list[str], rows: Mapping[str, int]) -> None:
    """`rows` counts those staged for each label and relationship type, with the labels first."""
    delete(connection, calls)
    for name, count in rows.items():
        if name == "Qualifier":
            add_nodes(connection, name)
        elif is_copied(rows):
            execute(connection, f"COPY {name} FROM '{name}.parquet'")
        elif name in NODES:
            create_nodes(connection, name)
        elif create_edges(connection, name, name, *RELATIONSHIPS[name].ends[0]) != count:
            raise ValueError(f"An end of a {name} edge is missing.")


def score(connection: ladybug.Connection, calls: list[str], files: Collection[str]) -> None:
    stored = Selection(connection, calls)
    if stored.any_scored:
        stored.run("ladybug/forget_fact_attention")
        stored.run("ladybug/forget_qualifier_attention")
    execute(connection, statement("ladybug/set_scores"))
    if "Fact" in files:
        execute(connection, statement("ladybug/set_fact_attention"))
    if "QUALIFIED_BY" in files:
        stored.run("ladybug/set_qualifier_attention")


def delete(connection: ladybug.Connection, calls: list[str]) -> None:
    stored = Selection(connection, calls)
    if stored.places:
        ties.write(connection, {"Call": calls}, ())
        for part in ("entities", "facts", "calls"):
            stored.run(f"ladybug/delete_{part}")
