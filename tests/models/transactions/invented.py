"""Invented tables of payments, with the kinds of column that real exports have."""

import numpy as np
import polars as pl

from models.transactions.density import Method
from models.transactions.lessons import Lessons
from models.transactions.training import train


def payments(rows, frauds=0, seed=0, start=0):
    """`fee` follows `amount`. A fraud is far from home, and one of many that day."""
    random = np.random.default_rng(seed)
    fraud = random.permutation(rows) < frauds
    amount = random.lognormal(10, 1.2, rows).round()
    return pl.DataFrame(
        {
            "serial": start + np.arange(rows),
            "shop": random.choice(["가게", "market"], rows),
            "year": 2024,
            "amount": amount,
            "fee": amount * random.normal(0.01, 0.0005, rows),
            "distance": random.normal(20, 3, rows) + 25 * fraud,
            "today": random.normal(10, 2, rows) + 15 * fraud,
            "label": fraud.astype(int),
        }
    )


def trained(normal, labelled=None, method="gmm", budget=None, **columns):
    return train(Lessons.of(normal, labelled, **columns), Method(method), budget)
