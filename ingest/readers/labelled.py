"""A table of calls with labels, for training and evaluation."""

# ruff: noqa: SIM905
from dataclasses import replace
from pathlib import Path

import polars as pl

from ingest.readers.calls import NO_TEXT, find_table, gather
from ingest.readers.contents import holds_money
from ingest.readers.loading import load, refusal_of
from ingest.readers.table import Table
from records.errors import RingtraceError

_LABELS = dict.fromkeys(
    "1 1.0 true yes y phishing vishing scam fraud 피싱 보이스피싱 사기".split(), 1
) | dict.fromkeys("0 0.0 false no n normal honest legitimate 정상 일반".split(), 0)


def read_labelled(path: Path) -> pl.DataFrame:
    """DataFrame[name, text, label, group, source, scam_type]. Any row that cannot be read stops it."""
    try:
        table = _table_in(path)
        if "label" not in table.places:
            raise RingtraceError("no label column; add one named label, with 1 for phishing and 0 for normal")
    except (OSError, RingtraceError) as error:
        raise RingtraceError(str(refusal_of(path, error))) from None

    calls, refusals = gather(path, _with_labels(table))
    if refusals:
        first = refusals[0]
        raise RingtraceError(f"{first}" + (f" ({len(refusals)} rows in all)" if len(refusals) > 1 else ""))
    return calls.select("name", "text", "label", "group", "source", "scam_type")


def _table_in(path: Path) -> Table:
    reader, content = load(path)
    if not hasattr(reader, "sheets"):
        raise RingtraceError("it is not a table; use a CSV with the columns text and label")
    sheets = reader.sheets(path, content)
    tables = [table for sheet in sheets if not holds_money(sheet) and (table := find_table(sheet))]
    if len(tables) > 1:
        raise RingtraceError("it has calls on several sheets; put them on one")
    if tables:
        return tables[0]
    if any(map(holds_money, sheets)):
        raise RingtraceError("it holds transfers or reports, not calls; `ringtrace ingest` reads those")
    raise RingtraceError(NO_TEXT)


def _with_labels(table: Table) -> Table:
    written = pl.col("label").fill_null("")
    label = (
        written.str.to_lowercase()
        .str.replace_all(r"\s", "")
        .replace_strict(_LABELS, default=None, return_dtype=pl.Int8)
    )
    call = pl.col("id" if table.turns else "row")
    unknown = label.is_null() & ((written != "") | label.is_null().all().over(call))
    fault = (
        pl.when(unknown)
        .then(
            pl.format(
                "the label '{}' is not known; use 1 for phishing and 0 for normal", written.str.slice(0, 40)
            )
        )
        .when(label.drop_nulls().n_unique().over(call) > 1)
        .then(pl.lit("the turns of one call have different labels"))
    )
    return replace(table, rows=table.rows.with_columns(label=label, fault=pl.coalesce("fault", fault)))
