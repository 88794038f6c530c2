"""Honest lives, chosen for the ways in which they resemble a mule's."""

from benchmarks.invented.town import DAY, DAYS, HOUR, MINUTE, Person, Town
from records.money import Channel

SHOPS = ("별나루마트", "도담길편의점", "물빛약국", "해오름식당", "솔마루주유소", "늘봄솔카페")


def everyday(town: Town, one: Person, busy: float = 1, hours: tuple[float, float] = (8, 23)) -> None:
    friends = [town.person() for _ in range(town.random.randint(2, 8))]
    shops = [town.person(name) for name in SHOPS]
    for day in town.some_days(14 * busy):
        shop = town.random.choice(shops)
        town.pay(town.time(day, *hours), one, shop, town.between(2_000, 120_000, 100), Channel.CARD)
    for day in town.some_days(7 * busy):
        other = town.person() if town.chance(0.3) else town.random.choice(friends)
        ends = (one, other) if town.chance(0.55) else (other, one)
        amount = town.between(5_000, 1_500_000 if town.chance(0.1) else 200_000, 1_000)
        town.pay(town.time(day, *hours), *ends, amount)
    for day in town.some_days(1.2 * busy):
        town.pay(town.time(day, *hours), one, None, town.between(30_000, 700_000, 10_000))
    bank = town.person("예금이자")
    for day in range(town.random.randrange(90), DAYS, 90):
        town.pay(town.time(day, 1, 4), bank, one, town.between(10, 3_000), Channel.BANK)


def salaried(town: Town, one: Person, hours: tuple[float, float] = (8, 23)) -> None:
    """Rent, cards and savings leave within minutes of the pay."""
    everyday(town, one, hours=hours)
    employer, pay = town.person("(주)가온들"), town.between(2_000_000, 7_000_000)
    names = [None, "다온빛카드", one.name, "누리별보험", None][: town.random.randint(2, 5)]
    parts = [town.random.uniform(0.3, 1) for _ in names]
    spent = town.random.uniform(0.5, 0.98) / sum(parts)
    bills = [(town.person(name), part * spent * pay) for name, part in zip(names, parts, strict=True)]
    hour, prompt = town.random.choice((0.5, 4, 9, 10, 14, 17)), town.chance(0.6)
    for day in town.monthly():
        at = town.time(day, hour, hour + 0.5)
        bonus = town.random.uniform(1.5, 2.5) if town.chance(0.1) else 1
        town.pay(at, employer, one, round(pay * bonus * town.random.uniform(0.97, 1.03), -1))
        for payee, amount in bills:
            at += town.between(MINUTE, 10 * MINUTE if prompt else 30 * HOUR)
            town.pay(at, one, payee, round(amount, -4))


def night_worker(town: Town, one: Person) -> None:
    salaried(town, one, hours=(20, 30))


def pensioner(town: Town, one: Person) -> None:
    """Takes most of the pension out in cash."""
    everyday(town, one, busy=0.3, hours=(8, 18))
    fund, child, pension = town.person("연금"), town.person(), town.between(400_000, 2_500_000, 10)
    for day in town.monthly():
        town.pay(town.time(day, 5, 8), fund, one, pension)
        cash = round(pension * town.random.uniform(0.4, 0.95), -4)
        town.pay(town.time(day + town.random.randrange(3), 9, 15), one, None, cash)
    for day in town.some_days(0.6):
        town.pay(town.time(day), child, one, town.between(100_000, 1_000_000, 100_000))


def student(town: Town, one: Person) -> None:
    """Splits bills late at night, and passes a parent's money on as fees."""
    everyday(town, one, hours=(10, 27))
    parent, landlord, allowance = town.person(), town.person(), town.between(500_000, 1_200_000, 50_000)
    for day in town.monthly():
        at = town.time(day)
        town.pay(at, parent, one, allowance)
        town.pay(at + town.between(2 * MINUTE, DAY), one, landlord, round(allowance * 0.6, -4))
    for day in town.some_days(1.5):
        at, share = town.time(day, 19, 25), town.between(8_000, 40_000, 100)
        for _ in range(town.random.randint(2, 7)):
            town.pay(at + town.between(MINUTE, 3 * HOUR), town.person(), one, share)
    at, fees = town.time(town.random.randrange(DAYS), 9, 15), town.between(2_000_000, 4_500_000, 1_000)
    town.pay(at, parent, one, fees)
    town.pay(at + town.between(3 * MINUTE, 5 * HOUR), one, town.person("물빛대학교"), fees)


def shop_owner(town: Town, one: Person) -> None:
    """Strangers pay in all day, and suppliers take most of it."""
    everyday(town, one, busy=0.5)
    ticket = town.between(15_000, 500_000)
    customers = 3 if ticket > 150_000 else 6
    suppliers, till = [town.person() for _ in range(town.random.randint(2, 5))], 0
    for day in range(DAYS):
        for _ in range(town.random.randrange(customers)):
            sale = town.between(ticket / 3, ticket * 3, 1_000)
            town.pay(town.time(day, 10, 20), town.person(), one, sale)
            till += sale
        if town.chance(0.35):
            payee = town.person() if town.chance(0.1) else town.random.choice(suppliers)
            town.pay(town.time(day, 20, 22), one, payee, round(till * town.random.uniform(0.6, 1), -3))
            till = 0


def treasurer(town: Town, one: Person) -> None:
    """Gathers a club's dues, and now and then the price of a trip, and pays them out at once."""
    salaried(town, one)
    members = [town.person() for _ in range(town.random.randint(8, 25))]
    for day in town.monthly():
        dues = town.between(150_000, 600_000, 10_000) if town.chance(0.15) else 30_000
        paying = [member for member in members if town.chance(0.9)]
        for member in paying:
            town.pay(town.time(day + town.random.randrange(2)), member, one, dues)
        town.pay(town.time(day + 2), one, town.person(), dues * len(paying))


def house_mover(town: Town, one: Person) -> None:
    """One landlord returns the deposit, and the next has it the same day."""
    salaried(town, one)
    day, deposit = DAYS - town.random.randint(1, one.days), town.between(5e6, 3e8, 1_000_000)
    at, old, new = town.time(day, 9, 13), town.person(), town.person()
    if town.chance(0.5):
        town.pay(town.time(day - town.random.randint(20, 50)), one, new, deposit // 10)
    town.pay(at, old, one, deposit)
    at += town.between(10 * MINUTE, 6 * HOUR)
    town.pay(at, one, new, round(deposit * town.random.uniform(0.85, 1.2), -5))
    town.pay(at + town.between(5 * MINUTE, HOUR), one, town.person(), round(deposit * 0.004, -3))


def freelancer(town: Town, one: Person) -> None:
    """New clients pay large sums, and some goes on to a helper or to savings."""
    everyday(town, one)
    savings, helper = town.person(one.name), town.person()
    for day in town.some_days(2):
        at, fee = town.time(day, 9, 18), town.between(400_000, 6_000_000, 10)
        town.pay(at, town.person(), one, fee)
        if town.chance(0.6):
            payee = savings if town.chance(0.7) else helper
            onward = round(fee * town.random.uniform(0.3, 1), -4)
            town.pay(at + town.between(5 * MINUTE, 2 * DAY), one, payee, onward)


def sweeper(town: Town, one: Person) -> None:
    """Keeps this account for the pay alone, and sends all of it to their own or a spouse's at once."""
    employer, pay = town.person("(주)가온들"), town.between(2_000_000, 7_000_000)
    main = town.person(one.name if town.chance(0.7) else None)
    for day in town.monthly():
        at, paid = town.time(day, 9, 11), round(pay * town.random.uniform(0.97, 1.03), -1)
        town.pay(at, employer, one, paid)
        town.pay(at + town.between(2 * MINUTE, DAY), one, main, paid)


LIVES = {
    salaried: 8,
    pensioner: 3,
    student: 3,
    night_worker: 1,
    sweeper: 1,
    shop_owner: 1,
    treasurer: 1,
    house_mover: 1,
    freelancer: 2,
}


def add_honest(town: Town, people: int) -> None:
    for life in town.random.choices(list(LIVES), list(LIVES.values()), k=people):
        life(town, town.holder(life.__name__))
