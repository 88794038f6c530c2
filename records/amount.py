"""Amounts of money: whole won, however they are spelled."""

import re
from fractions import Fraction

import polars as pl

MOST_WON = 10**15
_NOTHING = ["", "-", "--"]
_MINUS = r"^[-−–△▲]|-$|^\(.*\)$"
# A mark of thousands is followed by three digits. One dot before three digits could be either kind of mark.
_WHOLE = r"^(?:[0-9]+|[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,3}(?:\.[0-9]{3}){2,}|[0-9]{1,3}(?:'[0-9]{3})+)$"
_NO_FRACTION = r"[.,](?:0{1,2}|0{4,})$"
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_FIGURE = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?"
_DIGITS = {digit: value for value, digit in enumerate("영일이삼사오육칠팔구")}
_SMALL = {"십": 10, "백": 100, "천": 1000}
_LARGE = {"만": 10**4, "억": 10**8, "조": 10**12}


def parse_amounts(written: pl.Series, unit: str = "") -> pl.DataFrame:
    """DataFrame[amount, fault]. An empty cell has neither. `unit`, such as 만, is that of bare figures."""
    text = pl.col("text")
    integers = written.cast(pl.Int64, strict=False)
    if (
        not unit
        and integers.count() == written.count()
        and integers.is_between(1 - MOST_WON, MOST_WON - 1).all()
    ):
        return integers.to_frame("amount").with_columns(fault=pl.lit(None, pl.String))
    cleaned = (
        pl.col("written").str.normalize("NFKC").str.replace_all(r"(?i)[\s₩\\\"=]|^'|^일?금|원정?|krw|won", "")
    )
    cells = (
        written.drop_nulls()
        .unique()
        .to_frame("written")
        .with_columns(text=cleaned)
        .filter(~text.is_in(_NOTHING))
        .with_columns(sign=1 - 2 * text.str.contains(_MINUS).cast(pl.Int64))
        .with_columns(text.str.replace(r"^[-−–△▲+]|-$", "").str.strip_chars("()"))
        .with_columns(figure=text.str.replace(_NO_FRACTION, ""))
    )
    figure = pl.col("figure")
    # 1.500 is thousands in a column that also has 1.500.000 or 1.500,00.
    dotted = text.str.contains(r"^[0-9]{1,3}\.[0-9]{3}(?:,[0-9]{1,2}|(?:\.[0-9]{3})+(?:,[0-9]+)?)$").any()
    whole = figure.str.contains(_WHOLE) | (dotted & figure.str.contains(f"^{_TWO_WAYS.pattern}$"))
    cells = cells.with_columns(
        amount=pl.when(whole & (not unit)).then(
            figure.str.replace_many([",", ".", "'"], [""]).cast(pl.Int64, strict=False)
        )
    )
    amounts, faults = {}, {}
    for spelled in cells.filter(pl.col("amount").is_null())["text"].unique():
        try:
            amounts[spelled] = spelled_amount(spelled, unit)
        except ValueError as error:
            faults[spelled] = str(error)
    amount = pl.coalesce("amount", text.replace_strict(amounts, default=None, return_dtype=pl.Int64))
    cause = pl.coalesce(
        text.replace_strict(faults, default=None, return_dtype=pl.String),
        pl.when(amount >= MOST_WON).then(pl.lit("is too large")),
    )
    cells = cells.select(
        "written",
        amount=pl.when(cause.is_null()).then(amount * pl.col("sign")),
        fault=pl.format("the amount '{}' {}", pl.col("written").str.slice(0, 40), cause),
    )
    return (
        written.to_frame("written")
        .join(cells, on="written", how="left", maintain_order="left")
        .drop("written")
    )


def spelled_amount(text: str, unit: str) -> int:
    """What is not a plain whole figure: `150만`, `천오백만`, `1억5천만`, `1e+06`."""
    if len(text) > 40:
        raise ValueError("is not a number of won")
    # Programs write a small e, and keep every digit. A spreadsheet drops those that it does not show.
    if (shown := re.fullmatch(r"\d[.,]?(\d*)E\+?(\d+)", text)) and len(shown[1]) < int(shown[2]):
        raise ValueError("was rounded by a spreadsheet; export that column as plain numbers")
    if not unit and _TWO_WAYS.fullmatch(text):
        raise ValueError("could be thousands or a fraction; write it without the dot")
    value: Fraction | int
    if re.fullmatch(rf"(?:{_FIGURE})(?:[eE][+-]?\d\d?)?", text):
        value = Fraction(text.replace(",", "")) * (_in_words(unit) if unit else 1)
    else:
        value = Fraction(text.replace(",", ".")) if re.fullmatch(r"\d+,\d\d?", text) else _in_words(text)
    if value.denominator != 1:
        raise ValueError("has a fraction of a won")
    return min(int(value), MOST_WON)


def _in_words(text: str) -> Fraction | int:
    unreadable = ValueError("is not a number of won")
    total: Fraction | int = 0
    group: Fraction | int = 0
    figure: Fraction | int | None = None
    small, large = 10**4, 10**16  # each unit must be smaller than the one before it
    for part in re.findall(rf"{_FIGURE}|.", text):
        if part in _SMALL and _SMALL[part] < small:
            small = _SMALL[part]
            group, figure = group + (1 if figure is None else figure) * small, None
        elif part in _LARGE and _LARGE[part] < large:
            large, small = _LARGE[part], 10**4
            total += (1 if figure is None and not group else group + (figure or 0)) * large
            group, figure = 0, None
        elif figure is None and (part in _DIGITS or re.fullmatch(_FIGURE, part)):
            figure = (Fraction if "." in part else int)(_DIGITS.get(part, part.replace(",", "")))
        else:
            raise unreadable
    rest = group + (figure or 0)
    if not text or rest >= large:
        raise unreadable
    if large > _LARGE["만"] and total and rest:
        raise ValueError("could have left out 만; write it in figures")  # people say 1억 5천 for 150,000,000
    return total + rest
