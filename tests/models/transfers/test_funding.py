from collections import Counter

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from models.transfers.funding import FUNDED, WINDOW, funding

ENTRY = st.tuples(st.integers(0, 2), st.integers(0, 2 * WINDOW), st.integers(1, 20), *[st.booleans()] * 2)


def with_a_stack(entries):
    stacks, found = {}, {}
    for index, (owner, at, amount, deposit, routine) in enumerate(entries):
        stack = stacks.setdefault(owner, [])
        if deposit:
            stack += [index] * amount
            continue
        recent = [source for source in stack[-amount:] if at - entries[source][1] <= WINDOW]
        del stack[-amount:]
        if not routine and len(recent) >= FUNDED * amount:
            found |= {(index, source): won for source, won in Counter(recent).items()}
    return found


@given(st.lists(ENTRY, min_size=1, max_size=40).map(sorted))
def test_the_last_won_in_is_the_first_out(entries):
    frame = pl.DataFrame(entries, ["owner", "at", "amount", "deposit", "routine"], orient="row")
    assert {(payment, source): won for payment, source, won in funding(frame).rows()} == with_a_stack(entries)
