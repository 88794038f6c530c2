import json
import re
from datetime import date, datetime
from pathlib import Path

import pytest

from graph.cypher import statement
from graph.limits import Limits
from graph.schema import NODES, RELATIONSHIPS
from records.errors import RingtraceError
from tests.graph.invented import assert_holds, count, invented_calls, invented_scores
from tests.graph.ledgers import crowd
from tests.graph.ties import names, ties

BATCH = invented_calls(30)
MANUAL = Path(__file__).parents[2] / "docs" / "graph.md"


@pytest.fixture
def filled(store):
    store.write_calls(BATCH)
    store.write_scores(invented_scores(BATCH))
    return store


def test_values_and_headings_are_the_same_on_both_stores(filled):
    answers = {
        "RETURN 1 + 1, 'a;b // c' AS text, null AS `no value`, true AS yes; // done": {
            "1 + 1": [2],
            "text": ["a;b // c"],
            "no value": [None],
            "yes": [True],
        },
        "MATCH (f:Fact) RETURN count(*), sum(f.turn)": {
            "count(*)": [len(BATCH.facts)],
            "sum(f.turn)": [BATCH.quotes["turn"].sum()],
        },
        "MATCH (f:Fact) WHERE f.turn < 0 RETURN sum(f.turn) AS s, collect(f.act) AS c, avg(f.turn) AS a": {
            "s": [0],
            "c": ["[]"],
            "a": [None],
        },
        "UNWIND [0.5, 1.0] AS x RETURN sum(x) AS s, size(collect(DISTINCT x)) AS n": {"s": [1.5], "n": [2]},
        "MATCH (call:Call) RETURN DISTINCT call.at ORDER BY call.at LIMIT 1": {
            "call.at": [datetime(2025, 3, 1, 9, 30)]
        },
        "MATCH (c:Call) WHERE c.name = 'none' RETURN c.name, c.score": {"c.name": [], "c.score": []},
        "RETURN date('2025-03-01') AS day, ['검찰'] AS names, {b: 1, a: [date('2025-03-01')]} AS map": {
            "day": [date(2025, 3, 1)],
            "names": ['["검찰"]'],
            "map": ['{"a": ["2025-03-01"], "b": 1}'],
        },
        "RETURN 1 AS n UNION ALL RETURN 1 AS n": {"n": [1, 1]},
        "WITH 1 AS n RETURN *": {"n": [1]},
    }
    for cypher, expected in answers.items():
        answer = filled.query(cypher)
        assert repr(answer.to_dict(as_series=False)) == repr(expected)
        assert answer.write_csv() and len(json.loads(answer.write_json())) == answer.height


def test_nodes_relationships_and_paths_are_json(store):
    batch = BATCH.only(BATCH.qualifiers["call"][:1])
    store.write_calls(batch)
    answer = store.query(
        "MATCH p = (c:Call)-[s:STATES]->(f:Fact {number: 0}), (f)-[hops:SUBJECT*1..2]->(:Entity) "
        "RETURN c, s, f, p, hops"
    )
    call, states, fact, path, hops = map(json.loads, answer.row(0))
    stored = batch.calls.row(0, named=True)
    assert call == {
        "_label": "Call",
        "id": stored["call"],
        "name": stored["name"],
        "at": stored["at"].isoformat(),
        "second": (stored["at"] - datetime(1970, 1, 1)).total_seconds(),
        "month": "2025-03",
        "caller": stored["caller"],
    }
    assert states == {"_type": "STATES"}
    assert path == {"nodes": [call, fact], "relationships": [states]}
    assert hops == [{"_type": "SUBJECT"}]


def test_parameters_stay_values(filled):
    parameters = {
        "names": ["invented-1", "invented-2", "' OR true //"],
        "since": datetime(2025, 3, 1, 11),
        "x": 1,
    }
    cypher = "MATCH (c:Call) WHERE c.name IN $names AND c.at > $since RETURN c.name"
    assert filled.query(cypher, parameters).rows() == [("invented-2",)]


def test_a_query_cannot_write_or_touch_a_file(filled, tmp_path):
    source, target = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("a\n1\n")
    graph = filled.id
    for cypher in (
        "CREATE (:Call {id: 'x'})",
        "MATCH (c:Call) SET c.name = 'x' RETURN c.name",
        "MATCH (f:Fact) DETACH DELETE f",
        "UNWIND ['x'] AS x MERGE (:Call {id: x})",
        "COMMIT; CREATE (:Call {id: 'x'})",
        f"COPY (MATCH (c:Call) RETURN c.id) TO '{target.as_posix()}'",
        f"WITH 1 AS x LOAD FROM '{source.as_posix()}' RETURN *",
        f"WITH 1 AS x LOAD CSV FROM '{source.as_uri()}' AS row RETURN row",
        f"WITH 1 AS x CALL read_csv_serial('{source.as_posix()}') RETURN *",
    ):
        with pytest.raises(RingtraceError, match="may only read"):
            filled.query(cypher)
    assert not target.exists()
    assert filled.id == graph
    assert count(filled, "(c:Call) WHERE c.name STARTS WITH 'invented'") == count(filled, "(:Call)") == 30
    assert_holds(filled, BATCH)


def test_a_mistake_is_one_line(store):
    for cypher in (
        "MATCH (c:Call RETURN c",
        "RETURN nothing",
        "RETURN 1 / 0",
        "RETURN sum(",
        "RETURN 1, 1",
        "MATCH (c)",
    ):
        with pytest.raises(RingtraceError, match=r"^The query cannot be run: [^\n]+\Z"):
            store.query(cypher)


def test_an_answer_is_whole_or_refused(store):
    store.limits = Limits(rows=100)
    assert len(store.query("UNWIND range(1, 100) AS n RETURN n")) == 100
    with pytest.raises(RingtraceError, match="limit of 100 rows"):
        store.query("UNWIND range(1, 101) AS n RETURN n")


@pytest.mark.parametrize(
    ("limits", "cypher", "cause"),
    [
        (
            Limits(seconds=0.5),
            "MATCH (a:Fact), (b:Fact), (c:Fact), (d:Fact) "
            "WHERE a.turn + b.turn = c.turn * d.turn RETURN count(*)",
            "limit of 0.5 seconds",
        ),
        (Limits(megabytes=30), "UNWIND range(1, 150000) AS n RETURN n, range(1001, 1200)", "limit of memory"),
        (Limits(megabytes=30), "UNWIND range(1, 150000000) AS n RETURN collect(n)", "limit of memory"),
    ],
    ids=["time", "large answer", "large working"],
)
def test_a_greedy_query_is_stopped_and_the_graph_lives(filled, limits, cypher, cause):
    graph, filled.limits = filled.id, limits
    with pytest.raises(RingtraceError, match=cause):
        filled.query(cypher)
    assert filled.id == graph
    assert_holds(filled, BATCH)


def test_every_query_in_the_manual_finds_something(filled):
    filled.write_ledger(crowd(40, 5))
    call = BATCH.calls["call"][0]
    filled.write_ties(ties({call: None}, [names(call, "account", "004:000000000001", "pay to")]))
    queries = re.findall(r"```cypher\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    assert statement("subgraphs/neighbourhoods") in queries
    for cypher in queries:
        assert len(filled.query(cypher, {"calls": BATCH.calls["call"].to_list(), "anchors": ["bank"]})), (
            cypher
        )


def test_the_manual_lists_every_property():
    manual = MANUAL.read_text(encoding="utf-8")
    for name, declared in (NODES | RELATIONSHIPS).items():
        for word in (name, *declared.properties):
            assert f"`{word}`" in manual
