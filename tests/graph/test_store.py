from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from graph.connect import open_store
from graph.schema import SCORE
from records import frames
from records.errors import RingtraceError
from tests.graph.invented import assert_holds, count, invented_calls, invented_scores


def joined(first, second):
    return frames.CallBatch(
        **{name: pl.concat([part, getattr(second, name)]) for name, part in vars(first).items()}
    )


@st.composite
def tangles(draw):
    """Three calls with chains, cycles, parallel facts, shared qualifiers, no anchors or no facts at all."""
    batch = invented_calls(3)
    pairs = st.lists(st.integers(0, 6), min_size=2, max_size=2, unique=True)
    shared = st.sets(st.sampled_from([("urgency", "hurry"), ("coercion", "arrest"), ("coercion", "summons")]))
    entities, facts, qualifiers = [], [], []
    for call in batch.calls["call"]:
        ends = draw(st.lists(pairs, max_size=8))
        for fact, pair in enumerate(ends):
            facts.append((call, fact, "mention", "statement", *pair, fact, fact + 3))
            qualifiers += [(call, fact, *qualifier) for qualifier in draw(shared)]
        for entity in sorted({end for pair in ends for end in pair}):
            kind = draw(st.sampled_from(["caller", "amount", "bank", "account"]))
            entities.append((call, entity, kind, draw(st.text(max_size=15))))
    return replace(
        batch,
        entities=pl.DataFrame(entities, frames.ENTITIES, orient="row"),
        facts=pl.DataFrame(facts, frames.FACTS, orient="row"),
        qualifiers=pl.DataFrame(qualifiers, frames.QUALIFIERS, orient="row"),
    )


@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(tangles())
def test_cypher_returns_the_subgraphs_of_whatever_was_last_written(store, batch):
    store.write_calls(batch)
    assert_holds(store, batch)
    assert count(store, "(:Fact)") == len(batch.facts)
    assert count(store, "(:Entity)") == len(batch.entities)


def test_calls_from_several_large_batches_can_be_pulled_in_any_mixture(store):
    first, second = invented_calls(500, seed=1), invented_calls(50, seed=2)
    for batch in (first, second, first):
        store.write_calls(batch)
    both = joined(first, second)
    assert_holds(store, both)
    assert_holds(store, both.only(both.calls["call"].gather_every(7)))
    assert count(store, "(:Qualifier)") == both.qualifiers.n_unique(["family", "value"])


def test_empty_batches_and_repeated_rows_are_harmless(store):
    batch = invented_calls(3)
    store.write_calls(batch.only([]))
    store.write_scores(invented_scores(batch).only([]))
    assert_holds(store, batch.only([]))
    store.write_calls(joined(batch, batch))
    assert_holds(store, batch)


def test_a_call_that_is_not_stored_is_never_passed_off_as_one_with_no_facts(store):
    batch = invented_calls(2)
    store.write_calls(batch)
    for calls in (["absent"], [*batch.calls["call"], "absent"]):
        with pytest.raises(RingtraceError, match="lacks 1 "):
            store.subgraphs(calls)


def test_every_declared_property_is_stored_in_its_place_and_the_transcript_is_not(store):
    batch = invented_calls(5)
    odd = pl.lit("'\"\\ \n,[x] NULL 😀")
    batch = replace(batch, calls=batch.calls.with_columns(name=odd, callee=pl.lit("")))
    store.write_calls(batch)
    calls = store.query(
        "MATCH (c:Call) "
        "RETURN c.id AS call, c.name AS name, c.at AS at, c.caller AS caller, c.callee AS callee"
    )
    assert_frame_equal(calls, batch.calls.drop("text"), check_row_order=False)
    quotes = store.query(
        "MATCH (c:Call)-[:STATES]->(f:Fact) "
        "RETURN c.id AS call, f.number AS fact, f.turn AS turn, f.role AS role, f.quote AS quote"
    )
    assert_frame_equal(frames.conform(quotes, frames.QUOTES), batch.quotes, check_row_order=False)
    nodes = store.query("MATCH (n) RETURN n")["n"]
    assert not nodes.str.contains(batch.calls["text"][0]).any()
    assert set(nodes.str.json_path_match("$._label")) == {"Graph", "Call", "Fact", "Entity", "Qualifier"}


def assert_scored(store, scoring):
    facts = "MATCH (c:Call)-[:STATES]->(f:Fact)"
    queries = {
        "scores": "MATCH (c:Call) WHERE c.status IS NOT NULL RETURN c.id AS call, "
        + ", ".join(f"c.{name} AS {name}" for name in SCORE),
        "fact_attention": f"{facts} WHERE f.attention IS NOT NULL "
        "RETURN c.id AS call, f.number AS fact, f.attention AS attention",
        "qualifier_attention": f"{facts}-[r:QUALIFIED_BY]->(q:Qualifier) WHERE r.attention IS NOT NULL "
        "RETURN c.id AS call, f.number AS fact, q.family AS family, "
        "q.value AS value, r.attention AS attention",
    }
    for name, cypher in queries.items():
        expected = getattr(scoring, name)
        assert_frame_equal(
            frames.conform(store.query(cypher), expected.schema), expected, check_row_order=False
        )


def test_scores_replace_earlier_ones_and_leave_other_calls_alone(store):
    batch = invented_calls(20)
    calls = batch.calls["call"]
    store.write_calls(batch.only(calls[:19]))
    for seed in (1, 2):
        scoring = invented_scores(batch, seed)
        store.write_scores(scoring)
        assert_scored(store, scoring.only(calls[:19]))

    unscored = scoring.only(calls[:5]).scores.with_columns(
        pl.col("score", "scam_type", "^weight_.*$").shift(5),
        flagged=False,
        status=pl.lit("not scored"),
        reason=pl.lit("too short"),
    )
    store.write_scores(replace(scoring.only([]), scores=unscored))
    kept = scoring.only(calls[5:19])
    assert_scored(store, replace(kept, scores=pl.concat([unscored, kept.scores])))

    store.write_calls(batch.only(calls[:10]))
    assert_scored(store, scoring.only(calls[10:19]))


def test_the_id_lasts_until_the_graph_is_cleared(tmp_path, neo4j_address):
    batch = invented_calls(5)
    with open_store(tmp_path, "workspace", neo4j_address) as store:
        store.write_calls(batch)
        first = store.id
    with (
        open_store(tmp_path, "workspace", neo4j_address) as store,
        open_store(tmp_path, "workspace", neo4j_address) as other,
    ):
        assert store.id == first
        assert_holds(store, batch)
        other.clear()
        assert first != store.id == other.id
        assert count(store, "(n)") == count(store, "(:Graph)") == 1
        store.write_calls(batch)
        assert_holds(other, batch)


def test_threads_that_rewrite_the_same_calls_never_see_half_of_one(store):
    batch = invented_calls(20)

    def work(seed):
        store.write_calls(batch)
        assert_holds(store, batch)
        store.write_scores(invented_scores(batch, seed))
        assert count(store, "(:Call)") == len(batch.calls)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(8)))
    assert count(store, "(:Fact)") == len(batch.facts)


def test_clients_that_open_a_new_graph_at_once_share_it(tmp_path, neo4j_address):
    def work(seed):
        with open_store(tmp_path, "workspace", neo4j_address) as store:
            store.write_calls(invented_calls(3, seed))
            return store.id

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(work, range(8)))) == 1
    with open_store(tmp_path, "workspace", neo4j_address) as store:
        assert count(store, "(:Call)") == 24
