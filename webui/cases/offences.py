"""The schedule of offences (범죄일람표). Its cells are Korean, its remarks in the reader's language."""

from datetime import datetime
from pathlib import PureWindowsPath
from typing import Any

import polars as pl
from pydantic import BaseModel, Field

from casefile import case_evidence
from records.money import Channel
from webui import formats
from webui.cases import losses
from webui.cases.holdings import Holdings
from webui.language import _

MOST_DEPOSITS = 500
EDITABLE = ("place", "deceit")
HANDED = {
    Channel.TRANSFER: "계좌이체",
    Channel.CASH: "현금 교부",
    Channel.VOUCHER: "상품권",
    Channel.CARD: "카드 결제",
    Channel.BANK: "기타",
}
_SOURCES = {"report": "피해 신고", "statement": "거래내역", "table": "이체 내역"}


class Source(BaseModel):
    kind: str
    path: str
    sha256: str
    sheet: str | None
    row: int

    @property
    def name(self) -> str:
        return PureWindowsPath(self.path).name

    @property
    def what(self) -> str:
        return _SOURCES[self.kind]

    @property
    def cited(self) -> str:
        sheet = f" ‘{self.sheet}’ 시트" if self.sheet else ""
        return f"{self.what} {self.name}{sheet} {self.row}행"


class Payment(BaseModel):
    transfer: int
    at: datetime
    precision: int = Field(description="Of `at`, in seconds.")
    payer: str | None
    case_number: str | None = Field(description="Of the victim's report.")
    member: str | None = Field(description="The report's id, as an item of a case.")
    channel: Channel
    amount: int
    from_account: str | None
    to_account: str | None
    holder: str | None
    sources: list[Source]
    remarks: list[str]

    @property
    def handed(self) -> str:
        return "현금 입금" if self.channel == Channel.CASH and self.to_account else HANDED[self.channel]


class Offence(Payment):
    serial: int
    loss: int = Field(description="`amount`, less any of it that was someone else's money passed on.")
    place: str = Field(description="장소. No report gives one, so it is blank until an officer fills it.")
    deceit: str = Field(description="기망방법: the officer's words, or else the report's.")
    subject: int = Field(description="What an edit of `place` or `deceit` is addressed to.")


class Schedule(BaseModel):
    offences: list[Offence]
    total: int = Field(description="Of the offences' `loss`, and of nothing below.")
    victims: int = Field(description="Reports, by case number and name.")
    passed_on: list[Payment] = Field(description="Reported, but wholly someone else's money.")
    elsewhere: list[Payment] = Field(description="Into its accounts, in reports that the case does not hold.")
    unconfirmed: list[Payment] = Field(description="Into its accounts, and reported by nobody.")
    unlisted: int = Field(description="Other deposits: small, far from the case in time, or past the limit.")
    unlisted_amount: int


def crews(held: Holdings) -> list[str]:
    """The accounts that the case holds, and those that its victims paid."""
    return list(dict.fromkeys([*held.accounts, *held.payments["to_account"].drop_nulls()]))


def schedule(held: Holdings) -> Schedule:
    view, payments, accounts = held.view, held.payments, crews(held)
    relayed = losses.relayed(view, payments, accounts)
    times = [*payments["at"], *held.calls["at"].drop_nulls()]
    came = losses.deposits(view, accounts, payments, held.transfers, times)
    first = [pl.col("report").is_not_null(), "flagged", "amount"]
    listed = came.filter("notable").top_k(MOST_DEPOSITS, by=first).sort("at", "sequence")
    others = case_evidence.with_members(
        view.reports.join(listed, on="transfer", how="semi", maintain_order="left")
    )
    sources = case_evidence.row_sources(held.db, view, pl.concat([payments["transfer"], listed["transfer"]]))
    cited = sources.sort(pl.col("kind") != "report", maintain_order=True).rows_by_key("transfer", named=True)

    def payment(row: dict[str, Any], *remarks: str) -> dict[str, Any]:
        ends = {
            "payer": row.get("victim") or row.get("from_name"),
            "holder": row.get("holder") or row.get("to_name"),
        }
        blank = {"case_number": None, "member": None}
        return blank | row | ends | {"sources": cited.get(row["transfer"], []), "remarks": list(remarks)}

    typed = _typed(held)
    offences, passed_on = list[Offence](), list[Payment]()
    for row in payments.iter_rows(named=True):
        passed = relayed.get(row["transfer"], losses.Relayed(0, False))
        told = payment(row, *_relay_remarks(passed))
        if passed.amount == row["amount"]:
            passed_on.append(Payment(**told))
            continue
        own = {"subject": row["transfer"], "place": "", "deceit": _deceit(row)} | typed.get(
            row["transfer"], {}
        )
        offences.append(Offence(**told, **own, serial=len(offences) + 1, loss=row["amount"] - passed.amount))
    return Schedule(
        offences=offences,
        total=sum(one.loss for one in offences),
        victims=len({one.member for one in offences}),
        passed_on=passed_on,
        elsewhere=[Payment(**payment(row)) for row in others.iter_rows(named=True)],
        unconfirmed=[
            Payment(**payment(row, *_deposit_remarks(row, payments)))
            for row in listed.filter(pl.col("report").is_null()).iter_rows(named=True)
        ],
        unlisted=came.height - listed.height,
        unlisted_amount=int(came["amount"].sum()) - int(listed["amount"].sum()),
    )


def _typed(held: Holdings) -> dict[int, dict[str, Any]]:
    """By transfer. A text stays under the entry that it was first given, if two transfers become one."""
    texts = sorted(
        (one for one in held.texts.values() if one.field in EDITABLE), key=lambda one: one.revision
    )
    transfers = case_evidence.transfers(held.view, (one.subject for one in texts))
    found: dict[int, dict[str, Any]] = {}
    for one in texts:
        if one.text and one.subject in transfers:
            found.setdefault(transfers[one.subject], {}).update({"subject": one.subject, one.field: one.text})
    return found


def _deceit(report: dict[str, Any]) -> str:
    method, pretext = report["method"], report["pretext"]
    posing = pretext and f"{pretext.removesuffix('사칭').strip()} 사칭"
    return f"{posing} ({method})" if posing and method else posing or method or ""


def _relay_remarks(passed: losses.Relayed) -> list[str]:
    if not passed.amount:
        return []
    amount = formats.won(passed.amount)
    remarks = [
        _("%(amount)s of it had come in from others and was passed on, so it is not counted.", amount=amount)
    ]
    return remarks + [_("Inferred: the victim has the name of the account's holder.")] * passed.by_name


def _deposit_remarks(row: dict[str, Any], payments: pl.DataFrame) -> list[str]:
    remarks = [_("The payer had received money from the case's accounts.")] * row["was_paid"]
    if row["from_name"] and row["from_name"] in payments["victim"]:
        remarks.append(_("A victim has this name, but did not report this payment."))
    return remarks + [_("Inferred: only time and amount join its two ends.")] * row["inferred"]
