"""Saves invented rows in each format that a table arrives in."""

import csv
import html
import io
import json
import zipfile
from datetime import datetime, time

import polars as pl
import pytest
import xlsxwriter

from ingest.readers import Refusal, read


def as_csv(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows=None, **sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for name, cells in (sheets or {"Sheet1": rows}).items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(cells):
                sheet.write_row(index, 0, row)
    return content.getvalue()


def as_xls(rows):
    xlwt = pytest.importorskip("xlwt", reason="xlwt writes the old Excel format")
    book, content = xlwt.Workbook(), io.BytesIO()
    sheet, dated = book.add_sheet("Sheet1"), xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm")
    for index, row in enumerate(rows):
        for place, cell in enumerate(row):
            sheet.write(index, place, cell, *[dated] * isinstance(cell, datetime | time))
    book.save(content)
    return content.getvalue()


def as_html(rows):
    body = "".join("<tr>" + "".join(f"<td>{html.escape(str(c))}&nbsp;</td>" for c in row) for row in rows)
    return f"<html><head><style>td {{}}</style></head><table>{body}</table></html>".encode("cp949")


def as_parquet(rows):
    """`rows` may be a frame, where the columns' types matter."""
    frame = rows if isinstance(rows, pl.DataFrame) else pl.DataFrame(as_records(rows))
    frame.write_parquet(content := io.BytesIO())
    return content.getvalue()


def as_records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def as_json(value):
    return json.dumps(value, ensure_ascii=False)


def as_zip(members, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


FORMATS = {
    "csv": (".csv", as_csv),
    "cp949": (".csv", lambda rows: as_csv(rows, ";", "cp949")),
    "unicode text": (".txt", lambda rows: as_csv(rows, "\t", "utf-16")),
    "text as xls": (".xls", lambda rows: as_csv(rows, "\t", "cp949")),
    "xlsx": (".xlsx", as_xlsx),
    "xls": (".xls", as_xls),
    "html": (".xls", as_html),
}


def saved(folder, content, name="invented.csv"):
    """`content` is bytes, text, or rows for a CSV file."""
    if not isinstance(content, bytes):
        content = content.encode() if isinstance(content, str) else as_csv(content)
    (folder / name).write_bytes(content)
    return folder / name


def read_saved(folder, content, name="invented.csv", layouts=None):
    (found,) = read([saved(folder, content, name)], layouts)
    assert isinstance(found, Refusal) or found.rows_read == found.rows_kept + found.rows_refused
    return found


def told(messages):
    return {message.row: message.cause for message in messages}
