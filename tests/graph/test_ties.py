import json
from dataclasses import replace
from random import Random

import polars as pl
import pytest

from graph.connect import open_store
from graph.schema import THINGS
from graph.ties import LABELS
from records import frames
from records.links import Mention
from tests.graph.invented import assert_holds, count, invented_calls
from tests.graph.ledgers import START, ledger, pay
from tests.graph.ties import link, names, ties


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
        for step in "ties ties ledger ties remove ties calls ties ledger ties remove ledger calls".split():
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
                    for kind in ["account", *random.sample(list(Mention)[2:], 2)][random.randrange(2) :]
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
