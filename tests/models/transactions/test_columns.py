from datetime import datetime

import numpy as np
import polars as pl
import pytest

from models.transactions.columns import BLANK, CONSTANT, IDENTIFIER, RUNNING, TEXT, TIME, why_left_out

N = 1000
random = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "values", "why"),
    [
        ("a", np.arange(N), RUNNING),
        ("a", -random.exponential(size=N).cumsum(), RUNNING),
        ("a", 5000 + random.permutation(N), IDENTIFIER),
        ("customerId", random.zipf(1.5, N), IDENTIFIER),
        ("가맹점번호", random.integers(0, 50, N), IDENTIFIER),
        ("a", random.integers(1_700_000_000, 1_710_000_000, N), TIME),
        ("a", 20240300 + random.integers(1, 31, N), TIME),
        ("paid_time", random.uniform(0, 90_000, N), TIME),
        ("a", [datetime(2024, 3, 9)] * N, TIME),
        ("거래일시", ["2024-03-09 14:05"] * N, TIME),
        ("a", [7] * (N - 1) + [None], CONSTANT),
        ("a", ["x", "1"] * N, TEXT),
        ("a", [[1]] * N, TEXT),
        ("a", [None] * N, BLANK),
        ("amount", np.sort(random.lognormal(10, 1, N)).round(), None),
        ("amount", random.integers(1000, 900_000, N), None),
        ("paid", random.integers(0, 50, N), None),
        ("response_time", random.lognormal(5, 1, N), None),
        ("time", random.integers(0, 24, N), None),
        ("new_account", random.integers(0, 2, N), None),
        ("rare", np.arange(50_000) == 33_333, None),
        ("a", [f"{n:,}" for n in random.integers(0, 10**7, N)] + ["oops"], None),
    ],
)
def test_a_column_is_judged_by_what_it_holds(name, values, why):
    assert why_left_out(pl.Series(name, values)) == why


def test_the_card_data_needs_none_of_its_names(corpus_path):
    table = pl.read_parquet(corpus_path.with_name("card-transactions.parquet")).drop("Class")
    assert [why_left_out(column.alias("x")) for column in table] == [RUNNING] + [None] * 29
