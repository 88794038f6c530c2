"""A ledger's rows as Neo4j's write statements, a transaction's worth at a time."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from graph.ledger import LedgerRows

ROWS_AT_ONCE = 10_000


def ledger_steps(rows: LedgerRows) -> Iterator[tuple[list[str], dict[str, Any]]]:
    """Each transfer is replaced within one transaction, so a query never misses it."""
    for part in rows.nodes["Account"].iter_slices(ROWS_AT_ONCE):
        yield ["neo4j/merge_accounts"], {"rows": part.to_dicts()}
    removed = rows.stale
    parties = rows.nodes["Party"]
    for frame in rows.transfers.values():
        removed = removed.filter(~removed.is_in(frame["id"].implode()))
        for part in frame.iter_slices(ROWS_AT_ONCE):
            named = parties.filter(
                parties["id"].is_in(pl.concat(part["source", "target"].get_columns()).implode())
            )
            yield (
                ["neo4j/delete_transfers", "neo4j/merge_parties", "neo4j/create_transfers"],
                {"ids": part["id"].to_list(), "parties": named.to_dicts(), "rows": part.to_dicts()},
            )
    for name, ids in (("transfers", removed), ("accounts", rows.gone)):
        for part in ids.to_frame().iter_slices(ROWS_AT_ONCE):
            yield [f"neo4j/delete_{name}"], {"ids": part.to_series().to_list()}
