"""The schedule of offences as a workbook to print. What is not in the total has other sheets."""

import io
from collections.abc import Sequence
from typing import Any

from casefile.cases import Case
from webui import formats
from webui.cases.offences import Offence, Payment, Schedule
from webui.printed_sheets import SHADED, add_sheet

INVENTED = "지어낸 자료로 만든 예시입니다. 실제 사건이 아닙니다."
METHOD = (
    "피해자가 신고한 지급만 한 번씩 합산하였습니다. "
    "계좌 사이의 후속 이동과 신고되지 않은 입금은 합계에 넣지 않았습니다. "
    "신고와 거래내역은 계좌·시각·금액으로 대조하였습니다."
)
# Each column's width.
_OFFENCES = {
    "연번": 6,
    "일시": 18,
    "장소": 18,
    "피해자": 11,
    "기망방법": 38,
    "교부방법": 11,
    "피해금액": 15,
    "계좌": 26,
    "증거": 52,
}
_APART = {"연번": 6, "일시": 20, "입금인": 14, "방법": 11, "금액": 15, "계좌": 26, "증거": 60}


def apart(schedule: Schedule) -> list[tuple[str, str, Sequence[Payment]]]:
    """The lists that are in no total: title, what it is, payments."""
    lists = [
        (
            "미확인 입금",
            "사건 계좌에 입금되었으나 신고가 없어 피해 여부가 확인되지 않은 돈입니다.",
            schedule.unconfirmed,
        ),
        (
            "경유 송금",
            "신고되었으나, 신고인이 다른 사람에게서 받은 돈을 그대로 넘긴 것입니다.",
            schedule.passed_on,
        ),
        (
            "편입되지 않은 신고",
            "사건 계좌에 입금되었다고 신고되었으나, 그 신고가 이 사건에 없습니다.",
            schedule.elsewhere,
        ),
    ]
    return [one for one in lists if one[2]]


def unlisted(schedule: Schedule) -> str:
    count, amount = schedule.unlisted, schedule.unlisted_amount
    why = "소액, 사건 기간 밖, 피해자 계좌로의 입금이거나 목록 한도를 넘어 싣지 않았습니다."
    return f"사건 계좌의 그 밖의 입금 {count:,}건({amount:,}원)은 {why}" if count else ""


def workbook(case: Case, schedule: Schedule, invented: bool) -> bytes:
    from xlsxwriter import Workbook

    heading = " · ".join(filter(None, (case.title, case.number, case.agency, INVENTED * invented)))
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        rows = [_offence(one) for one in schedule.offences]
        counts = f"{len(rows):,}회", None, f"{schedule.victims:,}명"
        total = ("합계", *counts, None, None, schedule.total, None, None)
        _sheet(book, "범죄일람표", heading, _OFFENCES, rows, [METHOD, unlisted(schedule)], total)
        for title, text, payments in apart(schedule):
            rows = [_payment(serial, one) for serial, one in enumerate(payments, 1)]
            _sheet(book, title, heading, _APART, rows, [text, "범죄일람표의 합계에 넣지 않았습니다."])
    return file.getvalue()


def _sheet(
    book: Any,
    title: str,
    heading: str,
    columns: dict[str, int],
    rows: list[tuple[object, ...]],
    notes: list[str],
    total: tuple[object, ...] = (),
) -> None:
    boxed, top = {"border": 1, "valign": "vcenter", "text_wrap": True}, 2
    sheet = add_sheet(book, title, columns, top, boxed | {"align": "center"})
    sheet.write(0, 0, title, book.add_format({"bold": True, "font_size": 16}))
    sheet.write(1, 0, heading)
    plain, bold = (
        [book.add_format(look | {"num_format": form}) for form in ("@", "#,##0")]
        for look in (boxed, boxed | SHADED)
    )
    for row, cells in enumerate([*rows, total], top + 1):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, (bold if cells is total else plain)[isinstance(cell, int)])
    sheet.write_column(top + len(rows) + 3, 0, [f"※ {note}" for note in notes if note])
    sheet.set_footer("&C&P / &N")


def _offence(one: Offence) -> tuple[object, ...]:
    told = formats.moment(one.at, one.precision), one.place, one.payer or "성명불상", one.deceit, one.handed
    return one.serial, *told, one.loss, _account(one), _evidence(one)


def _payment(serial: int, one: Payment) -> tuple[object, ...]:
    told = formats.moment(one.at, one.precision), one.payer or formats.account(one.from_account), one.handed
    return serial, *told, one.amount, _account(one), _evidence(one)


def _account(one: Payment) -> str:
    holder = f"\n(예금주 {one.holder})" if one.holder else ""
    return formats.account(one.to_account) + holder if one.to_account else one.holder or ""


def _evidence(one: Payment) -> str:
    number = [f"신고 {one.case_number}"] if one.case_number else []
    return "\n".join(
        [*number, *(source.cited for source in one.sources), *(f"※ {text}" for text in one.remarks)]
    )
