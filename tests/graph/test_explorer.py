"""The explorer's answers, against a plain walk over every edge."""

from collections import Counter, defaultdict
from datetime import date, datetime
from itertools import pairwise
from random import Random

import pytest

from graph.explorer import views
from graph.explorer.paths import Bound, Bounds, shortest
from graph.explorer.relations import LABELS, Key, Period, Relation
from graph.hints import unknown_names
from graph.limits import Limits
from records.errors import RingtraceError
from tests.graph.ledgers import DAY, crowd, ledger, pay
from tests.graph.ties import calls_of, link, names, ties

ALWAYS = Period()
NASTY = "'}) DETACH DELETE n //<b>`$id LABEL"


def account(name):
    return Key("Account", name)


def fill(store):
    times = {"a": datetime(2026, 3, 2, 23, 59), "b": datetime(2026, 3, 3), "c": None, "d": None}
    facts = [(call, "impersonate", ["coercion:arrest"], "prosecutor", "검사", 0, 9) for call in "ab"]
    store.write_calls(calls_of(times, facts))
    paid = [pay("1111", "2222", 10, 0), pay("1111", "2222", 5, DAY), pay("2222", "1111", 1, 1)]
    store.write_ledger(ledger(*paid, pay("2222", NASTY, 7, 2), pay("2222", "3333", 9, 3 * DAY)))
    namings = [
        *(names(call, "phone", "01055501111") for call in "ab"),
        *(names(call, "phone", "1301", common=True) for call in "ac"),
        *(names(call, "amount", "500") for call in "ac"),
        names("a", "account", "1111", "pay to"),
        names("a", "account", "1111", "prop"),
        names("a", "persona", NASTY, start=0, end=9),
    ]
    links = [link("a", "c", standing="rejected"), link("c", "d"), link("b", "d", standing="suggested")]
    store.write_ties(ties({"a": "R1", "b": "R1", "c": "R1", "d": None}, namings, links))


def test_counts_pages_degrees_and_edges_agree_from_every_node(store):
    fill(store)
    keys = [
        Key(label, name) for label in LABELS for name in store.query(f"MATCH (n:{label}) RETURN n.id")["n.id"]
    ]
    assert list(views.nodes(store, [*keys, account(NASTY), Key("Fact", "none")])) == keys
    edges, beside = views.edges(store, keys, ALWAYS), defaultdict(set)
    stored = store.query("MATCH ()-[r]->() RETURN count(*)").item()
    assert sum(edge.properties.get("count", 1) for edge in edges) == stored
    for edge in edges:
        for here, there, way in ((edge.source, edge.target, "out"), (edge.target, edge.source, "in")):
            direction = "both" if edge.type == "LINKED" else way
            beside[here, Relation(here.label, edge.type, direction, there.label)].add(there)
    counted = {
        (key, one.relation): one.neighbours for key in keys for one in views.counts(store, key, ALWAYS)
    }
    assert counted == {way: len(found) for way, found in beside.items()}
    degrees = Counter()
    for (key, way), found in beside.items():
        assert set(views.neighbours(store, key, way, ALWAYS, 10)) == found
        degrees[key] += len(found) * (key.label != "Qualifier")
    assert views.degrees(store, keys, ALWAYS, lambda way: True) == degrees

    assert views.search(store, NASTY.upper(), 5) == [
        Key("Party", f"2222/transfer/{NASTY}"),
        Key("Persona", NASTY),
    ]
    assert views.search(store, "+82 10-５５５０ 1111", 5) == [Key("Phone", "01055501111")]
    assert views.search(store, "1111", 1) == [account("1111")]
    assert views.largest_rings(store, 5) == [Key("Ring", "R1")]
    opened = views.opening(store, Key("Ring", "R1"), ALWAYS)
    assert opened == [*(Key("Call", call) for call in "abc"), Key("Phone", "01055501111")]


def test_periods_and_paths(store):
    fill(store)
    first_day, pair = Period(until=date(2026, 3, 2)), [account("1111"), account("2222")]

    def folded(period):
        return [(e.properties["count"], e.properties["amount"]) for e in views.edges(store, pair, period)]

    assert folded(ALWAYS) == [(2, 15), (1, 1)]
    assert folded(first_day) == [(1, 10), (1, 1)]
    assert folded(Period(date(2026, 3, 3))) == [(1, 5)]
    assert [row[3] for row in views.transfers(store, *pair, ALWAYS, 5)] == [10, 5]
    members = Relation("Ring", "IN_RING", "in", "Call")
    assert [key.id for key in views.neighbours(store, Key("Ring", "R1"), members, first_day, 9)] == ["a", "c"]

    def path(start, end, period=ALWAYS, **bounds):
        found = shortest(store, Key.parse(start), Key.parse(end), period, Bounds(**{"seconds": 600} | bounds))
        return [key.id for key in found.path], found.stopped, {hub.id for hub in found.hubs}

    whole = ["b", "01055501111", "a", "1111", "2222", "3333"]
    assert path("Call:b", "Account:3333", hops=5) == (whole, None, set())
    assert path("Call:b", "Account:3333", hops=4) == ([], Bound.HOPS, set())
    assert path("Call:b", "Account:3333", nodes=4) == ([], Bound.NODES, set())
    assert path("Call:b", "Account:3333", seconds=-1) == ([], Bound.SECONDS, set())
    assert path("Call:b", "Account:3333", hub=3) == ([], None, {"2222"})
    assert path("Call:a", "Account:3333", first_day) == ([], None, set())
    # These share a public number, an amount and a ring, and have a rejected and a suggested link.
    assert path("Call:a", "Call:c") == ([], None, set())
    assert path("Call:d", "Phone:1301")[0] == ["d", "c", "1301"]
    assert path("Fact:b:f1", "Ring:R1")[0] == ["b:f1", "b", "R1"]


def test_paths_are_shortest_and_pages_are_by_money_in_a_random_ledger(store):
    book = crowd(120, 60)
    store.write_ledger(book)
    paid, near = Counter(), defaultdict(set)
    for source, target, amount in (
        book.transfers.select("from_account", "to_account", "amount").drop_nulls().rows()
    ):
        paid[source, target] += amount
        near[source].add(target)
        near[target].add(source)
    random = Random(0)
    for start, end in (random.sample(sorted(near), 2) for _ in range(4)):
        hops, queue = {start: 0}, [start]
        for here in queue:
            fresh = near[here] - hops.keys()
            hops |= dict.fromkeys(fresh, hops[here] + 1)
            queue += fresh
        found = shortest(store, account(start), account(end), ALWAYS, Bounds(hops=50, seconds=600))
        assert (len(found.path) - 1, found.stopped) == (hops.get(end, -1), None)
        assert all(b.id in near[a.id] for a, b in pairwise(found.path))
        payees = sorted((-amount, target) for (source, target), amount in paid.items() if source == start)
        way = Relation("Account", "TRANSFER", "out", "Account")
        assert views.neighbours(store, account(start), way, ALWAYS, 2) == [account(b) for _, b in payees[:2]]


def test_a_cut_answer_says_so_and_has_the_nodes_of_its_rows_alone(store):
    fill(store)
    cut = Limits(rows=2, cuts=True, characters=5000)
    for cypher, rows, more in [
        ("UNWIND range(1, 9) AS n RETURN n ORDER BY n DESC // last", [[9], [8]], True),
        ("UNWIND range(1, 9) AS n RETURN n ORDER BY n SKIP 7;", [[8], [9]], False),
        ("UNWIND range(1, 9) AS n RETURN n ORDER BY n LIMIT 5", [[1], [2]], True),
        ("UNWIND range(1, 9) AS n RETURN count(*)", [[9]], False),
        ("RETURN 1 AS n UNION ALL RETURN 1 AS n UNION ALL RETURN 1 AS n", [[1], [1]], True),
        ("UNWIND [1, 2] AS n RETURN range(1, 900)", [[list(range(1, 901))]], True),
    ]:
        answer = store.answer(cypher, None, cut)
        assert (answer.rows, answer.more) == (rows, more), cypher
    with pytest.raises(RingtraceError, match="first row alone"):
        store.answer("RETURN range(1, 9000)", None, cut)
    for cypher in ("MATCH (a)-[t:TRANSFER]->(b) RETURN t, a, b", "MATCH p = (b)<-[t:TRANSFER]-(a) RETURN p"):
        seen = store.answer(f"{cypher} ORDER BY t.amount", None, cut).sighted
        drawn = [
            (seen.nodes[a]["id"], seen.nodes[b]["id"], edge["amount"]) for a, b, edge in seen.edges.values()
        ]
        assert (drawn, len(seen.nodes)) == ([("2222", "1111", 1), ("1111", "2222", 5)], 2)


def test_unknown_names_are_those_of_labels_types_and_properties():
    cypher = "MATCH (c:call {id: x})-[:NAMES|LINKS]->(:Account) WHERE c.score > 0.5 RETURN c.zzz, 'a.b'"
    assert unknown_names(cypher) == {"call": "Call", "LINKS": "LINKED", "zzz": None}
