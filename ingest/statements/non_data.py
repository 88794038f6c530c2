"""The rows below a header that tell of no payment: totals, footnotes and the title of a later page."""

from collections.abc import Sequence

import polars as pl

from ingest.statements.labels import TITLE_ROW

_TOTAL = (
    r"(?i)(?:^|\t)[\s\[(<]*(?:[^\t]{0,12}(?:합\s*계|총\s*계|소\s*계|누\s*계|총\s*액|총\s*합)"
    r"|(?:총|입금|출금|거래|조회|\s)*건수|(?:전[기월일]|차[기월])?이월|계|총[^\t]{0,8}(?:건|금?액)"
    r"|(?:grand |sub ?)?totals?|sum)(?:금?액|잔액)?(?:\W|$)"
)


def is_no_data(written_time: pl.Series, has_figure: pl.Series, money: Sequence[str], titled: bool) -> pl.Expr:
    """Never true of a row with a readable time and amount. `titled` tables may repeat their title."""
    line = pl.when(pl.col("fault").is_not_null() | ~has_figure).then("line")
    filled = line.str.count_matches(r"[^\t]*\S[^\t]*")
    undated = ~written_time.str.contains(r"\d[-./]\d+[-./]\d|\d{8}").fill_null(False)
    is_note = ~has_figure & ~written_time.str.contains(r"^\d").fill_null(False) & (filled < 3)
    is_sum = pl.all_horizontal(
        written_time.is_null(),
        filled <= len(money) + 1,
        pl.col("row") == pl.col("row").max(),
        *(pl.col(column).fill_null(0) * 2 == pl.col(column).sum() for column in money),
    )
    is_title = line.str.contains(TITLE_ROW) & (titled | (filled < 3))
    return ((line.str.contains(_TOTAL) & undated) | is_note | is_sum | is_title).fill_null(False)
