"""A table's cells as numbers, and its label column as fraud or not."""

from collections.abc import Iterable

import polars as pl

from records.errors import RingtraceError

LABELS = ("label", "class")
BLANKS = ["", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"]
FRAUD = ["1", "1.0", "true", "yes", "y", "fraud", "사기"]
NORMAL = ["0", "0.0", "false", "no", "n", "normal", "정상"]


def key(name: str) -> str:
    return name.strip().casefold()


def find(table: pl.DataFrame, names: Iterable[str], title: str) -> list[pl.Series]:
    """The columns so named, whatever their order and letter case."""
    spelled = {key(name): name for name in table.columns}
    found = {name: name if name in table.columns else spelled.get(key(name)) for name in names}
    if lacking := [name for name, spelling in found.items() if spelling is None]:
        more = f" and {len(lacking) - 8} more" if len(lacking) > 8 else ""
        raise RingtraceError(f"{title} has no column {', '.join(lacking[:8])}{more}.")
    return [table[spelling] for spelling in found.values() if spelling is not None]


def numbers(column: pl.Series) -> pl.Series:
    """Floats, with NaN for a blank cell and infinity for one that holds anything but a finite number."""
    if column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Null):
        return column.cast(pl.Float64).fill_null(float("nan"))
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return pl.select(pl.when(column.is_null()).then(float("nan")).otherwise(float("inf"))).to_series()
    text = pl.first().cast(pl.String).str.strip_chars().str.to_lowercase()
    grouped = text.str.contains(r"^[+-]?\d{1,3}(,\d{3})+(\.\d*)?$")
    value = (
        pl.when(text.is_null() | text.is_in(BLANKS))
        .then(float("nan"))
        .when(grouped)
        .then(text.str.replace_all(",", "", literal=True).cast(pl.Float64, strict=False))
        .when(text.is_in(["true", "false"]))
        .then((text == "true").cast(pl.Float64))
        .otherwise(text.cast(pl.Float64, strict=False).fill_null(float("inf")))
    )
    return column.to_frame().lazy().select(value.alias(column.name)).collect().to_series()


def frame(table: pl.DataFrame, names: list[str], title: str) -> pl.DataFrame:
    """The `numbers` of the columns so named."""
    return pl.DataFrame(dict(zip(names, map(numbers, find(table, names, title)), strict=True)))


def labels(table: pl.DataFrame, title: str) -> pl.Series | None:
    """True for a fraud, and null where the cell is blank. None when there is no label column."""
    found = [_label(table[name], title) for name in table.columns if key(name) in LABELS]
    if any(other.ne_missing(found[0]).any() for other in found[1:]):
        raise RingtraceError(f"{title} has both a label and a class column, and they differ. Rename one.")
    return found[0] if found else None


def _label(column: pl.Series, title: str) -> pl.Series:
    text = column.cast(pl.String).str.strip_chars(" '").str.to_lowercase().fill_null("")
    if len(strange := (~text.is_in(FRAUD + NORMAL + BLANKS)).arg_true()):
        raise RingtraceError(
            f"{title}: every {column.name} must be 1 (fraud) or 0 (normal), "
            f"and data row {strange[0] + 1:,} has {text[strange[0]][:40]}."
        )
    return pl.select(pl.when(~text.is_in(BLANKS)).then(text.is_in(FRAUD))).to_series()
