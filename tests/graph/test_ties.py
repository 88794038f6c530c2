import json
from random import Random

import polars as pl
import pytest

from graph.connect import open_store
from graph.schema import THINGS
from graph.ties import LABELS
from graph.tracing import follow
from records.errors import RingtraceError
from tests.graph.invented import assert_holds, count, invented_calls
from tests.graph.ledgers import START, ledger, pay
from tests.graph.ties import calls_of, link, names, ties


def rows(store, cypher):
    return sorted(store.query(cypher).rows(), key=repr)


def nodes(store, *labels):
    found = (json.loads(node) for node in store.query("MATCH (n) RETURN n")["n"])
    return {(node["_label"], node["id"]): node for node in found if node["_label"] in labels}


class Expected:
    """What the graph must hold, kept in plain collections."""

    def __init__(self, calls):
        self.stored, self.rings, self.namings, self.links, self.ledger = set(calls), {}, [], [], set()

    def untie(self, members):
        self.rings = {member: ring for member, ring in self.rings.items() if member not in members}
        self.namings = [row for row in self.namings if row["member"] not in members]
        self.links = [row for row in self.links if not {row["a"], row["b"]} & set(members)]

    def tie(self, rings, namings, links):
        self.untie(rings)
        self.stored |= set(rings)
        self.rings |= {member: ring for member, ring in rings.items() if ring}
        self.namings += namings
        self.links += [row for row in links if {row["a"], row["b"]} <= self.stored]

    def check(self, store):
        def node(row):
            label = LABELS[row["kind"]]
            return label, f"{row['kind']}:{row['thing']}" if label == "Detail" else row["thing"]

        assert rows(store, "MATCH (m)-[n:NAMES]->(t) RETURN m.id, t.id, n.kind, n.value") == sorted(
            ((row["member"], node(row)[1], row["kind"], row["value"]) for row in self.namings), key=repr
        )
        assert rows(store, "MATCH (a)-[l:LINKED]->(b) RETURN l.id, a.id, b.id") == sorted(
            ((row["link"], row["a"], row["b"]) for row in self.links), key=repr
        )
        assert rows(store, "MATCH (m)-[:IN_RING]->(g) RETURN m.id, g.id") == sorted(
            self.rings.items(), key=repr
        )
        expected = {("Account", account): None for account in self.ledger}
        expected |= {("Ring", ring): None for ring in self.rings.values()}
        expected |= {("Report" if ":" in member else "Call", member): None for member in self.stored}
        expected |= {
            node(row): row["value"] for row in sorted(self.namings, key=lambda row: row["value"])[::-1]
        }
        held = nodes(store, "Call", "Report", "Ring", *THINGS)
        assert {key: found.get("value") for key, found in held.items()} == expected
        assert {key[1] for key, found in held.items() if found.get("in_ledger")} == self.ledger


def test_any_series_of_writes_leaves_what_was_last_written_and_nothing_else(tmp_path, neo4j_address):
    random, batch = Random(1), invented_calls(6, facts_each=3)
    calls = batch.calls["call"].to_list()
    everyone, expected = [*calls, "report:1", "report:2", "report:3"], Expected(calls)
    with open_store(tmp_path, "workspace", neo4j_address) as store:
        store.write_calls(batch)
        for step in ["ties", "ties", "ledger", "remove", "ties", "calls", "ledger", "ties"]:
            members = random.sample(everyone, 5 if step == "ties" else 2)
            if step == "ties":
                rings = {
                    member: random.choice([None, "R1", "R2", "R3"])
                    for member in members
                    if ":" in member or member in expected.stored
                }
                namings = [
                    names(member, kind, random.choice("12"), value=random.choice("가나다"), start=0, end=9)
                    for member in rings
                    for kind in random.sample(
                        ["account", "messenger", "suspect", "place"], random.randrange(4)
                    )
                ]
                pairs = {tuple(sorted((member, random.choice(everyone)))) for member in [*rings, *rings]}
                links = [link(a, b) for a, b in sorted(pairs) if a != b]
                store.write_ties(ties(rings, namings, links))
                expected.tie(rings, namings, links)
            elif step == "ledger":
                expected.ledger = set(random.sample("123", 2))
                paid = ledger(pay(*sorted(expected.ledger), 5, 0))
                store.write_ledger(paid, pl.DataFrame({"account": list("123")}))
            elif step == "remove":
                store.remove(members)
                expected.untie(members)
                expected.stored -= set(members)
            else:
                store.write_calls(batch.only(calls[:3]))
                expected.untie(calls[:3])
                expected.stored |= set(calls[:3])
            expected.check(store)
    with open_store(tmp_path, "workspace", neo4j_address) as store:
        expected.check(store)
        assert_holds(store, batch.only(sorted(expected.stored & set(calls))))
        store.remove([*everyone, "absent"])
        store.write_ledger(ledger(), pl.DataFrame({"account": list("123")}))
        assert count(store, "(n)") == count(store, "(:Qualifier)") + 1


def test_a_named_account_is_the_ledgers_own_in_either_order(store):
    store.write_calls(calls_of({"c": START}, []))
    named = ties(
        {"c": None}, [names("c", "account", "004:110022", "pay to", value="110022", holder="박가명")]
    )
    paid = ledger(pay("004:330044", "004:110022", 5, 1), pay("004:110022", "김가명", 5, 2))
    gone = pl.DataFrame({"account": ["004:110022"]})

    def account():
        return nodes(store, "Account").get(("Account", "004:110022"))

    store.write_ties(named)
    bare = {"_label": "Account", "id": "004:110022", "bank": "004", "number": "110022", "in_ledger": False}
    bare |= {"value": "110022", "common": False}
    assert account() == bare
    with pytest.raises(RingtraceError, match="named in a call"):
        follow(store, "110022")
    with pytest.raises(RingtraceError, match="No account"):
        follow(store, "020:110022")

    store.write_ledger(paid)
    whole = account()
    assert whole.items() >= (bare | {"in_ledger": True, "holder": "holder 004:110022"}).items()
    assert follow(store, "110022").paid_in == 5

    store.write_ledger(ledger(), gone)
    assert account() == bare
    assert count(store, "()-[:TRANSFER]->()") == count(store, "(:Party)") == 0
    store.write_ties(ties({"c": None}))
    assert account() is None

    store.write_ledger(paid)
    store.write_ties(named)
    assert account() == whole
    # The same digits at no known bank are another node, which must not make the number ambiguous.
    store.write_ties(ties({"c": None}, [names("c", "account", "110022")]))
    assert "value" not in account()
    assert follow(store, "110022").paid_in == 5


def test_an_entity_refers_to_what_its_fact_holds_or_is_near(store):
    spans = [
        *(("account", "계좌", 0, 20), ("account", "통장", 45, 60), ("bank", "은행", 20, 40)),
        *(("prosecutor", "검사", 200, 230), ("investigator", "수사관", 200, 230)),
        *(("amount", "삼백", 300, 320), ("amount", "오백", 400, 420), ("amount", "칠백", 400, 420)),
        ("app", "사이트", 500, 510),
    ]
    batch = calls_of({"c": START, "d": START}, [("c", "mention", [], *span) for span in spans])
    mentions = [
        names("c", "account", "1", start=22, end=30),
        names("c", "account", "2", start=101, end=110),  # too far
        names("c", "persona", "오가명", start=205, end=215, quote="저는 오가명 검사입니다"),
        names("c", "amount", "3000000", start=305, end=310),
        names("c", "amount", "4000000", start=322, end=326),  # beside another sum
        names("c", "amount", "5000000", start=405, end=410, quote="오백이나 칠백"),  # either
        names("c", "website", "a.example", start=550, end=560),
        names("c", "phone", "01055501111", "caller"),
        names("d", "account", "3", start=0, end=20),  # another call
    ]
    references = "MATCH (e:Entity)-[:REFERS_TO]->(t) RETURN e.name, t.id"
    store.write_calls(batch)
    for _ in range(2):
        store.write_ties(ties({"c": None, "d": None}, mentions))
        assert rows(store, references) == [
            *(("검사", "오가명"), ("계좌", "1"), ("사이트", "a.example"), ("삼백", "3000000"))
        ]
    assert rows(store, "MATCH ()-[n:NAMES]->(t) WHERE n.forgeable RETURN t.id") == [("01055501111",)]
    assert_holds(store, batch)
    store.write_ties(ties({"c": None, "d": None}, [mentions[0] | {"member": "d"}]))
    assert rows(store, references) == []
