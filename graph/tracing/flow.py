"""One pass forward in time. Money only ever moves from one purse to another, so none is counted twice."""

import heapq
from collections import Counter, defaultdict
from typing import NamedTuple

from graph.tracing.histories import Histories, History, Move
from graph.tracing.purse import Doubt, Parcel, Purse, Trail
from records.money import Channel
from records.tracing import Outcome

_SECOND, _DAY = 10**6, 86_400 * 10**6
_SPENT = {
    Channel.CASH.value: Outcome.CASH,
    Channel.VOUCHER.value: Outcome.VOUCHER,
    Channel.CARD.value: Outcome.CARD,
    Channel.BANK.value: Outcome.FEES,
}
_ONWARD = (Channel.TRANSFER.value, Channel.CASH.value)  # with an account at the far end
_INFERRED, _ORDER, _BALANCE, _NAME, _VICTIM = map(int, Doubt)  # plain numbers are ten times as quick

Place = tuple[Outcome, str | None, str | None]  # the outcome, the account, and a party's name


class Step(NamedTuple):
    transfer: int
    hop: int
    traced: int
    paid_in: int
    reports: str | None
    doubts: int


class Flow:
    """Money that reaches an account whose history is not loaded stays there, and the account is `wanted`."""

    def __init__(self, seeds: list[Move], histories: Histories, hops: int | None) -> None:
        self._histories, self._hops = histories, hops
        self._seeds = {seed.transfer for seed in seeds}
        self._coming = sorted((_turn(seed), seed) for seed in seeds)
        self._queued = {turn for turn, _ in self._coming}
        self._victims: set[str] = set()  # the sources that are known to be victims
        # Accounts that paid in before any traced money had reached them, and all the new money of each.
        self.sources: Counter[str] = Counter()
        self.held: defaultdict[str, Purse] = defaultdict(Purse)
        self.ended: defaultdict[Place, Purse] = defaultdict(Purse)
        # What each had paid out before it came to hold traced money, and of traced money since.
        self.accounted: dict[str, int] = {}
        self.steps: list[Step] = []
        self.wanted: set[str] = set()
        self.paid_in = self.came_back = self.visited = 0

    def advance(self) -> bool:
        """Deal with the next transfer. False when there is none."""
        if not self._coming:
            return False
        move = self._coming[0][1]
        while self._coming and self._coming[0][1].transfer == move.transfer:
            self._queued.remove(heapq.heappop(self._coming)[0])
        self.visited += 1
        parcels = self._pay(move)
        fresh = self._pay_in(move, parcels) if move.transfer in self._seeds else 0
        trails = self._onward(move, parcels)
        shown = [trail for trail in trails if trail.left_at is None]
        hop = min((trail.hop for trail in shown), default=0)
        if fresh:
            shown.append(Trail(0, move.report or None, _INFERRED * bool(move.inferred), None))
            trails[shown[-1]] = fresh
        if shown:
            doubts = 0
            for trail in shown:
                doubts |= trail.doubts
            reports = "; ".join(sorted({trail.report for trail in shown if trail.report})) or None
            self.steps.append(
                Step(move.transfer, hop, sum(map(trails.__getitem__, shown)), fresh, reports, doubts)
            )
        self._receive(move, trails)
        return True

    def _pay(self, move: Move) -> list[Parcel]:
        account = move.from_account
        if account is None or not (opened := self._holding(account)):
            return []
        purse, history = opened
        row = self._check(account, purse, history, move)
        parcels = purse.take(min(row.amount, purse.total - row.kept))
        self.accounted[account] += sum(parcel.amount for parcel in parcels)
        self._queue_next(purse, history, move)
        doubts = (0 if row.stated else _BALANCE) | (_VICTIM if row.victim else 0)
        return [
            _doubted(parcel, doubts | (0 if _surely_after(row, parcel.arrival) else _ORDER))
            for parcel in parcels
        ]

    def _pay_in(self, move: Move, parcels: list[Parcel]) -> int:
        """How much of a starting transfer is new. What had gone to its payer joins `parcels` instead."""
        payer = move.from_account
        place = (Outcome.VICTIM, payer, None) if payer else (Outcome.PARTY, move.to_account, move.from_name)
        if place in self.ended and (payer or (move.from_name and move.channel == Channel.TRANSFER)):
            returned = self.ended[place].take(move.amount - sum(parcel.amount for parcel in parcels))
            parcels += [_doubted(parcel, 0 if payer else _NAME) for parcel in returned]
        carried = sum(parcel.amount for parcel in parcels)
        if payer and move.victim and payer not in self.held:
            self._victims.add(payer)
        if payer and (payer in self.sources or payer not in self.held):
            self.sources[payer] += move.amount - carried
        self.came_back += carried
        self.paid_in += move.amount - carried
        return move.amount - carried

    def _onward(self, move: Move, parcels: list[Parcel]) -> dict[Trail, int]:
        trails: dict[Trail, int] = {}
        for amount, (hop, report, doubts, left_at), arrival in parcels:
            if hop == self._hops:
                left_at = move.from_account or arrival.from_account
            if move.report is not None:  # the victim says that this payment was the fraud's
                doubts &= ~_VICTIM
            trail = Trail(hop + 1, report, doubts | _INFERRED * bool(move.inferred), left_at)
            trails[trail] = trails.get(trail, 0) + amount
        return trails

    def _receive(self, move: Move, trails: dict[Trail, int]) -> None:
        purse = self._destination(move) if trails else Purse()
        account = move.to_account
        history = self._histories.get(account) if account and account in self.held else None
        if account and history:
            move = self._check(account, self.held[account], history, move)
            if not self.held[account].total:
                self.accounted[account] = move.paid_out
        for trail, amount in trails.items():
            purse.put(Parcel(amount, trail, move))
        if account and history:
            self._queue_next(self.held[account], history, move)

    def _destination(self, move: Move) -> Purse:
        account = move.to_account
        if account is None or not (move.channel in _ONWARD or move.transfer in self._seeds):
            return self.ended[_SPENT.get(move.channel or "", Outcome.PARTY), move.from_account, move.to_name]
        if account in self._victims:
            return self.ended[Outcome.VICTIM, account, None]
        if self._histories.get(account) is None:
            self.wanted.add(account)
        return self.held[account]

    def _holding(self, account: str) -> tuple[Purse, History] | None:
        if account in self.held and self.held[account].total and (history := self._histories.get(account)):
            return self.held[account], history
        return None

    def _check(self, account: str, purse: Purse, history: History, move: Move) -> Move:
        """This transfer as the account has it. What missing rows may have taken before it is set aside."""
        row = history[history.place(move.transfer)]
        if not row.stated or not purse.total:
            return row
        unstated, lost = [], []
        while purse.parcels and history.place(purse.parcels[-1].arrival.transfer) > row.last_stated:
            unstated.append(purse.take_newest())
        for parcel in reversed(unstated):  # statements are downloaded by whole days
            if parcel.arrival.at // _DAY < row.at // _DAY:
                lost.append(parcel)
            else:
                purse.put(parcel)
        if row.ceiling is not None:
            lost += purse.take(purse.total - row.ceiling)
        for parcel in lost:
            self.ended[Outcome.MISSING_ROWS, account, None].put(parcel)
        return row

    def _queue_next(self, purse: Purse, history: History, move: Move) -> None:
        row = history.next_risk(move.transfer, purse.total) if purse.total else None
        if row and (turn := _turn(row)) not in self._queued:
            self._queued.add(turn)
            heapq.heappush(self._coming, (turn, row))


def _turn(move: Move) -> tuple[int, int, int, bool]:
    """The order of time. Where both ends await a transfer, the payer's fuller account of it comes first."""
    return move.at, move.sequence, move.transfer, move.channel is None


def _surely_after(payment: Move, arrival: Move) -> bool:
    """Either one statement lists both, or the spans of time that they could have happened in do not meet."""
    if payment.stated and arrival.stated:
        return True
    earliest = payment.at - payment.at % (payment.precision * _SECOND)
    return earliest >= arrival.at - arrival.at % (span := arrival.precision * _SECOND) + span


def _doubted(parcel: Parcel, doubts: int) -> Parcel:
    hop, report, earlier, left_at = parcel.trail
    return Parcel(parcel.amount, Trail(hop, report, earlier | doubts, left_at), parcel.arrival)
