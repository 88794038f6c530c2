import numpy as np
import polars as pl

from models.calls.classifier import Classifier
from models.calls.examples import Reader, numbered
from models.evaluation.removal import at_random, most_attended, three_at_random, without
from records.subgraphs import subgraphs_of
from tests.models.calls.invented import HONEST, SCAM, SCAM_LINES, extraction


def test_the_facts_left_are_renumbered_and_keep_their_own_qualifiers():
    found = extraction(calls=["0", "1"])
    left = without(found, found.facts.filter(call="0", fact=0))
    first, second = left.only(["0"]), left.only(["1"])
    assert sorted(first.facts.select("fact", "relation").rows()) == [
        (0, "impersonate"),
        (1, "accuse"),
        (2, "ask_to_install"),
    ]
    assert first.qualifiers.rows() == [("0", 1, "coercion", "summons")]
    assert set(second.facts.rows()) == set(found.only(["1"]).facts.rows())
    assert set(second.qualifiers.rows()) == set(found.only(["1"]).qualifiers.rows())


def test_random_removal_takes_its_share_or_three_a_call():
    found, rng = extraction(calls=[str(call) for call in range(500)]), np.random.default_rng(0)
    assert 0.27 < len(at_random(found, 0.3, rng)) / len(found.facts) < 0.33
    three = three_at_random(found, rng)
    assert three.group_by("call").len()["len"].to_list() == [3] * 500
    assert set(three["fact"]) == {0, 1, 2, 3}


def test_the_facts_removed_as_most_attended_are_those_that_the_product_shows(extract):
    model, texts = Classifier.load(), [SCAM_LINES[0], HONEST, SCAM]
    inputs = Reader(extract, model.vocabulary, model.network.encoder)(texts)
    shown = model.score(numbered(texts), subgraphs_of(extract(numbered(texts)))).fact_attention
    removed = most_attended(model.network, inputs).join(shown, on=["call", "fact"])
    top = shown.group_by("call").agg(pl.col("attention").top_k(3)).explode("attention")
    assert len(shown) > len(top) > 3
    assert sorted(removed.select("call", "attention").rows()) == sorted(top.rows())
