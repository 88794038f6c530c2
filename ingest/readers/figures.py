"""Columns of text that are really numbers: `1,234.5`, `1.234,5`, `(12)`, `₩ 300`."""

import polars as pl

MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "-"]
_SAMPLE = 1000  # rows
_WORDS = {"true": "1", "false": "0", "nan": "nan", "inf": "inf", "-inf": "-inf"}
# By decimal mark: a number that it can be the mark of, and the mark of thousands that goes with it.
_SPELLINGS = {
    ".": (r"^[-+]?(?:\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?(?:[eE][-+]?\d+)?$", ","),
    ",": (r"^[-+]?(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?(?:[eE][-+]?\d+)?$", "."),
}


def decimal_mark(texts: pl.DataFrame) -> str:
    """The one that more of the table's cells fit. With nothing to tell them apart, 1,500 is thousands."""
    sample = texts.head(_SAMPLE).select(_cleaned(pl.all()))
    return max(_SPELLINGS, key=lambda mark: sum(c.str.contains(_SPELLINGS[mark][0]).sum() for c in sample))


def parse_figures(written: pl.Series, mark: str) -> tuple[pl.Series, pl.Series] | None:
    """The numbers, and the places of the cells that are none. None for a column that is mostly text."""
    for cells in (written.drop_nulls().head(_SAMPLE), written):
        numbers, stray = _parsed(cells, mark)
        if stray.len() > numbers.count():
            return None
    return narrowed(numbers), stray


def narrowed(numbers: pl.Series) -> pl.Series:
    """As integers, if all of them are."""
    is_whole = all(
        ((some == some.floor()) & (some.abs() < 2**53)).all() for some in (numbers.head(100), numbers)
    )
    return numbers.cast(pl.Int64) if is_whole and numbers.count() else numbers


def _parsed(written: pl.Series, mark: str) -> tuple[pl.Series, pl.Series]:
    numbers = (written if mark == "." else written.clear(written.len())).cast(pl.Float64, strict=False)
    odd = (numbers.is_null() & written.is_not_null()).arg_true()
    pattern, thousands = _SPELLINGS[mark]
    text = pl.first()
    figures = (
        pl.when(text.str.contains(pattern))
        .then(text.str.replace_many([thousands, mark], ["", "."]))
        .otherwise(text.str.to_lowercase().replace_strict(_WORDS, default=None))
    )
    cleaned = written[odd].to_frame().select(_cleaned(text))
    mended = cleaned.select(figures.cast(pl.Float64, strict=False)).to_series()
    return numbers.scatter(odd, mended), odd.filter(mended.is_null() & cleaned.to_series().is_not_null())


def _cleaned(text: pl.Expr) -> pl.Expr:
    text = text.str.normalize("NFKC").str.replace_all(r"[\s'₩$€£]|원$", "").str.replace(r"^−", "-")
    return pl.when(~text.is_in(MISSING)).then(text.str.replace(r"^\((.+)\)$|^(.+)-$", "-${1}${2}"))
