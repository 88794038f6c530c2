"""Accounts that move victims' money, in the last days of their statements."""

from collections.abc import Callable

from benchmarks.invented.honest import pensioner, salaried, student
from benchmarks.invented.town import DAY, DAYS, HOUR, MINUTE, Person, Town

Way = Callable[[Town, Person, int, int], None]  # of moving on a sum that arrived at a time


def _less_a_cut(town: Town, amount: int) -> int:
    return int(round(amount * town.random.uniform(0.9, 1), -4))


def fast(town: Town, mule: Person, at: int, amount: int) -> None:
    at += town.between(MINUTE, 40 * MINUTE)
    town.pay(at, mule, town.person(), _less_a_cut(town, amount), role="onward")


def slow(town: Town, mule: Person, at: int, amount: int) -> None:
    """Waits hours or days, and sends it in parts."""
    parts, payee = town.random.randint(1, 3), town.person()
    for _ in range(parts):
        later = at + town.between(3 * HOUR, 60 * HOUR)
        later += 8 * HOUR if later % DAY < 7 * HOUR else 0
        town.pay(later, mule, payee, _less_a_cut(town, amount // parts), role="onward")


def cash_out(town: Town, mule: Person, at: int, amount: int) -> None:
    """A cash machine gives a million won at a time and six a day, once half an hour has passed."""
    at += town.between(31 * MINUTE, 2 * HOUR)
    each, taken = town.random.choice((900_000, 950_000, 990_000, 1_000_000)), 0
    while amount >= 100_000:
        note = min(each, amount // 10_000 * 10_000)
        if taken + note > 6_000_000:
            at, taken = town.time(at // DAY + 1, 0, 10), 0
        town.pay(at, mule, None, note, role="onward")
        at, amount, taken = at + town.between(40, 5 * MINUTE), amount - note, taken + note


def scatter(town: Town, mule: Person, at: int, amount: int) -> None:
    parts = town.random.randint(3, 7)
    for _ in range(parts):
        at += town.between(MINUTE, 15 * MINUTE)
        town.pay(at, mule, town.person(), _less_a_cut(town, amount // parts), role="onward")


def _layering(town: Town, hops: int) -> Way:
    """Through further mules, whose statements the investigator has too."""
    following = _mule(town, "later layer")
    onward = _layering(town, hops - 1) if hops > 1 else town.random.choice((cash_out, scatter, fast))

    def way(town: Town, mule: Person, at: int, amount: int) -> None:
        at, amount = at + town.between(2 * MINUTE, 90 * MINUTE), _less_a_cut(town, amount)
        town.pay(at, mule, following, amount, role="onward")
        onward(town, following, at, amount)

    return way


def _mule(town: Town, kind: str) -> Person:
    """Two in five have an ordinary life in the same account."""
    mule = town.holder(f"mule: {kind}")
    if town.chance(0.4):
        town.random.choice((salaried, student, pensioner))(town, mule)
    return mule


def _long_running(town: Town) -> None:
    """A collector that the same few accounts have fed for two months."""
    mule, feeders, payee = _mule(town, "long-running"), [town.person() for _ in range(3)], town.person()
    for day in (day for day in town.some_days(12) if day >= DAYS - 60):
        at, amount = town.time(day, 10, 19), town.between(1_500_000, 20_000_000, 10_000)
        town.pay(at, town.random.choice(feeders), mule, amount, role="onward")
        town.pay(at + town.between(MINUTE, HOUR), mule, payee, _less_a_cut(town, amount), role="onward")


def add_mules(town: Town, first_mules: int) -> None:
    for _ in range(first_mules):
        if town.chance(0.08):
            _long_running(town)
            continue
        kind = town.random.choice(("fast", "slow", "cash", "scatter", "layering", "small sums"))
        mule = _mule(town, kind)
        ways: dict[str, Way] = {"fast": fast, "slow": slow, "cash": cash_out, "scatter": scatter}
        way = _layering(town, town.random.randint(1, 3)) if kind == "layering" else ways.get(kind, fast)
        first = DAYS - town.random.randint(6, 12)
        if town.chance(0.6):
            at, tester, token = town.time(first - 1), town.person(), town.random.choice((1, 1_000, 10_000))
            town.pay(at, tester, mule, token, role="test")
            town.pay(at + town.between(MINUTE, 10 * MINUTE), mule, tester, token, role="test")
        low, high = (300_000, 2_000_000) if kind == "small sums" else (1_500_000, 30_000_000)
        for _ in range(town.random.choice((1, 1, 2, 3, 4, 6))):
            at = town.time(first + town.random.randrange(4), 9, 18)
            amount = town.between(low, high, town.random.choice((10_000, 100_000)))
            town.pay(at, town.person(), mule, amount, role="victim")
            way(town, mule, at, amount)
