import numpy as np

from models.transactions.evaluation.splits import (
    TEST,
    TRAIN,
    UNUSED,
    VALIDATION,
    at_random,
    by_time,
    has_twin,
)


def test_the_split_has_the_sizes_that_the_paper_gives():
    fraud = np.arange(284_807) < 492
    parts = at_random(fraud, 0)
    assert np.bincount(parts).tolist() == [227_452, 28_677, 28_678]
    assert np.bincount(parts[fraud]).tolist() == [0, 246, 246]
    assert (parts == at_random(fraud, 0)).all() and (parts != at_random(fraud, 1)).any()


def test_the_future_never_trains():
    parts = by_time(np.arange(8) == 6, np.arange(8)[::-1])
    assert parts.tolist() == [TEST, TEST, VALIDATION, VALIDATION, TRAIN, TRAIN, UNUSED, TRAIN]


def test_a_twin_is_a_copy_of_a_row_that_training_saw():
    rows = np.array([[1.0, 2], [3, 4], [1, 2], [3, 4], [5, 6], [5, 6]])
    twins = has_twin(rows, np.array([TRAIN, VALIDATION, TEST, TEST, TEST, TEST]))
    assert twins[2:].tolist() == [True, True, False, False]
