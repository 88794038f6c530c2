import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import floats

from models.transactions.mixture import Mixture
from models.transfers.features import FEATURES
from models.transfers.surprise import surprise


@given(
    arrays(float, len(FEATURES), elements=floats(-9, 15)), arrays(float, len(FEATURES), elements=floats(0, 5))
)
def test_raising_a_feature_never_lowers_the_score(model, row, rise):
    before, after = surprise(model.mixture, np.array([row, row + rise]))
    assert after >= before - 1e-9


def test_it_is_half_the_squared_excess_in_marginal_deviations():
    covariance = np.array([[4.0, 1.5], [1.5, 1.0]])
    whitener = np.linalg.inv(np.linalg.cholesky(covariance)).T
    mixture = Mixture(np.ones(1), np.zeros((1, 2)), whitener[None])
    found = surprise(mixture, np.array([[6.0, -50], [-50, 2], [-50, -50]]))
    assert found == pytest.approx([4.5, 2, 0], abs=1e-4)
