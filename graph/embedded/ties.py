"""Writes ties into Ladybug, inside the caller's transaction."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import ladybug

from graph.cypher import statement
from graph.embedded.tables import add_nodes, create_edges, execute
from graph.schema import NODES, THINGS

Ids = Mapping[str, Collection[str]]  # by label


def write(connection: ladybug.Connection, members: Ids, files: Collection[str]) -> None:
    """Replace the members' ties with those staged: `LABEL` for nodes, and `TYPE-SOURCE-TARGET` for edges."""
    left = _untie(connection, members)
    for label in (label for label in NODES if label in files):
        if label in THINGS:
            _run(connection, "set_things", {"LABEL": label})
        elif label == "Report":
            _run(connection, "set_reports", {})
        add_nodes(connection, label)
    for file in (file for file in files if file not in NODES):
        create_edges(connection, file, *file.split("-"))
    _tidy(connection, left)


def _untie(connection: ladybug.Connection, members: Ids) -> Ids:
    """Delete the members' edges, and give the shared nodes that they led to."""
    left: dict[str, set[str]] = defaultdict(set)
    for label, ids in members.items():
        for edge in ("-[r:NAMES]->", "-[r:IN_RING]->", "-[r:LINKED]->", "<-[r:LINKED]-") if ids else ():
            words = {"LABEL": label, "EDGE": edge}
            found = _run(connection, "find_ties", words, ids=list(ids))
            if not (tied := list({member for member, _, _ in found})):
                continue
            _run(connection, "delete_ties", words, ids=tied)
            if label == "Call" and "NAMES" in edge:
                entities = {entity for [entity] in _run(connection, "find_entities", {}, ids=tied)}
                if entities:
                    words = {"LABEL": "Entity", "EDGE": "-[r:REFERS_TO]->"}
                    _run(connection, "delete_ties", words, ids=list(entities))
            if "LINKED" not in edge:
                for _, kind, node in found:
                    left[kind].add(node)
    return left


def _tidy(connection: ladybug.Connection, left: Ids) -> None:
    for label, ids in left.items():
        if label == "Ring":
            _run(connection, "delete_lone_rings", {}, ids=list(ids))
            continue
        _run(connection, "respell_things", {"LABEL": label}, ids=list(ids))
        kept = "t.in_ledger" if label == "Account" else "false"
        _run(connection, "delete_unnamed", {"LABEL": label, "KEPT": kept}, ids=list(ids))


def _run(connection: ladybug.Connection, name: str, words: Mapping[str, str], **parameters: Any) -> list[Any]:
    return execute(connection, statement(f"ladybug/{name}", **words), **parameters).get_all()
