"""A worksheet that is meant for paper."""

from collections.abc import Mapping
from typing import Any

A4 = 9
SHADED = {"bold": True, "bg_color": "#EDF0F4"}


def add_sheet(book: Any, title: str, widths: Mapping[str, int], top: int, look: dict[str, Any]) -> Any:
    """Its columns are headed in row `top`, which stays in view and is on every printed page."""
    sheet = book.add_worksheet(title)
    sheet.add_write_handler(str, type(sheet).write_string)  # left alone, it guesses at formulas and links
    sheet.write_row(top, 0, widths, book.add_format(look | SHADED))
    for column, width in enumerate(widths.values()):
        sheet.set_column(column, column, width)
    sheet.freeze_panes(top + 1, 0)
    sheet.repeat_rows(top)
    sheet.set_paper(A4)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    return sheet
