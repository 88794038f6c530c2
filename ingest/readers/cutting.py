"""Cutting separated text into rows and cells."""

import re
from collections.abc import Iterator

import polars as pl

SLICE = 1_500_000  # characters. Cutting them takes several times their memory.
_WIDEST_REGULAR = 50  # cells, beyond which the pattern of a regular table is slow
_QUOTED = r' *"(?:[^"]|"")*" *'
_FIRST_ROW = re.compile(r'(?:"[^"]*+"|[^"\n]++)*+')


def split(text: str, separator: str) -> pl.Series:
    """A list of cells for each row.

    A cell is in proper quotes, or else is whatever stands before the next separator. So a stray quote is
    a character, where `csv` and `pl.read_csv` would let it swallow the rows below.
    """
    return pl.concat((_split(part, separator) for part in _slices(text, separator)), rechunk=True)


def _slices(text: str, separator: str) -> Iterator[str]:
    start, size = 0, SLICE
    while start + size < len(text):
        if end := end_of_sure_rows(text[start : start + size], separator, size):
            yield text[start : start + end]
        start, size = start + end, SLICE if end else 2 * size
    yield text[start:]


def _split(text: str, separator: str) -> pl.Series:
    if (regular := _regular(text, separator)) is not None:
        return regular
    mark, cell = _patterns(separator)
    rows = lines(text, separator).str.strip_chars_end("\r\n").to_frame("row")
    row, one = pl.col("row"), pl.element().str.strip_suffix(separator)
    inside = one.str.strip_chars(" ").str.slice(1).str.head(-1).str.replace_all('""', '"', literal=True)
    unquoted = pl.when(one.str.contains(f"^{_QUOTED}$")).then(inside).otherwise(one)
    has_quotes = row.str.contains('"', literal=True)
    return (
        rows.lazy()
        .select(
            pl.coalesce(
                pl.when(has_quotes).then(row + separator).str.extract_all(cell + mark).list.eval(unquoted),
                pl.when(~has_quotes).then(row).str.split(separator),
            )
        )
        .collect(engine="streaming")
        .to_series()
    )


def _regular(text: str, separator: str) -> pl.Series | None:
    """As `_split` but far sooner, if every quote is proper and every row is as wide as the first."""
    first = next(_FIRST_ROW.finditer(text))[0]
    width = "".join(first.split('"')[::2]).count(separator) + 1
    if not (1 < width <= _WIDEST_REGULAR and separator.isascii() and '"' in text) or text[0] == "\ufeff":
        return None
    mark, _ = _patterns(separator)
    cell = rf'(?:"(?:[^"]|"")*"|[^{mark}"\r\n]*)'
    content = text.encode() if text.endswith("\n") else text.encode() + b"\n"
    rows = rf"^(?:(?:{cell}{mark}){{{width - 1}}}{cell}\r?\n)+$"
    if not pl.Series([content]).cast(pl.String).str.contains(rows).item():
        return None
    table = pl.read_csv(content, has_header=False, separator=separator, infer_schema=False)
    return table.select(row=pl.concat_list(pl.all().fill_null(""))).to_series()


def _patterns(separator: str) -> tuple[str, str]:
    """Of the separator, and of a cell."""
    mark = rf"\x{{{ord(separator):x}}}"
    return mark, rf"(?:{_QUOTED}|[^{mark}\r\n]*)"


def lines(text: str, separator: str) -> pl.Series:
    """Each row as it is written, with its line end."""
    mark, cell = _patterns(separator)
    whole = pl.Series([text if text.endswith("\n") else text + "\n"])
    if '"' in text or text.count("\r") != text.count("\r\n"):
        # Cell after cell, until one leaves off at the start of a line.
        return whole.str.extract_all(rf"(?:{cell}(?:{mark}|\r\n|\n|\r))+?(?mR:^)").explode()
    return whole.str.split("\n", inclusive=True).explode()


def end_of_sure_rows(text: str, separator: str, longest: int) -> int:
    """Where the rows end that no text to come could change.

    Only the last quote that is not doubled can have opened a cell that is still to be closed. If it lies
    further back than the `longest` cell, it was a stray one.
    """
    end = _line_start(text, len(text) - text.endswith("\r"))
    for _ in range(2):  # a look at that quote mostly settles it, with no need to cut the text into rows
        single = text[:end].replace('""', "  ")
        quote = single.rfind('"')
        if quote < 0 or end - quote > longest or single[:quote].rstrip(" ")[-1:] not in separator + "\r\n":
            return end
        whole, end = text[:end], _line_start(text, quote)
    ends = lines(whole, separator).str.len_chars().cum_sum()
    return max(ends.filter(ends <= quote), default=0)


def _line_start(text: str, place: int) -> int:
    return max(text.rfind("\n", 0, place), text.rfind("\r", 0, place)) + 1
