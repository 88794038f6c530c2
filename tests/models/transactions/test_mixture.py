import numpy as np
import pytest
from scipy.stats import multivariate_normal

from models.transactions.mixture import Mixture


@pytest.fixture(scope="module")
def rows():
    random = np.random.default_rng(0)
    x, side = random.normal(size=3000), random.choice([-8, 8], 3000)
    return np.c_[x, 100 * (x + side + random.normal(0, 0.2, 3000)), side + random.normal(size=3000)]


def test_the_score_is_the_negative_log_density_and_survives_storage(rows):
    mixture = Mixture.fit(rows)
    parts = zip(mixture.weights, mixture.means, mixture.whiteners, strict=True)
    density = sum(w * multivariate_normal(mean, np.linalg.inv(W @ W.T)).pdf(rows) for w, mean, W in parts)
    assert Mixture(**mixture.arrays()).score(rows) == pytest.approx(-np.log(density))


def test_a_blank_takes_the_value_that_the_rest_of_its_row_predicts(rows):
    blanked = np.array([[1, np.nan, 8], [1, np.nan, -8], [np.nan, 800, np.nan], [5, 6, 7]])
    completed = Mixture.fit(rows, 2).complete(blanked)
    assert completed[:2, 1] == pytest.approx([900, -700], abs=20)
    assert completed[2] == pytest.approx([0, 800, 8], abs=0.2)
    assert completed[3].tolist() == [5, 6, 7]


def test_deviations_have_the_sign_of_the_surprise(rows):
    high, low, usual = Mixture.fit(rows, 2).deviations(np.array([[0, 800, 14.0], [0, 800, 2], [0, 800, 8]]))
    assert (high[2], low[2]) == pytest.approx((6, -6), abs=0.5)
    assert np.abs(usual).max() < 0.5
