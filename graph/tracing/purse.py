"""Traced money in one place, as parcels that each remember how they came."""

from collections import deque
from enum import IntFlag, auto
from typing import NamedTuple

from graph.tracing.histories import Move


class Doubt(IntFlag):
    """What a step on the way rests on, short of a statement's own word."""

    INFERRED = auto()
    ORDER = auto()
    BALANCE = auto()
    NAME = auto()
    VICTIM = auto()


DOUBTS = {
    Doubt.INFERRED: "inferred pairing",
    Doubt.ORDER: "order assumed",
    Doubt.BALANCE: "no balance",
    Doubt.NAME: "same name",
    Doubt.VICTIM: "through a victim's account",
}


def in_words(doubts: int) -> str | None:
    return "; ".join(words for doubt, words in DOUBTS.items() if doubts & doubt) or None


class Trail(NamedTuple):
    hop: int
    report: str | None
    doubts: int
    left_at: str | None  # the account from which it passed the limit of hops


class Parcel(NamedTuple):
    amount: int
    trail: Trail
    arrival: Move


class Purse:
    def __init__(self) -> None:
        self.parcels: deque[Parcel] = deque()
        self.total = 0

    def put(self, parcel: Parcel) -> None:
        self.parcels.append(parcel)
        self.total += parcel.amount

    def take(self, amount: int) -> list[Parcel]:
        """Up to this much, oldest first."""
        taken = []
        while amount > 0 and self.parcels:
            parcel = self.parcels.popleft()
            if parcel.amount > amount:
                self.parcels.appendleft(Parcel(parcel.amount - amount, parcel.trail, parcel.arrival))
                parcel = Parcel(amount, parcel.trail, parcel.arrival)
            taken.append(parcel)
            amount -= parcel.amount
            self.total -= parcel.amount
        return taken

    def take_newest(self) -> Parcel:
        self.total -= self.parcels[-1].amount
        return self.parcels.pop()
