from dataclasses import replace

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from graph.connect import open_store
from graph.embedded.ledger import DELETED_ONE_BY_ONE
from records.frames import conform
from records.money import ACCOUNTS, TRANSFERS
from tests.graph.invented import count
from tests.graph.ledgers import around, crowd, ledger, pay

ENDS = ("from_account", "from_name", "to_account", "to_name")
SCORED = ("score", "flagged", "status", "reason")


def assert_has(store, expected):
    own = [name for name in [*TRANSFERS, *SCORED] if name not in ("transfer", *ENDS)]
    wanted = expected.transfers.join(expected.scores.select("transfer", *SCORED), "transfer")
    ends = (
        "CASE WHEN {0}.number IS NOT NULL THEN {0}.id END AS {1}_account, {0}.name AS {1}_name".format(*end)
        for end in (("a", "from"), ("b", "to"))
    )
    columns = ", ".join([*ends, *(f"t.{name} AS {name}" for name in own)])
    # Both ways, since the embedded graph keeps a copy of each edge at each end.
    for pattern in ("(a)-[t:TRANSFER]->(b)", "(b)<-[t:TRANSFER]-(a)"):
        found = store.query(f"MATCH {pattern} RETURN t.id AS transfer, {columns}")
        assert_frame_equal(conform(found, wanted.schema), wanted, check_row_order=False)
    parties = store.query("MATCH (p:Party)-[:TRANSFER]-() RETURN count(DISTINCT p.id)").item()
    assert count(store, "(:Party)") == parties


payments = st.builds(
    pay,
    st.sampled_from(["1", "004:2", "3", "김철수", None]),
    st.sampled_from(["1", "004:2", "3", "김철수", "'\"\\ ,\n", None]),
    st.integers(1, 2**50),
    st.integers(0, 9),
    channel=st.sampled_from(["transfer", "cash"]),
    report=st.sampled_from([None, "", "2026-1"]),
    from_balance=st.none() | st.integers(-9, 9),
    to_balance=st.none() | st.integers(-9, 9),
    inferred=st.booleans(),
)
changes = st.tuples(st.dictionaries(st.integers(0, 7), payments), st.lists(st.integers(0, 7), max_size=3))


@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(st.lists(changes, min_size=1, max_size=3))
def test_the_graph_holds_the_last_version_of_each_transfer(store, steps):
    store.clear()
    held = {}

    def of(rows):
        return ledger(*({"transfer": key, "sequence": key} | row for key, row in rows.items()))

    for written, removed in steps:
        store.write_ledger(of(written), pl.DataFrame({"transfer": removed}))
        held = {key: row for key, row in held.items() if key not in removed} | written
        assert_has(store, of(held))


def test_a_rescore_of_many_keeps_the_others_and_survives_reopening(tmp_path, neo4j_address, monkeypatch):
    monkeypatch.setattr("graph.neo4j.ledger.ROWS_AT_ONCE", 200)
    first = crowd(900 if neo4j_address else DELETED_ONE_BY_ONE + 900, 500)
    changed = around(first.transfers[300:-100].with_columns(pl.col("amount") + 1))
    later = crowd(50, 600, seed=1, first=10**6)
    expected = around(pl.concat([first.transfers[:300], changed.transfers, later.transfers]))
    with open_store(tmp_path, "workspace", neo4j_address) as store:
        store.write_ledger(first)
        store.write_ledger(changed, first.transfers[-100:].select("transfer"))
        store.write_ledger(later)
        store.write_ledger(later)
        assert_has(store, expected)
    with open_store(tmp_path, "workspace", neo4j_address) as store:
        assert_has(store, expected)


def test_namesakes_are_never_merged(store):
    store.write_ledger(
        ledger(
            pay("1", "김철수", 5, 0),
            pay("김철수", "1", 5, 1),
            pay("김철수", "2", 5, 2),
            pay("김철수", None, 5, 3, channel="cash", report="a"),
            pay("김철수", None, 5, 4, channel="cash", report="b"),
        )
    )
    assert count(store, "(:Party {name: '김철수'})") == 4
    assert count(store, "(:Account {id: '1'})-[:TRANSFER]->()-[:TRANSFER]->(:Account {id: '2'})") == 0


def test_accounts_are_replaced_and_removed(store):
    store.write_ledger(ledger(pay("004:1", "2", 5, 0), pay("2", "김철수", 5, 1), pay("004:1", "3", 5, 2)))
    kept = ledger(pay("004:1", "3", 5, 2, transfer=2), unseen=["3"], victims=["004:1"])
    store.write_ledger(kept, pl.DataFrame({"account": ["2", "3", None, "9"], "transfer": None}))
    assert_has(store, kept)
    found = store.query(
        "MATCH (a:Account) RETURN a.id AS account, a.holder AS holder, a.since AS since, a.until AS until, "
        "a.victim AS victim, a.bank AS bank, a.number AS number ORDER BY account"
    )
    assert_frame_equal(conform(found, ACCOUNTS), kept.accounts)
    assert found.select("bank", "number").rows() == [("004", "1"), (None, "3")]

    returned = ledger(pay("2", "3", 7, 5, transfer=8))
    store.write_ledger(returned)
    assert_has(store, around(pl.concat([kept.transfers, returned.transfers])))


def test_a_transfer_to_an_account_that_is_not_listed_is_refused_before_any_write(store):
    whole = ledger(pay("1", "2", 5, 0))
    with pytest.raises(ValueError, match="lacks an account"):
        store.write_ledger(replace(whole, accounts=whole.accounts[:1]))
    assert count(store, "(:Account)") == 0
