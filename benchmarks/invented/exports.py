"""An invented statement as each bank's export lays it out."""

import csv
from pathlib import Path

import polars as pl

from benchmarks.invented.town import Person
from records.account import bank_name
from records.money import Channel

INVENTED = "지어낸 자료입니다. 실제 사람이나 거래가 아닙니다. (Invented data)"
HOW = {Channel.TRANSFER: "모바일이체", Channel.CASH: "ATM", Channel.CARD: "체크카드", Channel.BANK: "이자"}

# Each column's heading, and what goes under it. A heading with nothing after it is left empty.
LAYOUTS = {
    "004": "거래일시=at,적요=how,보낸분/받는분=name,송금메모,출금액=out,입금액=in,잔액=balance,거래점,구분",
    "088": "거래일자=date,거래시간=time,적요=how,출금(원)=out,입금(원)=in,내용=name,잔액(원)=balance,거래점",
    "020": "No.=number,거래일시=at,적요=how,기재내용=name,지급(원)=out,입금(원)=in,거래후 잔액(원)=balance,"
    "취급점,메모",
    "081": "거래일시=at,적요=how,의뢰인/수취인=name,입금=in,출금=out,거래후잔액=balance,구분,거래점",
    "011": "순번=number,거래일시=at,출금금액=out,입금금액=in,거래후잔액=balance,거래내용=how,"
    "거래기록사항=name,거래점",
    "090": ",거래일시=at,구분=way,거래금액=signed,거래 후 잔액=balance,거래구분=how,내용=name,메모",
    "092": "거래 일시=at,적요=name,거래 유형=how,거래 기관=bank,계좌번호=account,거래 금액=signed,"
    "거래 후 잔액=balance,메모",
    "003": "거래일시=at,출금=out,입금=in,거래후 잔액=balance,거래구분=how,상대계좌번호=account,"
    "상대은행=bank,상대계좌예금주명=name",
}
NEWEST_FIRST = ("004", "020", "081", "092")


def dashed(account: str) -> str:
    digits = account.partition(":")[2]
    return f"{digits[:3]}-{digits[3:6]}-{digits[6:]}"


def write_table(path: Path, rows: list[list[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([[INVENTED], *rows])


def write_statement(path: Path, holder: Person, rows: pl.DataFrame) -> None:
    """`rows` are the holder's LEDGER_ROWS."""
    bank = holder.account[:3]
    columns = [column.partition("=") for column in LAYOUTS[bank].split(",")]
    table: list[list[object]] = [["계좌번호", dashed(holder.account)], ["예금주", holder.name], []]
    table.append([heading for heading, _, _ in columns])
    for number, row in enumerate((rows.reverse() if bank in NEWEST_FIRST else rows).to_dicts(), 1):
        paid = row["side"] == "from"
        other, amount = "to" if paid else "from", row["amount"]
        account = row[f"{other}_account"]
        cells = {
            "number": number,
            "at": f"{row['at']:%Y.%m.%d %H:%M:%S}",
            "date": f"{row['at']:%Y-%m-%d}",
            "time": f"{row['at']:%H:%M:%S}",
            "how": HOW[row["channel"]],
            "way": "출금" if paid else "입금",
            "name": row[f"{other}_name"],
            "account": account and dashed(account),
            "bank": account and bank_name(account[:3]),
            "out": amount if paid else 0,
            "in": 0 if paid else amount,
            "signed": -amount if paid else amount,
            "balance": row["balance"],
        }
        table.append([cells[role] if role else "" for _, _, role in columns])
    write_table(path, table)
