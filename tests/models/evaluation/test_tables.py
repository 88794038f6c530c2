import math

import polars as pl
import pytest

from models.evaluation import tables
from models.evaluation.trials import MOST_ATTENDED, RANDOM_THREE, WHOLE


def predictions(row, f1s):
    """A seed for each F1, in twentieths: t caught and 40 - 2t missed give t / 20."""
    rows = []
    for seed, f1 in enumerate(f1s):
        caught = round(20 * f1)
        calls = [(1, True)] * caught + [(1, False)] * (40 - 2 * caught) + [(0, False)]
        rows += [(seed, label, flagged, float(flagged)) for label, flagged in calls]
    return pl.DataFrame(rows, ["seed", "label", "flagged", "score"], orient="row").with_columns(
        split=pl.lit("random"), row=pl.lit(row), condition=pl.lit(WHOLE), status=pl.lit("")
    )


def compared(full, other):
    # Reversed, so that pairing by place instead of by seed would show.
    both = pl.concat([predictions("full", full), predictions("other", other).reverse()])
    (row,) = tables.significance(both, "full").iter_rows(named=True)
    return row


def test_a_summary_is_the_mean_and_sample_deviation_over_seeds():
    summary = tables.summary(predictions("full", [0.5, 0.7, 0.9]), "f1")
    assert summary.select("f1", "f1 sd").row(0) == pytest.approx((0.7, 0.2))
    assert tables.summary(predictions("full", [0.5]).clear(), "f1").is_empty()


def test_significance_against_worked_values():
    # The gains are 1 to 5 twentieths: mean 3, variance 2.5, so t = sqrt(18) with 4 degrees of freedom.
    row = compared([0.55, 0.7, 0.85, 0.8, 0.95], [0.5, 0.6, 0.7, 0.6, 0.7])
    sine = math.sqrt(18 / (18 + 4))
    assert row == {
        "split": "random",
        "comparison": "full - other",
        "f1_gain": pytest.approx(0.15),
        "t_test_p": pytest.approx(1 - sine * (3 - sine**2) / 2),
        "wilcoxon_p": pytest.approx(2 / 2**5),
        "d_z": pytest.approx(3 / math.sqrt(2.5)),
    }


@pytest.mark.parametrize(
    ("full", "other", "wilcoxon"),
    [([0.9], [0.8], None), ([0.9, 0.8], [0.9, 0.8], None), ([0.9, 0.8, 0.7], [0.8, 0.7, 0.6], 2 / 2**3)],
    ids=["one seed", "no gain", "the same gain"],
)
def test_gains_that_do_not_vary_have_no_t_test(full, other, wilcoxon):
    row = compared(full, other)
    assert (row["t_test_p"], row["d_z"], row["wilcoxon_p"]) == (None, None, wilcoxon)


def test_reliability_bins_the_scored_calls():
    calls = pl.DataFrame({"score": [0.0, 0.9, 1.0, None], "label": [0, 0, 1, 1], "split": "s", "row": "r"})
    assert tables.reliability(calls).drop("split", "row").rows() == [(0, 0.0, 0.0, 1), (9, 0.95, 0.5, 2)]


def test_scam_types_are_judged_on_flagged_calls_of_a_known_type():
    calls = pl.DataFrame(
        {
            "true_type": ["loan", "loan", "loan", None, "=1+1"],
            "scam_type": ["loan", "other", "loan", "loan", "loan"],
            "flagged": [True, True, False, True, True],
            "split": "s",
            "row": "r",
        }
    )
    assert tables.scam_types(calls).drop("split", "row").rows() == [("loan", 2, 0.5)]


@pytest.mark.parametrize(("after_random", "fall", "ratio"), [(0.75, 0.125, 4), (0.875, 0, None)])
def test_faithfulness_compares_the_falls_of_phishing_calls_which_may_share_a_name(after_random, fall, ratio):
    scores = {WHOLE: [1, 0.75, 0.5], MOST_ATTENDED: [0.5, 0.25, 0], RANDOM_THREE: [after_random] * 2 + [0]}
    calls = pl.concat(
        pl.DataFrame(
            {
                "score": map(float, score),
                "label": [1, 1, 0],
                "condition": condition,
                "split": "s",
                "seed": 0,
                "name": "x",
            }
        )
        for condition, score in scores.items()
    )
    assert tables.faithfulness(calls).rows() == [("s", 0.5, fall, ratio)]
