from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

from models.calls.adaptation import adapt
from models.calls.design import SCAM_TYPES, Design, Recipe
from models.calls.examples import Examples, Reader, blind_heads, invented_calls, shares, with_invented
from models.calls.mvgc import new_network
from models.calls.noise import crop, mishear
from models.calls.scorable import why_not_scored
from models.calls.training import fit
from models.calls.views.ngrams import NgramEncoder
from tests.models.calls.invented import SCAM, VOCABULARY, table

BRIEF = Recipe(steps=6, batch=32, invented=False)
CALLS = table(12)
ALL = np.arange(len(CALLS))


@pytest.fixture(scope="module")
def read(extract):
    return Reader(extract, VOCABULARY, NgramEncoder())


@pytest.fixture(scope="module")
def examples(read, quickly):
    return Examples.of(with_invented(CALLS), read, crops=200)


def fitted(examples, rows, recipe=BRIEF):
    torch.manual_seed(0)
    network = new_network(Design(), VOCABULARY)
    fit(network, examples, rows, recipe)
    return network


def test_the_invented_calls_are_distinct_labelled_and_scorable():
    calls = invented_calls()
    assert set(calls["label"]) == {0, 1}
    assert calls["text"].is_unique().all() and calls["group"].is_unique().all()
    assert calls.filter(why_not_scored(pl.col("text")).is_not_null()).is_empty()
    assert set(calls.filter(label=1)["scam_type"]) <= set(SCAM_TYPES)


def test_both_labels_are_drawn_alike_and_a_small_source_more_than_its_size():
    calls = pl.DataFrame(
        {"label": [1] + [0] * 10, "source": ["tips", "small"] + ["large"] * 9, "invented": False}
    )
    share = shares(calls)
    assert (share[0], share[1:].sum()) == pytest.approx((0.5, 0.5))
    assert share[2] < share[1] < share[2:].sum()


@given(rows=st.sets(st.sampled_from(ALL.tolist()), min_size=1), seed=st.integers(0, 99))
def test_batches_hold_only_the_given_calls_and_their_crops(examples, rows, seed):
    batches = examples.batches(np.array(sorted(rows)), replace(BRIEF, seed=seed))
    assert set(examples.origin[batches].ravel()) <= rows
    assert batches.max() >= len(examples.calls)  # a crop


def test_calls_outside_the_rows_leave_no_trace_in_the_weights(read):
    rows, inside = ALL[::2], pl.int_range(pl.len()) % 2 == 0
    calls = CALLS.with_columns(invented=False)
    swapped = calls.with_columns(
        pl.when(inside).then(c).otherwise(c.reverse()) for c in map(pl.col, ("text", "label"))
    )
    one, other = (fitted(Examples.of(each, read, crops=0), rows) for each in (calls, swapped))
    assert one.encoder.evidence.weight.any()
    assert_close(one.state_dict(), other.state_dict(), rtol=0, atol=0)


def test_an_honest_source_is_hidden_whole_and_phishing_by_group():
    calls = pl.concat([CALLS, CALLS]).with_columns(head=pl.Series(blind_heads(pl.concat([CALLS, CALLS]))))
    honest, phishing = calls.filter(label=0), calls.filter(label=1)
    assert honest.n_unique(["source", "head"]) == honest["head"].n_unique() == 2
    assert phishing.n_unique(["group", "head"]) == phishing["group"].n_unique()
    assert phishing["head"].n_unique() > 1


def test_a_blind_head_never_learns_from_its_hidden_source(read):
    # Only the clinic says these syllables, so a head has an opinion of them only if it learned from there.
    words = "쀍뛟쮋퓗뾲 " * 8
    clinic = pl.col("source") == "clinic"
    calls = CALLS.with_columns(text=pl.when(clinic).then(pl.lit(words)).otherwise("text"), invented=False)
    network = fitted(Examples.of(calls, read, crops=0), ALL, replace(BRIEF, alignment=1.0))
    heads = network(read([words])).readings["lexical"].logits[0].detach()
    (blind,) = set(blind_heads(calls)[calls["source"] == "clinic"])
    sighted = torch.arange(len(heads)) != blind
    assert (heads[sighted] < 0).all()

    # Hashes collide, so the head is compared with itself, trained where the clinic said something else.
    others = calls.with_columns(pl.col("text").str.replace_all("쀍", "쀓"))
    again = fitted(Examples.of(others, read, crops=0), ALL, replace(BRIEF, alignment=1.0))
    one, other = (n.encoder.evidence.weight.detach() for n in (network, again))
    assert_close(one[:, blind], other[:, blind])
    assert not torch.allclose(one[:, sighted], other[:, sighted])


def test_every_view_learns_to_tell_the_labels_apart(examples):
    output = fitted(examples, ALL, replace(BRIEF, steps=30))(examples.inputs.take(ALL))
    phishing = CALLS["label"].to_torch() == 1
    assert (output.opinions[phishing].mean(dim=0) > output.opinions[~phishing].mean(dim=0) + 1).all()


def test_adapting_to_honest_calls_lowers_them_and_leaves_the_graph_views(examples):
    network, honest = new_network(Design(), VOCABULARY).eval(), ALL[:12]
    network.fusion.offset.data += 5
    before = network(examples.inputs.take(honest))
    adapt(network, examples, honest, BRIEF)
    after = network(examples.inputs.take(honest))
    assert after.logit.mean() < before.logit.mean()
    for view in ("structure", "entity"):
        assert torch.equal(after.readings[view].logits, before.readings[view].logits)


@given(st.integers(1, 200), st.floats(0, 1), st.integers(0, 99))
def test_noise_keeps_to_the_call_and_touches_only_hangul(characters, rate, seed):
    rng, text = np.random.default_rng(seed), SCAM + " 010 OK?"
    part = crop(text, characters, rng)
    assert part in text and len(part) == min(characters, len(text))

    def others(words):
        return [letter for letter in words if not "가" <= letter <= "힣"]

    assert others(mishear(part, rate, rng)) == others(part)
    assert mishear(text, 0, rng) == text != mishear(text, 1, rng)
