"""Freeze requests as files: a page to print, with its styles inside it, and a workbook."""

import io
import re
from collections.abc import Collection
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from webui.money.letters import Letter
from webui.printed_sheets import add_sheet

INVENTED = "지어낸 자료로 만든 예시입니다. 실제로 보내지 마십시오."
COLUMNS = {
    "연번": 6,
    "계좌번호": 20,
    "예금주": 12,
    "추적 잔존액(원)": 16,
    "최종 확인 잔액(원)": 18,
    "잔액 기준 일시": 20,
    "입금 일시": 20,
    "입금액(원)": 14,
    "추적 금액(원)": 14,
    "연결": 8,
    "근거 자료": 32,
    "비고": 56,
}


def page(letters: list[Letter], invented: bool, *, served: bool = False) -> str:
    """A `served` page links to its styles, since the server forbids inline ones."""
    environment = Environment(loader=PackageLoader("webui"), autoescape=True, undefined=StrictUndefined)
    environment.filters["number"] = "{:,}".format
    styles = None if served else files("webui").joinpath("static", "freeze_request.css").read_text("utf-8")
    template = environment.get_template("money/freeze_request.html")
    return template.render(letters=letters, warning=INVENTED if invented else None, styles=styles)


def workbook(letter: Letter, invented: bool) -> bytes:
    """One bank's alone, so that no bank is sent another's accounts. An account's sums stand once."""
    from xlsxwriter import Workbook

    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        boxed, row = {"border": 1, "valign": "top", "text_wrap": True}, 6
        sheet = add_sheet(book, "지급정지 요청", COLUMNS, row, boxed)
        text, won = (book.add_format(boxed | {"num_format": form}) for form in ("@", "#,##0"))
        sheet.write(0, 0, "지급정지 요청 계좌 내역", book.add_format({"bold": True, "font_size": 15}))
        heading = [f"수신: {letter.bank}", "요청 기관:", "사건번호:", f"관련 신고: {letter.cases or '없음'}"]
        sheet.write_column(1, 0, [*heading, INVENTED if invented else ""])
        for number, account in enumerate(letter.accounts, 1):
            for place, deposit in enumerate(account.deposits):
                sums = (None, None, None) if place else (account.held, account.balance, account.balance_at)
                cells = (
                    *(number, account.number, account.holder, *sums),
                    *(deposit.at, deposit.amount, deposit.traced, "추정" if deposit.inferred else None),
                    *(deposit.source, None if place else "\n".join(account.marks)),
                )
                row += 1
                for column, cell in enumerate(cells):
                    sheet.write(row, column, cell, won if isinstance(cell, int) else text)
        sheet.write_column(row + 2, 0, [f"※ {line}" for line in letter.method])
    return file.getvalue()


def saved(
    letters: list[Letter], invented: bool, suffixes: Collection[str] = (".html", ".xlsx")
) -> dict[str, bytes]:
    """Each bank's files, by name."""
    return {
        f"지급정지요청_{re.sub(r'[^0-9A-Za-z가-힣]+', '_', letter.bank)}{suffix}": (
            workbook(letter, invented) if suffix == ".xlsx" else page([letter], invented).encode()
        )
        for letter in letters
        for suffix in suffixes
    }
