"""Which columns describe a transaction, and which only name it or date it.

A running number or a clock must not be learned: every later row would lie beyond the normal ones.
"""

import re

import numpy as np
import polars as pl

from models.transactions.cells import numbers

TIME, IDENTIFIER, RUNNING = "a time", "an identifier", "rises or falls row by row, like a time or a counter"
CONSTANT, TEXT, BLANK = "constant", "not numbers", "mostly blank"

IDENTIFIER_NAME = re.compile(r"(\b(id|no|index|key|code|account|phone|zip)|번호|순번|코드|계좌)$")
TIME_NAME = re.compile(r"(\b(time|timestamp|ts|date|datetime|epoch|step|at)|일시|일자|시각|날짜)$")
# Dates of 2000 to 2039 as numbers: Unix seconds and their fractions, and YYYYMMDD with or without the hour.
STAMPS = [(946e6 * 1000**power, 2.21e9 * 1000**power) for power in range(4)] + [
    (2e7 * 100**power, 2.04e7 * 100**power) for power in range(4)
]
LOOKED_AT = 10_000  # rows, evenly spaced


def why_left_out(column: pl.Series) -> str | None:
    """From the normal rows, in the file's order."""
    if column.dtype.is_temporal():
        return TIME
    step = max(1, len(column) // LOOKED_AT)
    cells = numbers(column.gather_every(step)).to_numpy()
    values = cells[np.isfinite(cells)]
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", column.name).strip().casefold()
    if np.isinf(cells).sum() > len(values) / 9:
        return TIME if TIME_NAME.search(words) else TEXT
    if len(values) < len(cells) / 2:
        return BLANK
    distinct = len(np.unique(values))
    if distinct == 1 and (whole := numbers(column)).filter(whole.is_finite()).n_unique() == 1:
        return CONSTANT
    if distinct <= 2:
        return None

    low, lower, upper, high = np.quantile(values, [0, 0.25, 0.75, 1])
    integers, rises = (values == values.round()).all(), np.diff(values)
    ordered = min((rises < 0).mean(), (rises > 0).mean()) < 0.02 * (rises != 0).mean()
    even = high - low <= 4 * (upper - lower)  # with no tails, unlike a measure that the table is sorted by
    if integers and IDENTIFIER_NAME.search(words):
        return IDENTIFIER
    if TIME_NAME.search(words) and (ordered or (even and high > 24)):
        return TIME
    if even and any(first <= low and high <= last for first, last in STAMPS):
        return TIME
    if ordered and even:
        return RUNNING
    if integers and even and distinct == len(values) and high - low < 2 * len(column):
        return IDENTIFIER
    return None
