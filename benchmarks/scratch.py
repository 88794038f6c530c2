"""A copy of a workspace for a benchmark to change, and the ids in it to ask for."""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import polars as pl
import psutil

from benchmarks import money
from benchmarks.invented.calls import invented_calls
from benchmarks.options import new_parser
from benchmarks.timing import RINGTRACE, gigabytes, timed
from casefile.folder import DATABASE, Casefile
from graph.embedded.files import ADDRESS
from ringtrace.workspace import Workspace, demo_files

SAMPLES = 50
# A table of no known layout, and what its columns are.
UNKNOWN_TABLE = "a,b,c,d\n2026-01-05 09:00,004-11002233,088-11004455,10000\n"
UNKNOWN_COLUMNS = {"at": "a", "from_account": "b", "to_account": "c", "amount": "d"}


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = new_parser(description)
    parser.add_argument("workspace", type=Path, nargs="?", help="it is copied, and left as it is")
    parser.add_argument("--neo4j", action="store_true", help="start a Neo4j server, and use that store")
    parser.add_argument("--only", default="", metavar="REGEX", help="time only what matches")
    return parser


@contextmanager
def scratch(given: Path | None, neo4j: bool) -> Iterator[Path]:
    """A folder with `workspace` in it. With none given, that holds the demo's files as ordinary evidence."""
    if given and not (given / DATABASE).is_file():
        sys.exit(f"There is no workspace at {given}.")
    with tempfile.TemporaryDirectory(prefix="ringtrace-bench-") as name, ExitStack() as stack:
        folder = Path(name)
        if given:
            # A copied address would lead to the process that holds the original's graph.
            unwanted = shutil.ignore_patterns(ADDRESS, "access.sqlite*", *["graph"] * neo4j)
            shutil.copytree(given, folder / "workspace", ignore=unwanted)
            if Casefile(folder / "workspace").invented:
                sys.exit(
                    "The demo's workspace takes no imports. Name no workspace, to time the demo's files."
                )
        if neo4j:
            from scripts.neo4j import free_port, server

            java, variables = stack.enter_context(server(folder / "neo4j", free_port()))
            os.environ.update(
                {key.removeprefix("RINGTRACE_TEST_"): value for key, value in variables.items()}
            )
        # A query fills a copy's graph, if that is needed.
        line = ("query", "RETURN 1") if given else ("ingest", *demo_files())
        run = timed(*RINGTRACE, *line, folder=folder)
        print(f"The workspace was ready in {run.seconds:.1f} s.", flush=True)
        yield folder
        if neo4j:
            print(f"Neo4j's server holds {gigabytes([psutil.Process(java.pid)]):.2f} GB.")


def samples(folder: Path) -> dict[str, list]:
    """Real values of each kind. Accounts and rings are the busiest, and the rest are drawn at random."""
    with Workspace(folder / "workspace") as workspace:
        calls, transfers, rings = workspace.calls(), workspace.transfers(), workspace.rings()
        imports, links, named = workspace.imports(), workspace.links(), workspace.identifiers()
        holders = workspace.accounts()["holder"]
        quotes = workspace.query("MATCH (f:Fact) RETURN f.quote AS quote LIMIT 1000")["quote"]
    print(
        f"{calls.height:,} calls and {transfers.height:,} transfers, "
        f"{'in Neo4j' if 'NEO4J_URI' in os.environ else 'embedded'}, on {os.cpu_count()} cores.",
        flush=True,
    )
    busiest = transfers["to_account"].drop_nulls().value_counts(sort=True)["to_account"]
    columns = {
        "call": calls["id"],
        "transfer": transfers["transfer"],
        "account": busiest.head(SAMPLES),
        "ring": rings.sort("calls", descending=True)["ring"].head(SAMPLES),
        "link": links["link"],
        "delivery": imports["delivery"],
        "phone": named.filter(pl.col("kind") == "phone")["value"],
        "holder": holders,
        "phrase": quotes.cast(pl.String).str.head(12),
    }
    return {
        kind: values.shuffle(0).head(SAMPLES).to_list()
        for kind, column in columns.items()
        if (values := column.drop_nulls().unique(maintain_order=True)).len()
    }


def write_new_evidence(folder: Path, seed: int, calls: int = 200, transfers: int = 200) -> Path:
    """Invented calls and transfers that no other seed repeats."""
    random = np.random.default_rng(seed)
    town = money.people(max(50, transfers // 20), random)
    (target := folder / f"new-{seed}").mkdir()
    invented_calls(calls, seed).write_csv(target / "calls.csv")
    money.write_table(money.traffic(transfers, town.height, random), town, target / "transfers.csv")
    return target
