"""Times `ingest` into Neo4j, and the store's write alone, beside one MERGE for each fact.

    python -m benchmarks.neo4j [--shared ../shared] [--scale 1] [--repeats 1]

It starts a server. Under scripts/neo4j.py run it uses that one, and empties its database.
The calls are spliced from those of the corpus that are not set aside. All four ways of writing share one
server and one driver, begin with an empty graph, and are run once beforehand on a few calls.

The MERGE writes a sample of the same facts with their calls, entities and qualifiers. It extracts, scores
and links nothing. It has the store's indexes, and two more without which it would scan every fact and entity.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import neo4j
import polars as pl

from benchmarks.invented.spliced import parted, spliced_calls
from benchmarks.options import contest, scaled
from benchmarks.timing import RINGTRACE, target, timed
from casefile import calls
from casefile.folder import Casefile
from graph.neo4j.server import driver_settings
from graph.neo4j.store import Neo4jStore
from graph.rows import call_rows
from graph.store import Neo4jAddress
from records.frames import CallBatch
from scripts.neo4j import free_port, server

CALLS, SAMPLE, WARMING = 5_000, 300, 200
PARTS = ("URI", "USERNAME", "PASSWORD")
WHOLE, STORE = "ingest, as a whole process", "the store's write alone"
AUTO_COMMIT, BY_CALL = "MERGE, a commit a fact", "MERGE, a commit a call"

MERGE = """
MERGE (c:Call:Ringtrace {id: $call.id}) ON CREATE SET c = $call
MERGE (s:Entity:Ringtrace {id: $subject.id}) ON CREATE SET s = $subject
MERGE (o:Entity:Ringtrace {id: $object.id}) ON CREATE SET o = $object
MERGE (f:Fact:Ringtrace {id: $fact.id}) ON CREATE SET f = $fact
MERGE (c)-[:STATES]->(f)
MERGE (f)-[:SUBJECT]->(s)
MERGE (f)-[:OBJECT]->(o)
FOREACH (qualifier IN $qualifiers |
  MERGE (q:Qualifier:Ringtrace {id: qualifier.id}) ON CREATE SET q = qualifier
  MERGE (f)-[:QUALIFIED_BY]->(q))
"""
COUNT = "MATCH (:Call)-[:STATES]->(f:Fact) RETURN count(f)"


def main() -> None:
    options = contest(__doc__, "calls.csv", repeats=1)
    load = spliced_calls(parted(options.data)[0], scaled(CALLS, options.scale))
    with (
        tempfile.TemporaryDirectory(prefix="ringtrace-bench-") as name,
        _server(Path(name)) as address,
        neo4j.GraphDatabase.driver(**driver_settings(address)) as driver,
    ):
        _rates(driver, address, load.head(WARMING), Path(name, "warming"))
        rounds = [_rates(driver, address, load, Path(name, str(number))) for number in range(options.repeats)]
    rates = {way: statistics.median(rates[way] for rates in rounds) for way in rounds[0]}
    print(f"{f'{len(load):,} calls, on {os.cpu_count()} cores':36}{'facts a second':>16}", end="")
    print(f"{'over a commit a fact':>24}{'over a commit a call':>24}")
    for way, rate in rates.items():
        print(f"{way:36}{rate:16,.0f}{rate / rates[AUTO_COMMIT]:24.1f}{rate / rates[BY_CALL]:24.1f}")
    for way in (WHOLE, STORE):
        for plain in (AUTO_COMMIT, BY_CALL):
            target(f"Neo4j, {way}: over {plain}", rates[way] / rates[plain], least=10)


@contextmanager
def _server(folder: Path) -> Iterator[Neo4jAddress]:
    def address(variables: Any) -> Neo4jAddress:
        values = [variables[f"RINGTRACE_TEST_NEO4J_{part}"] for part in PARTS]
        os.environ.update({f"NEO4J_{part}": value for part, value in zip(PARTS, values, strict=True)})
        return Neo4jAddress(*values)

    if "RINGTRACE_TEST_NEO4J_URI" in os.environ:
        yield address(os.environ)
    else:
        with server(folder / "neo4j", free_port()) as (_, variables):
            yield address(variables)


def _rates(driver: neo4j.Driver, address: Neo4jAddress, load: pl.DataFrame, folder: Path) -> dict[str, float]:
    """Facts a second, of those that the server is then found to hold."""

    def rate(write: Callable[[], object]) -> float:
        began = time.perf_counter()
        write()
        seconds = time.perf_counter() - began
        return int(driver.execute_query(COUNT).records[0][0]) / seconds

    folder.mkdir()
    load.write_csv(folder / "calls.csv")
    _empty(driver)
    rates = {WHOLE: rate(partial(timed, *RINGTRACE, "ingest", "calls.csv", folder=folder))}
    with Casefile(folder / "workspace").read() as db:
        batch = calls.load(db, [call for (call,) in db.execute("SELECT id FROM calls")])
    _empty(driver)
    with Neo4jStore(address, "benchmark") as store:
        rates[STORE] = rate(partial(store.write_calls, batch))
    sample = _by_call(batch.only(batch.calls["call"].head(SAMPLE)))
    for way, merge in ((AUTO_COMMIT, _merge_each), (BY_CALL, _merge_together)):
        _empty(driver)
        with _indexed(driver), driver.session() as session:
            rates[way] = rate(partial(merge, session, sample))
    return rates


def _empty(driver: neo4j.Driver) -> None:
    with driver.session() as session:
        for pattern in ("(n:Fact)", "(n)"):  # or a qualifier would lose all its edges in one transaction
            session.run(f"MATCH {pattern} CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS").consume()


@contextmanager
def _indexed(driver: neo4j.Driver) -> Iterator[None]:
    labels = ("Fact", "Entity")
    try:
        for label in labels:
            driver.execute_query(f"CREATE CONSTRAINT plain_{label} FOR (n:{label}) REQUIRE n.id IS UNIQUE")
        yield
    finally:
        for label in labels:
            driver.execute_query(f"DROP CONSTRAINT plain_{label} IF EXISTS")


Facts = list[dict[str, Any]]  # the parameters of MERGE, for each fact of a call


def _by_call(batch: CallBatch) -> list[Facts]:
    rows = call_rows(batch)
    nodes = {
        node["id"]: node
        for label in ("Call", "Fact", "Entity", "Qualifier")
        for node in rows[label].drop("call", strict=False).to_dicts()
    }
    subjects, objects, qualifiers, facts = (
        dict(rows[name].group_by("source", maintain_order=True).agg("target").iter_rows())
        for name in ("SUBJECT", "OBJECT", "QUALIFIED_BY", "STATES")
    )
    return [
        [
            {
                "call": nodes[call],
                "fact": nodes[fact],
                "subject": nodes[subjects[fact][0]],
                "object": nodes[objects[fact][0]],
                "qualifiers": [nodes[qualifier] for qualifier in qualifiers.get(fact, [])],
            }
            for fact in stated
        ]
        for call, stated in facts.items()
    ]


def _merge_each(session: neo4j.Session, sample: list[Facts]) -> None:
    for facts in sample:
        for fact in facts:
            session.run(MERGE, fact).consume()


def _merge_together(session: neo4j.Session, sample: list[Facts]) -> None:
    for facts in sample:
        with session.begin_transaction() as transaction:
            for fact in facts:
                transaction.run(MERGE, fact).consume()


if __name__ == "__main__":
    main()
