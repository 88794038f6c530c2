"""Tells cash, cards, vouchers and the bank's own charges from transfers."""

import tomllib
from pathlib import Path

import polars as pl

from records.money import Channel

_RULES = tomllib.loads(Path(__file__).with_name("channels.toml").read_text("utf-8"))["rules"]


def channels(how: pl.Series, name: pl.Series | None = None) -> pl.Series:
    """Null where no rule matches."""
    if not how.count() and (name is None or not name.count()):
        return how
    rows = pl.DataFrame({"how": how}).with_columns(name=pl.lit(name, pl.String))
    said, named = (pl.col(column).str.to_lowercase().str.replace_all(" ", "") for column in rows.columns)
    channel = pl.coalesce(
        pl.when(said.str.contains(rule["how"]) | named.str.contains(f"^(?:{rule.get('name', '')})$")).then(
            pl.lit(Channel(rule["channel"]).value)
        )
        for rule in _RULES
    )
    distinct = rows.unique().with_columns(channel=channel)
    found = rows.join(distinct, on=rows.columns, how="left", nulls_equal=True, maintain_order="left")
    return found["channel"]
