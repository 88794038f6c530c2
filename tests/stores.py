"""Fixtures that run a test on both graph stores. `scripts/neo4j.py run -- pytest` supplies the server."""

import os

import pytest

from graph.store import Neo4jAddress


@pytest.fixture
def empty_neo4j():
    """The address of the test server, emptied. A user's own NEO4J_URI is never read."""
    names = [f"RINGTRACE_TEST_NEO4J_{part}" for part in ("URI", "USERNAME", "PASSWORD")]
    if not all(name in os.environ for name in names):
        stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        stop("no Neo4j test server: run the tests as `python scripts/neo4j.py run -- pytest`")
    from neo4j import GraphDatabase

    address = Neo4jAddress(*(os.environ[name] for name in names))
    with (
        GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as driver,
        driver.session() as session,
    ):
        session.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS").consume()
    return address


@pytest.fixture(params=["embedded", "neo4j"])
def neo4j_address(request):
    """What `open_store` takes: None for the embedded graph, then the address of an empty Neo4j."""
    return request.getfixturevalue("empty_neo4j") if request.param == "neo4j" else None
