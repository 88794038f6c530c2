import socket
from dataclasses import replace

import pytest
from neo4j import GraphDatabase

from graph.connect import open_store
from graph.store import Neo4jAddress
from records.errors import RingtraceError
from tests.graph.invented import assert_holds, count, invented_calls

BATCH = invented_calls(5)


@pytest.fixture
def someone_runs(empty_neo4j):
    with GraphDatabase.driver(empty_neo4j.uri, auth=(empty_neo4j.username, empty_neo4j.password)) as driver:
        yield lambda cypher: [tuple(record) for record in driver.execute_query(cypher).records]


def test_a_database_with_other_data_is_refused_untouched(tmp_path, empty_neo4j, someone_runs):
    someone_runs("CREATE (:Call {id: 'theirs'})")
    with pytest.raises(RingtraceError, match="did not write"):
        open_store(tmp_path, "workspace", empty_neo4j)
    assert someone_runs("MATCH (n) RETURN n.id") == [("theirs",)]


def test_another_workspace_is_refused_even_if_it_took_over_later(tmp_path, empty_neo4j, someone_runs):
    with open_store(tmp_path, "first", empty_neo4j) as first:
        with pytest.raises(RingtraceError, match="another workspace"):
            open_store(tmp_path, "second", empty_neo4j)
        someone_runs("MATCH (n:Ringtrace) DETACH DELETE n")
        with open_store(tmp_path, "second", empty_neo4j) as second:
            second.write_calls(BATCH)
            for act in (first.clear, lambda: first.write_calls(BATCH), lambda: first.query("RETURN 1")):
                with pytest.raises(RingtraceError, match="another workspace"):
                    act()
            assert_holds(second, BATCH)


def test_only_what_ringtrace_wrote_is_deleted(tmp_path, empty_neo4j, someone_runs):
    with open_store(tmp_path, "workspace", empty_neo4j) as store:
        store.write_calls(BATCH)
        someone_runs("CREATE (:Call {id: 'theirs'})-[:STATES]->(:Fact {id: 'theirs'})")
        store.clear()
    assert someone_runs("MATCH (n) WHERE NOT n:Graph RETURN n.id") == [("theirs",), ("theirs",)]


@pytest.mark.parametrize(
    "meddling",
    [
        "MATCH (n) DETACH DELETE n",
        "MATCH (g:Graph) DELETE g",
        "MATCH (g:Graph) SET g.layout = 'of another release'",
    ],
)
def test_an_emptied_or_outdated_graph_gets_a_new_id(tmp_path, empty_neo4j, someone_runs, meddling):
    with open_store(tmp_path, "workspace", empty_neo4j) as store:
        store.write_calls(invented_calls(3, seed=1))
        graph = store.id
        someone_runs(meddling)
        store.write_calls(BATCH)
        assert store.id != graph
        assert count(store, "(:Call)") == len(BATCH.calls)
        assert count(store, "(:Fact)") == len(BATCH.facts)


def test_constraints_and_indexes_are_made(tmp_path, empty_neo4j, someone_runs):
    someone_runs("DROP CONSTRAINT ringtrace_Call_id IF EXISTS")
    someone_runs("DROP INDEX ringtrace_Call_name IF EXISTS")
    open_store(tmp_path, "workspace", empty_neo4j).close()
    assert (["Call"], ["id"]) in someone_runs("SHOW CONSTRAINTS YIELD labelsOrTypes, properties")
    assert (["Call"], ["name"]) in someone_runs("SHOW INDEXES YIELD labelsOrTypes, properties")


def test_a_wrong_password_is_one_line_and_no_fallback(tmp_path, empty_neo4j):
    with pytest.raises(RingtraceError, match="refused the user name or password"):
        open_store(tmp_path, "workspace", replace(empty_neo4j, password="wrong"))
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("uri", "listening", "cause"),
    [
        ("bolt://127.0.0.1:{}", False, "cannot be reached"),
        ("neo4j://127.0.0.1:{}", False, "cannot be reached"),
        ("bolt://127.0.0.1:{}", True, "cannot be reached"),
        ("http://127.0.0.1:{}", False, "not an address"),
        ("127.0.0.1:{}", False, "not an address"),
        ("bolt://127.0.0.1:{}x", False, "not an address"),
        ("bolt://neo4j:secret@127.0.0.1:{}", False, "not an address"),
    ],
)
def test_a_wrong_address_is_one_line_and_no_fallback(tmp_path, monkeypatch, uri, listening, cause):
    monkeypatch.setattr("graph.neo4j.server.CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        address = Neo4jAddress(uri.format(silent.getsockname()[1]), "neo4j", "secret")
        with pytest.raises(RingtraceError, match=cause) as refusal:
            open_store(tmp_path, "workspace", address)
    assert "secret" not in str(refusal.value)
    assert not any(tmp_path.iterdir())
