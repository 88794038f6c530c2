"""The money in the demo's case. `python -m benchmarks.invented.demo` writes it beside the demo's calls."""

from datetime import datetime
from pathlib import Path

from benchmarks.invented import honest
from benchmarks.invented.exports import dashed, write_statement, write_table
from benchmarks.invented.town import BANKS, Person, Town
from records.account import bank_name

FOLDER = Path(__file__).parents[2] / "ringtrace" / "demo_calls"
STATEMENT_DAYS = 75
BYSTANDERS = (
    *(honest.salaried,) * 5,
    *(honest.pensioner, honest.student) * 2,
    *(honest.night_worker, honest.treasurer, honest.freelancer, honest.shop_owner),
)

# Each account's holder and number. The calls' 가람솔은행 is 004 here, and their 새들녘은행 088.
ACCOUNTS = {
    "safe": ("마동필", "004:000000481526"),
    "second safe": ("마동필", "004:000000592637"),
    "repayment": ("국영달", "088:000000730914"),
    "lent card": ("옥미정", "088:000000220218"),
    "shop": ("방태식", "088:000000220105"),
    "collector": ("갈두현", "092:000000640271"),
    "layer": ("빈소율", "003:000000815302"),
    "second layer": ("함재곤", "081:000000377460"),
    "runner": ("왕도진", "020:000000904158"),
    "second runner": ("피기찬", "011:000000258793"),
    "ransom": ("두만석", "004:000000265803"),
    "parked": ("육하람", "090:000000713649"),
    "second parked": ("좌은결", "020:000000436082"),
}
NO_STATEMENT = ("ransom", "parked", "second parked")

# Day in March and time, payer, payee, won. A name in Hangul is someone whose account is not known.
PAYMENTS = """
06 10:41:27, 구본철, shop, 9_000_000
06 11:12:08, shop, repayment, 9_000_000
06 11:16:31, repayment, collector, 8_850_000
06 11:38:02, collector, runner, 5_950_000
09 09:48:40, 방태숙, shop, 5_000_000
09 10:31:55, shop, repayment, 5_000_000
09 10:37:19, repayment, collector, 4_900_000
09 11:08:44, 제갈현, safe, 3_000_000
09 11:12:50, safe, collector, 2_950_000
09 11:41:13, collector, second runner, 5_950_000
10 14:52:36, 다온빛카드, shop, 2_550_000
10 15:20:09, shop, repayment, 2_550_000
10 15:27:48, repayment, collector, 2_500_000
11 10:54:21, 승미라, lent card, 5_950_000
11 19:31:17, 여순덕, ransom, 6_000_000
13 10:26:03, 가윤호, second safe, 4_200_000
13 10:33:45, second safe, collector, 4_150_000
13 11:47:30, 목영희, second safe, 7_500_000
13 11:52:12, second safe, collector, 7_400_000
13 12:58:51, 단우석, second safe, 2_800_000
13 13:06:26, second safe, collector, 2_750_000
13 13:35:14, 형주희, second safe, 3_600_000
13 13:40:58, second safe, collector, 3_550_000
13 14:22:37, 견수아, second safe, 18_000_000
13 14:26:41, second safe, collector, 17_700_000
13 14:39:05, collector, layer, 12_000_000
13 14:41:22, collector, runner, 5_950_000
13 14:43:47, collector, second runner, 4_960_000
13 14:46:10, collector, parked, 7_000_000
13 14:48:33, collector, second parked, 5_500_000
13 15:02:19, layer, second layer, 11_850_000
13 15:24:56, second layer, collector, 6_000_000
13 16:11:40, collector, parked, 4_000_000
"""
# Who, from when, and how many times 990,000 won: a cash machine gives at most a million at once.
CASH = (
    ("runner", "06 12:14:20", 6),
    ("second runner", "09 12:19:05", 6),
    ("lent card", "11 11:31:48", 6),
    ("runner", "13 15:17:33", 6),
    ("second runner", "13 15:21:09", 5),
    ("second layer", "13 15:41:26", 3),
)

PROSECUTOR = ("기관사칭", "서울중앙지검", "02-014-2172")
LENDER = ("대출사기", "누리별저축은행", "010-0142-7301")
CREDITOR = ("대출사기", "솔마루캐피탈", "010-0142-7302")
# Two of those who paid "second safe" have not yet reported.
REPORTS = (
    (1, "봉순례", "05 14:55", ("기관사칭", "서울중앙지검", "010-0142-7172"), "현금", 30_000_000, None),
    (2, "방태식", "06 11:12", CREDITOR, "계좌이체", 9_000_000, "repayment"),
    (2, "방태식", "09 10:31", CREDITOR, "계좌이체", 5_000_000, "repayment"),
    (2, "방태식", "10 15:20", LENDER, "계좌이체", 2_550_000, "repayment"),
    (3, "제갈현", "09 11:08", PROSECUTOR, "계좌이체", 3_000_000, "safe"),
    (3, "제갈현", "09 11:45", PROSECUTOR, "상품권", 3_000_000, None),
    (4, "승미라", "11 10:54", LENDER, "계좌이체", 5_950_000, "lent card"),
    (5, "여순덕", "11 19:31", ("납치빙자", "", "010-0142-7900"), "계좌이체", 6_000_000, "ransom"),
    (6, "가윤호", "13 10:26", PROSECUTOR, "계좌이체", 4_200_000, "second safe"),
    (7, "목영희", "13 11:47", PROSECUTOR, "계좌이체", 7_500_000, "second safe"),
    (8, "견수아", "13 14:22", PROSECUTOR, "계좌이체", 18_000_000, "second safe"),
    (9, "계병철", "13 15:05", CREDITOR, "현금", 11_000_000, None),
)


def _town() -> Town:
    town = Town(seed=0)
    for number, life in enumerate(BYSTANDERS):
        one = town.person()
        one.account, one.days = BANKS[number % len(BANKS)] + one.account[3:], STATEMENT_DAYS
        life(town, one)
    cast = {
        part: Person(name, account, days=0 if part in NO_STATEMENT else STATEMENT_DAYS)
        for part, (name, account) in ACCOUNTS.items()
    }
    town.people += cast.values()
    honest.everyday(town, cast["shop"])
    honest.everyday(town, cast["lent card"])
    # She posted her card on the evening of the 9th.
    posted = _seconds(town, "09 17:00:00")
    town.moves = [m for m in town.moves if m.at < posted or cast["lent card"] not in (m.payer, m.payee)]
    for part, when in (("repayment", "05 21:14:09"), ("safe", "02 22:03:51"), ("second safe", "12 21:40:16")):
        town.pay(_seconds(town, when), cast["collector"], cast[part], 1_000)  # to see that it is not frozen
    for line in PAYMENTS.strip().splitlines():
        when, *ends, won = line.split(", ")
        payer, payee = (cast.get(end) or town.person(end) for end in ends)
        town.pay(_seconds(town, when), payer, payee, int(won))
    for part, when, times in CASH:
        for time in range(times):
            town.pay(_seconds(town, when) + 83 * time, cast[part], None, 990_000)
    return town


def _seconds(town: Town, when: str) -> float:
    return (datetime.fromisoformat(f"2026-03-{when}") - town.start).total_seconds()


def write(folder: Path) -> None:
    town = _town()
    (folder / "statements").mkdir(exist_ok=True)
    holders = {one.account: one for one in town.people}
    for (account,), rows in town.statements().group_by("file"):
        path = folder / "statements" / f"{account[:3]}-{account[-6:]}.csv"
        write_statement(path, holders[account], rows)
    header = "사건번호 피해자 일시 수법 사칭기관 발신번호 교부방법 금액 입금은행 입금계좌 예금주"
    table: list[list[object]] = [[*header.split()]]
    for case, victim, when, call, how, won, part in REPORTS:
        name, account = ACCOUNTS[part] if part else ("", "")
        paid_to = (bank_name(account[:3]), dashed(account), name) if part else ("", "", "")
        table.append([f"2026-가상-{case:03}", victim, f"2026-03-{when}", *call, how, won, *paid_to])
    write_table(folder / "reports.csv", table)


if __name__ == "__main__":
    write(FOLDER)
