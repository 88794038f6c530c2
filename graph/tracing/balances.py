"""What each row of one account's history means for the traced money in it."""

import numpy as np
from numpy.typing import NDArray

from records.tracing import Rule

Numbers = NDArray[np.int64]
UNLIMITED = 2**63 - 1


class Balances:
    """Arrays in step with the rows, which are in the order of time. `known` says where `stated` is given."""

    def __init__(self, change: Numbers, stated: Numbers, known: NDArray[np.bool_], rule: Rule) -> None:
        self.known = known
        self.after = _least_allowed(change, stated, known)
        self.kept = np.maximum(self.after, 0) if rule is Rule.OWN_FIRST else np.zeros_like(change)
        self.paid_out = np.maximum(-change, 0).cumsum()
        # The place of the last stated balance up to each row, or -1.
        self.last_stated = np.maximum.accumulate(np.where(known, np.arange(len(known)), -1))
        # The balance before a row, where that is lower than the rows above lead to.
        before = self.after[1:] - change[1:]
        self.ceiling = np.full_like(change, UNLIMITED)
        self.ceiling[1:] = np.where(known[1:] & (before < self.after[:-1]), np.maximum(before, 0), UNLIMITED)
        # A row leaves this much traced money untouched. Where a statement resumes, none is sure to be left.
        self.safe = np.minimum(self.ceiling, np.where(change < 0, self.kept, UNLIMITED))
        self.safe[1:][known[1:] & ~known[:-1]] = 0


def _least_allowed(change: Numbers, stated: Numbers, known: NDArray[np.bool_]) -> Numbers:
    """Each balance as stated, or else the least that needs no overdraft deeper than the last one stated."""
    balances, places = stated.copy(), np.flatnonzero(~known)
    balance = floor = following = 0
    for place, step in zip(places.tolist(), change[places].tolist(), strict=True):
        if place != following:  # the row above has a stated balance
            balance = stated.item(place - 1)
            floor = min(balance, 0)
        balances[place] = balance = max(balance + step, floor)
        following = place + 1
    return balances
