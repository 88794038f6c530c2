"""Writes a ledger's staged Parquet files into Ladybug, inside the caller's transaction."""

import math
from collections.abc import Collection
from itertools import product

import ladybug

from graph.cypher import statement
from graph.embedded.files import COPIED_AT_ONCE
from graph.embedded.tables import declaration, execute
from graph.schema import RELATIONSHIPS

# Deleting an edge scans the edges at both its ends. Past this many, copying the whole table is quicker.
DELETED_ONE_BY_ONE = 30_000
ENDS = RELATIONSHIPS["TRANSFER"].ends


def write(connection: ladybug.Connection, files: Collection[str]) -> None:
    def run(name: str) -> ladybug.QueryResult:
        return execute(connection, statement(f"ladybug/{name}"))

    stale = sum(int(count) for [count] in run("count_stale_transfers").get_all()) if "stale" in files else 0
    if stale > DELETED_ONE_BY_ONE:
        _copy_all_but_stale(connection, stale)
    elif stale:
        run("delete_stale_transfers")
    if "gone" in files:
        run("delete_accounts")
        # Those that are left are named by a call or a report.
        if named := [account for [account] in run("bare_accounts").get_all()]:
            for edge in ("-[r:TRANSFER]->", "<-[r:TRANSFER]-"):
                execute(connection, statement("ladybug/delete_ties", LABEL="Account", EDGE=edge), ids=named)
    if "Account" in files:
        run("set_accounts")
    for label in ("Account", "Party"):
        if label in files:
            execute(connection, statement("ladybug/pick_new_nodes", LABEL=label))
            execute(connection, f"COPY {label} FROM 'new_{label}.parquet'")
    _copy(connection, files)
    if stale or "gone" in files:
        run("delete_lone_parties")


def _copy_all_but_stale(connection: ladybug.Connection, stale: int) -> None:
    [(stored,)] = execute(connection, statement("ladybug/count_transfers")).get_all()
    parts, files = math.ceil((int(stored) - stale) / COPIED_AT_ONCE), []
    execute(connection, "CREATE NODE TABLE Stale (id INT64 PRIMARY KEY)")
    if parts:
        execute(connection, "COPY Stale FROM 'stale.parquet'")
    for (source, target), part in product(ENDS, range(parts)):
        files.append(f"{source}_{target}_kept{part}")
        keep = statement("ladybug/keep_transfers", SOURCE=source, TARGET=target, FILE=files[-1])
        execute(connection, keep, parts=parts, part=part)
    execute(connection, "DROP TABLE Stale")
    execute(connection, "DROP TABLE TRANSFER")
    execute(connection, declaration("TRANSFER"))
    _copy(connection, files)


def _copy(connection: ladybug.Connection, files: Collection[str]) -> None:
    for (source, target), file in product(ENDS, files):
        if file.startswith(f"{source}_{target}_"):
            execute(connection, f"COPY TRANSFER FROM '{file}.parquet' (from = '{source}', to = '{target}')")
