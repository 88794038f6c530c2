from dataclasses import fields

import pytest
from polars.testing import assert_frame_equal

from casefile import calls, listings, scores
from records.frames import Status


def assert_same(left, right):
    for field in fields(left):
        assert_frame_equal(getattr(left, field.name), getattr(right, field.name))


@pytest.mark.parametrize("wanted", [["a", "b"], ["a"], []])
def test_calls_and_scores_come_back_as_they_went_in(casefile, batch, turns, scoring, wanted):
    with casefile.write() as db:
        scores.save(db, scoring, "v1", None)
    with casefile.read() as db:
        assert_same(calls.load(db, wanted), batch.only(wanted))
        assert calls.turns(db, wanted).rows() == [row for row in turns.rows() if row[0] in wanted]
        assert_same(scores.load(db, wanted), scoring.only(wanted))


def test_a_call_is_not_scored_until_its_model_has_seen_it(casefile, scoring, tmp_path):
    with casefile.write() as db:
        assert listings.calls(db)["reason"].to_list() == [scores.WAITING] * 2
        assert scores.waiting(db)[None].rows() == [("b", 13), ("a", 4)]
        scores.save(db, scoring, "v1", None)
        assert scores.waiting(db) == {}
        assert scores.request_all(db, tmp_path) == 2
        assert list(scores.waiting(db)) == [tmp_path.resolve()]
        assert listings.counts(db)[Status.FLAGGED] == 1


def test_a_graph_lacks_whatever_changed_since_it_was_marked(casefile, scoring):
    with casefile.write() as db:
        calls.mark(db, ["a", "b"], "m")
        assert [calls.missing_from(db, graph).height for graph in "lmn"] == [2, 0, 2]
        scores.save(db, scoring.only(["a"]), "v1", None)
        assert calls.missing_from(db, "m")["call"].to_list() == ["a"]


def test_listings_join_facts_to_their_entities_and_attention(casefile, scoring):
    with casefile.write() as db:
        scores.save(db, scoring, "v1", None)
        assert listings.numbered(db, [2, 1])["id"].to_list() == ["a", "b"]
        assert listings.facts(db).select("subject", "object", "attention", "qualifiers").rows() == [
            ("caller", "검사", 0.25, []),
            ("검사", "caller", 0.75, [{"family": "urgency", "value": "immediate", "attention": 1.0}]),
        ]
