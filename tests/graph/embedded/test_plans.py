from itertools import combinations
from random import Random

import pytest

from graph.connect import open_store
from graph.embedded.plans import deferred
from graph.tokens import spell, tokenise
from records.errors import RingtraceError
from tests.graph.ties import calls_of, link, ties


def test_a_condition_on_the_middle_of_a_chain_holds_for_each_edge_or_the_query_is_refused(tmp_path):
    random, calls = Random(1), [f"c{number}" for number in range(10)]
    links = [link(a, b, standing=random.choice(["strong", "rejected"])) for a, b in combinations(calls, 2)]
    strong = sorted(row["link"] for row in links if row["standing"] == "strong")
    chain = "MATCH (:Ring)<-[:IN_RING]-({})-[l:LINKED{}]->({})-[:IN_RING]->(:Ring)"
    with open_store(tmp_path, "workspace", None) as store:
        store.write_calls(calls_of(dict.fromkeys(calls), []))
        store.write_ties(ties(dict.fromkeys(calls, "R1"), links=links))
        for a, b in (("a", "b"), ("a:Call", "b:Call"), ("", ""), ("가", "나"), ("a" * 90, "b" * 90)):
            found = store.query(f"{chain.format(a, '', b)} WHERE l.standing = 'strong' RETURN l.id")
            assert sorted(found.to_series()) == strong
        with pytest.raises(RingtraceError, match=r"WITH \* WHERE"):
            store.query(chain.format("a", " {standing: 'strong'}", "b") + " RETURN l.id")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("WHERE a.id ENDS WITH '1' AND t.end > 1", "WHERE (a.id ENDS WITH '1') WITH * WHERE (t.end > 1)"),
        ("WHERE a.x AND t.x OR a.y", "WITH * WHERE (a.x AND t.x OR a.y)"),
        ("where CASE WHEN a.x AND T.x THEN a.y END", "WITH * WHERE (CASE WHEN a.x AND T.x THEN a.y END)"),
        ("OPTIONAL MATCH (a)-[u]->() WHERE u.x", "OPTIONAL MATCH (a)-[u]->() WHERE u.x"),
        ("WITH a, t WHERE t.x", "WITH a, t WHERE t.x"),
    ],
)
def test_putting_conditions_off_keeps_their_meaning(written, meant):
    changed = spell(deferred(tokenise(f"MATCH (a)-[t]->(b) {written} RETURN a")))
    assert changed.replace("( ", "(") == f"MATCH (a)-[t]->(b) {meant} RETURN a"
