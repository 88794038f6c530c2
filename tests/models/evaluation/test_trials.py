import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.evaluation import trials
from models.evaluation.rows import FULL, GRAPH, PEER
from models.evaluation.splits import Split
from models.evaluation.trials import (
    ADAPTED,
    DROPOUTS,
    MOST_ATTENDED,
    PREFIXES,
    RANDOM_THREE,
    WHOLE,
    Bench,
    Trial,
)
from tests.models.calls.invented import HONEST, SCAM, table

SPLITS = [Split(), Split("length"), Split("scenario"), Split(without="bank")]


@pytest.fixture(scope="module")
def bench(extract, quickly):
    return Bench(table(40), lambda: extract)


def run(bench, trial):
    """The predictions, the calls that the network was fitted to, and those that it was adapted to."""
    met = {"fit": bench.calls.clear(), "adapt": bench.calls.clear()}
    with pytest.MonkeyPatch.context() as patch:
        for name in met:

            def note(network, examples, rows, recipe, name=name):
                met[name] = bench.calls[rows]
                assert examples.calls[rows]["text"].equals(met[name]["text"])

            patch.setattr(trials, name, note)
        return bench.run(trial), met["fit"], met["adapt"]


@settings(max_examples=15)
@given(split=st.sampled_from(SPLITS), seed=st.integers(0, 99))
def test_tuning_meets_no_set_aside_call(bench, split, seed):
    predictions, taught, adapted = run(bench, Trial(split, FULL, seed, tuning=True))
    judged = bench.calls.join(predictions, on="name", how="semi")
    assert len(taught) and len(judged)
    assert not pl.concat([taught, adapted, judged])["set_aside"].any()
    assert set(taught["group"]).isdisjoint(judged["group"])


def test_a_source_left_out_is_adapted_to_only_through_calls_that_are_not_tested(bench):
    predictions, taught, adapted = run(bench, Trial(Split(without="bank"), FULL, 0))
    assert set(predictions["condition"]) == {WHOLE, ADAPTED}
    assert "bank" not in taught["source"] and set(adapted["source"]) == {"bank"}
    assert {*taught["name"], *adapted["name"]}.isdisjoint(predictions["name"])


def test_a_trial_repeats_exactly_under_every_condition(bench):
    trial = Trial(Split(), GRAPH, 1, steps=3)
    predictions = bench.run(trial)
    assert set(predictions["condition"]) == {WHOLE, *PREFIXES, *DROPOUTS, MOST_ATTENDED, RANDOM_THREE}
    assert predictions.equals(bench.run(trial))


@pytest.mark.parametrize("row", [GRAPH, PEER], ids=lambda row: row.name)
def test_a_prefix_knows_nothing_of_what_is_said_later(extract, quickly, row):
    opening = "\n".join([HONEST] * 3)
    calls = table(40).with_columns(
        text=opening + "\n" + pl.when(label=1).then(pl.lit(SCAM)).otherwise(pl.lit(HONEST))
    )
    predictions = Bench(calls, lambda: extract).run(Trial(Split(), row, 0, steps=2))
    spread = dict(predictions.group_by("condition").agg(pl.col("score").max() - pl.col("score").min()).rows())
    assert spread["first 200"] < 1e-5 < spread["first 500"]
