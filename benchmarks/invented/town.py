"""People, the money that moves between them, and what each one's statement shows of it."""

import math
import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import polars as pl

from records.money import LEDGER_ROWS, REPORTS, Channel

MINUTE, HOUR, DAY = 60, 3_600, 86_400
DAYS = 180  # every statement ends on the last
BANKS = ("004", "088", "020", "081", "011", "090", "092", "003")
SHOW_ACCOUNTS = ("092", "003")  # the others name a counterparty and no more
SURNAMES = "김김김이이박최정강조윤장임한오서신권황안송류홍"
SYLLABLES = "민서지현수영준우진은하윤도경미정호성희재"


@dataclass(eq=False)
class Person:
    name: str
    account: str
    kind: str = ""
    days: int = 0  # of statement: with none, they appear only in others'
    precision: int = 1


@dataclass(frozen=True)
class Move:
    at: int  # seconds from the town's start
    payer: Person | None  # None is cash
    payee: Person | None
    amount: int
    channel: str = Channel.TRANSFER
    role: str = "honest"  # or "victim" (a victim's payment), "onward" (stolen money moved on), "test"


@dataclass
class Town:
    seed: int
    start: datetime = datetime(2025, 9, 18)
    people: list[Person] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.random = random.Random(self.seed)

    def person(self, name: str | None = None) -> Person:
        """Names are drawn from so few that some people share one."""
        pick = self.random.choice
        name = name or pick(SURNAMES) + pick(SYLLABLES) + pick(SYLLABLES)
        self.people.append(Person(name, f"{pick(BANKS)}:{100_000 + len(self.people):012}"))
        return self.people[-1]

    def holder(self, kind: str) -> Person:
        """Someone whose statement the investigator has."""
        one = self.person()
        one.kind, one.days = kind, self.random.choice((14, 30, 30, 90, 90, 90, 180))
        one.precision = self.random.choices((1, MINUTE, DAY), (7, 2, 1))[0]
        return one

    def pay(
        self,
        at: float,
        payer: Person | None,
        payee: Person | None,
        amount: float,
        channel: str = Channel.TRANSFER,
        role: str = "honest",
    ) -> None:
        if amount >= 1 and 0 <= at < DAYS * DAY:
            channel = channel if payer and payee else Channel.CASH
            self.moves.append(Move(int(at), payer, payee, int(amount), channel, role))

    def between(self, low: float, high: float, step: int = 1) -> int:
        """As likely to be twice the lowest as half the highest."""
        drawn = math.exp(self.random.uniform(math.log(low), math.log(high)))
        return max(1, round(drawn / step)) * step

    def time(self, day: int, first: float = 8, last: float = 23) -> int:
        return int(day * DAY + self.random.uniform(first, last) * HOUR)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def some_days(self, a_month: float) -> list[int]:
        return [day for day in range(DAYS) if self.chance(a_month / 30)]

    def monthly(self) -> range:
        return range(self.random.randrange(30), DAYS, 30)

    def when(self, move: Move, precision: int = 1) -> datetime:
        return self.start + timedelta(seconds=move.at - move.at % precision)

    def statements(self) -> pl.DataFrame:
        """LEDGER_ROWS, with the account as `file`. `row` is the move's place in `moves`."""
        books: dict[Person, list[tuple[int, Move, str]]] = {}
        for number, move in sorted(enumerate(self.moves), key=lambda pair: pair[1].at):
            for side, one in (("from", move.payer), ("to", move.payee)):
                if one and move.at >= (DAYS - one.days) * DAY:
                    books.setdefault(one, []).append((number, move, side))
        rows = []
        for one, book in books.items():
            balances = [0]
            for _, move, side in book:
                balances.append(balances[-1] + (move.amount if side == "to" else -move.amount))
            opening = 12_340 - min(balances)
            for (number, move, side), balance in zip(book, balances[1:], strict=True):
                row = {"file": one.account, "row": number, "side": side, "balance": opening + balance}
                row |= {"at": self.when(move, one.precision), "precision": one.precision}
                row |= {"amount": move.amount, "channel": move.channel}
                for end, party in (("from", move.payer), ("to", move.payee)):
                    shown = one.account[:3] in SHOW_ACCOUNTS and move.channel == Channel.TRANSFER
                    row[f"{end}_name"] = party.name if party else None
                    row[f"{end}_account"] = party.account if party and (shown or party is one) else None
                rows.append(row)
        return pl.DataFrame(rows, {**LEDGER_ROWS, "file": pl.String()})

    def reports(self, share: float) -> pl.DataFrame:
        """REPORTS of about `share` of the victims' payments, in the `file` "reports"."""
        draw = random.Random(self.seed)
        rows = [
            {"file": "reports", "row": number, "case_number": f"0000-{number}", "channel": move.channel}
            | {"at": self.when(move, MINUTE), "precision": MINUTE, "amount": move.amount}
            | {"from_name": move.payer.name, "to_account": move.payee.account, "to_name": move.payee.name}
            for number, move in enumerate(self.moves)
            if move.role == "victim" and move.payer and move.payee and draw.random() < share
        ]
        return pl.DataFrame(rows, {**REPORTS, "file": pl.String()})
