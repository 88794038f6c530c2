"""A freeze request for each bank, in Korean, as the printed page and the workbook both show it.

It says what the records show and how the sums were worked out. The legal ground is left for whoever signs.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import time
from pathlib import PureWindowsPath
from typing import Any

import polars as pl

from graph.tracing.purse import DOUBTS, Doubt
from graph.tracing.requests import FreezeRequests
from records.account import bank_name
from records.tracing import Rule
from webui.formats import moment

UNKNOWN_BANK = "금융회사 미상"
RULES = {
    Rule.OWN_FIRST: "계좌에 다른 돈이 섞여 있으면 그 돈이 먼저 출금된 것으로 보고 계산하였습니다.",
    Rule.TRACED_FIRST: "계좌에 다른 돈이 섞여 있어도 추적 대상 금액이 먼저 출금된 것으로 보고 "
    "계산하였습니다. 따라서 정상 거래의 수취인이 포함되었을 수 있습니다.",
}
DOUBTED = {
    DOUBTS[Doubt.INFERRED]: "[추정] 두 거래내역을 시각과 금액으로 연결한 단계가 경로에 있음",
    DOUBTS[Doubt.ORDER]: "[추정] 입금과 출금의 선후를 확인하지 못한 단계가 경로에 있음",
    DOUBTS[Doubt.BALANCE]: "[추정] 잔액 자료가 없는 계좌를 거침",
    DOUBTS[Doubt.NAME]: "[추정] 이름이 같은 상대방을 동일인으로 본 단계가 경로에 있음",
    DOUBTS[Doubt.VICTIM]: "피해자의 계좌를 거쳤으나 그 이체는 신고되지 않음",
}


@dataclass(frozen=True)
class Deposit:
    at: str
    amount: int
    traced: int
    inferred: bool
    source: str


@dataclass(frozen=True)
class Listed:
    number: str
    holder: str
    held: int
    balance: int | None
    balance_at: str
    marks: list[str]
    deposits: list[Deposit]


@dataclass(frozen=True)
class Letter:
    bank: str
    cases: str  # the reports whose money is in these accounts
    method: list[str]
    accounts: list[Listed]

    @property
    def held(self) -> int:
        return sum(account.held for account in self.accounts)


def letters(requests: FreezeRequests, sources: pl.DataFrame) -> list[Letter]:
    """`sources` are those of the requests' deposits, as `ledger.sources_of` gives them."""
    shown = pl.col("side").eq_missing("to") | (pl.col("kind") == "table")  # it has the payee's own number
    best = sources.sort(~shown, maintain_order=True).unique("transfer", keep="first")
    deposits = requests.deposits.drop("file", "sheet", "row").join(
        best.select("transfer", "file", "sheet", "row", shown=shown),
        "transfer",
        "left",
        maintain_order="left",
    )
    into = deposits.partition_by("account", as_dict=True)
    found = []
    for (bank,), accounts in requests.accounts.group_by("bank", maintain_order=True):
        cases = {case for listed in accounts["reports"].drop_nulls() for case in listed.split("; ")}
        listed = [_listed(row, into[row["account"],]) for row in accounts.iter_rows(named=True)]
        found.append(Letter(_bank(bank), ", ".join(sorted(cases)), list(_method(requests)), listed))
    return found


def _bank(code: str | None) -> str:
    if code is None:
        return UNKNOWN_BANK
    return f"금융회사 코드 {code}" if bank_name(code) == code else bank_name(code)


def _method(requests: FreezeRequests) -> Iterator[str]:
    if requests.trace.account:
        yield (
            "수사 대상 계좌 하나에 입금된 돈을 거래내역에 따라 시간순으로 추적하였습니다. "
            "피해 신고와 대조되지 않은 입금도 추적 대상에 포함됩니다."
        )
    else:
        yield "피해자가 신고한 금액을 거래내역에 따라 시간순으로 추적하였습니다."
    yield RULES[requests.trace.rule]
    yield "‘추적 잔존액’은 확보한 자료의 마지막 시점을 기준으로 한 계산값이며, 현재 잔액과 다를 수 있습니다."
    yield "돈이 흘러간 사실만을 나타내며, 예금주가 범행에 관여하였다는 뜻은 아닙니다."


def _listed(account: dict[str, Any], deposits: pl.DataFrame) -> Listed:
    at = account["balance_at"]
    return Listed(
        account["number"],
        account["holder"] or "미상",
        account["held"],
        account["balance"],
        moment(at, 86_400 if at.time() == time.min else 1 if at.second else 60) if at else "",
        list(_marks(account, deposits)),
        [
            Deposit(
                moment(row["at"], row["precision"]),
                row["amount"],
                row["traced"],
                row["inferred"],
                _source(row),
            )
            for row in deposits.iter_rows(named=True)
        ],
    )


def _marks(account: dict[str, Any], deposits: pl.DataFrame) -> Iterator[str]:
    if account["masked"]:
        yield "[번호 확인 필요] 자료에 계좌번호 일부가 가려져 있음"
    if account["bank"] is None:
        yield "[번호 확인 필요] 자료에 금융회사가 나와 있지 않음"
    if not deposits["shown"].any():
        yield "[번호 확인 필요] 신고 내용이나 송금인 측 자료에만 나오는 계좌번호임"
    if account["balance_at"] is None or account["balance_at"] < deposits["at"].max():
        yield "입금 이후의 잔액 자료 없음"
    yield from (DOUBTED[doubt] for doubt in (account["doubts"] or "").split("; ") if doubt)
    if account["doubtful"]:
        yield "피해자의 계좌일 가능성이 있어 담당자가 따로 포함함"


def _source(row: dict[str, Any]) -> str:
    """Without the folders of the machine that imported it, whichever way its slashes lean."""
    sheet = f" ‘{row['sheet']}’ 시트" if row["sheet"] else ""
    return f"{PureWindowsPath(row['file']).name}{sheet} {row['row']}행" if row["file"] else ""
