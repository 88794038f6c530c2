import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import fbeta_score

from models.transactions.threshold import Curve, by_budget, figures

scores = st.lists(st.integers(0, 8), min_size=1, max_size=25).map(lambda values: np.array(values, float))


@given(scores, scores)
def test_no_cut_between_the_scores_has_a_better_f2(frauds, honest):
    everything, truth = np.r_[frauds, honest], np.r_[np.ones(len(frauds)), np.zeros(len(honest))]
    best = Curve.of(frauds, honest).best()
    f2 = fbeta_score(truth, everything > best, beta=2, zero_division=0)
    assert figures(frauds, honest, best)["f2"] == pytest.approx(f2)
    assert all(figures(frauds, honest, cut)["f2"] <= f2 + 1e-12 for cut in everything)


@given(scores, st.floats(0.001, 0.5))
def test_a_budget_is_kept_through_ties_and_is_not_wasted(normal, budget):
    threshold = by_budget(normal, budget)
    assert (normal > threshold).mean() <= budget + 1e-9
    assert (normal >= threshold).mean() > budget
