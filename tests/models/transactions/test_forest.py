from dataclasses import replace

import numpy as np
import pytest

from models.transactions.forest import Forest, grow


def test_the_arrays_vote_as_scikit_learn_does():
    random = np.random.default_rng(0)
    rows, new = random.normal(size=(300, 4)).round(), random.normal(size=(1100, 4))
    grown = grow(rows, rows[:, 0] * rows[:, 1] + random.normal(size=300) > 1, 0)
    forest = Forest.of(grown)
    assert forest.score(new) == pytest.approx(grown.predict_proba(new)[:, 1])
    assert forest.score(new[:0]).shape == (0,)
    with pytest.raises(ValueError, match="loop"):
        replace(forest, children=np.zeros_like(forest.children))
