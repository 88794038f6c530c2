"""Writes a ledger's staged Parquet files into Ladybug, inside the caller's transaction."""

from collections.abc import Collection

import ladybug

from graph.cypher import statement
from graph.embedded.tables import declaration, execute
from graph.schema import RELATIONSHIPS

# Deleting an edge scans the edges at both its ends. Past this many, copying the whole table is quicker.
DELETED_ONE_BY_ONE = 10_000
ENDS = RELATIONSHIPS["TRANSFER"].ends


def write(connection: ladybug.Connection, files: Collection[str]) -> None:
    def run(name: str) -> ladybug.QueryResult:
        return execute(connection, statement(f"ladybug/{name}"))

    stale = sum(int(count) for [count] in run("count_stale_transfers").get_all()) if "stale" in files else 0
    if stale > DELETED_ONE_BY_ONE:
        _copy_all_but_stale(connection)
    elif stale:
        run("delete_stale_transfers")
    if "gone" in files:
        run("delete_accounts")
    if "Account" in files:
        run("set_accounts")
    for label in ("Account", "Party"):
        if label in files:
            execute(connection, statement("ladybug/add_nodes").replace("LABEL", label))
    for source, target in ENDS:
        if f"{source}_{target}" in files:
            _copy(connection, f"{source}_{target}", source, target)
    if stale or "gone" in files:
        run("delete_lone_parties")


def _copy_all_but_stale(connection: ladybug.Connection) -> None:
    execute(connection, "CREATE NODE TABLE Stale (id INT64 PRIMARY KEY)")
    execute(connection, "COPY Stale FROM 'stale.parquet'")
    for source, target in ENDS:
        keep = statement("ladybug/keep_transfers").replace("SOURCE", source).replace("TARGET", target)
        execute(connection, keep)
    execute(connection, "DROP TABLE Stale")
    execute(connection, "DROP TABLE TRANSFER")
    execute(connection, declaration("TRANSFER"))
    for source, target in ENDS:
        _copy(connection, f"kept_{source}_{target}", source, target)


def _copy(connection: ladybug.Connection, file: str, source: str, target: str) -> None:
    execute(connection, f"COPY TRANSFER FROM '{file}.parquet' (from = '{source}', to = '{target}')")
