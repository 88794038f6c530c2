import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.calls.examples import numbered
from models.evaluation.splits import HELD, Split, scenarios
from tests.models.calls.invented import HONEST, SCAM

SPLITS = [
    Split(),
    Split("length"),
    Split("scenario"),
    Split(without="a0"),
    Split(without="a1"),
    Split(sources=("a0", "b1")),
]
seeds = st.integers(0, 999)


def table(seed, groups_span_sources=False):
    """200 groups of one to several calls. The sources a0 and b0 are honest."""
    rng = np.random.default_rng(seed)
    group = rng.permutation(np.concatenate([np.arange(200), rng.integers(200, size=150)]))
    side = rng.integers(2, size=len(group)) if groups_span_sources else group // 2 % 2
    return pl.DataFrame(
        {
            "group": group.astype(str),
            "label": group % 2,
            "source": [f"{'ab'[s]}{g % 2}" for s, g in zip(side, group, strict=True)],
            "text": ["가" * length for length in rng.integers(1, 500, len(group))],
            "set_aside": group % 5 == 0,
            "scenario": rng.integers(30, size=200)[group].astype(str),
        }
    )


def parted(split, calls, seed):
    return calls.with_columns(split.parts(calls, seed))


@given(st.sampled_from(SPLITS), seeds)
def test_no_group_is_on_two_sides_and_validation_holds_nothing_set_aside(split, seed):
    calls = parted(split, table(seed), seed).drop_nulls("part")
    assert calls.n_unique(["group", "part"]) == calls["group"].n_unique()
    assert calls.n_unique(["part", "label"]) == 6
    assert not calls.filter(part="validation")["set_aside"].any()


@given(st.sampled_from(SPLITS), seeds)
def test_a_group_that_spans_sources_is_on_one_side(split, seed):
    calls = parted(split, table(seed, groups_span_sources=True), seed).drop_nulls("part")
    assert calls.n_unique(["group", "part"]) == calls["group"].n_unique()


@given(seeds)
def test_the_random_split_tests_set_aside_groups_in_proportion_whatever_the_order(seed):
    calls = parted(Split(), table(seed), seed)
    groups = calls.group_by("part", "label").agg(pl.col("group").n_unique()).filter(pl.col("part") != "train")
    assert groups["group"].to_list() == [round(100 * HELD)] * 4
    assert calls.filter(part="test")["set_aside"].all() and not calls["part"].has_nulls()
    assert Split().parts(calls.reverse(), seed).equals(calls["part"].reverse())
    assert not Split().parts(calls, seed + 1).equals(calls["part"])


def test_the_length_split_tests_the_shortest_quarter():
    calls = parted(Split("length"), table(0), 0).with_columns(pl.col("text").str.len_chars())
    tested, others = calls.filter(part="test"), calls.filter(pl.col("part").ne_missing("test"))
    assert tested["text"].max() < others["text"].min()
    assert len(tested) / len(calls) == pytest.approx(0.25, abs=0.01)


def test_no_tested_scenario_is_trained_on():
    calls = parted(Split("scenario"), table(0), 0)
    assert set(calls.filter(part="test")["scenario"]).isdisjoint(calls.filter(part="train")["scenario"])


@pytest.mark.parametrize("source", ["a0", "a1"])
def test_a_source_left_out_is_only_tested_and_only_where_set_aside(source):
    calls = parted(Split(without=source), table(0), 0).filter(source=source).drop_nulls("part")
    assert set(calls.select("part", "set_aside").rows()) == {("test", True)}


def test_narrowing_the_sources_gives_the_others_no_part():
    calls = parted(Split(sources=("a0", "b1")), table(0), 0)
    assert calls["part"].is_not_null().equals(calls["source"].is_in(["a0", "b1"]))


def test_a_scenario_is_the_themes_and_the_length(extract):
    texts = numbered([SCAM.ljust(200), SCAM.ljust(200, "."), HONEST.ljust(200), SCAM * 9])
    scam, same, honest, longer = scenarios(texts, extract(texts))
    assert scam == same and len({scam, honest, longer}) == 3
