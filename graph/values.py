"""The plain values in which both stores answer a user's query, and the flat frame that holds them."""

import json
import math
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl

KOREA = timezone(timedelta(hours=9))


def element(kind: str, name: str, properties: Mapping[str, Any]) -> dict[str, Any]:
    """A node or a relationship. Neo4j has no null properties, so none is shown."""
    return {kind: name, **{key: scalar(value) for key, value in properties.items() if value is not None}}


def scalar(value: Any) -> Any:
    match value:
        case Decimal():
            return int(value) if value == value.to_integral_value() else float(value)
        case float() if not math.isfinite(value):
            return None
        case datetime() if value.tzinfo:
            return value.astimezone(KOREA).replace(tzinfo=None)
        case timedelta():
            return value.total_seconds()
        case None | bool() | int() | float() | str() | date() | time():
            return value
    return str(value)


def table(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> "pl.DataFrame":
    """A column of lists, maps or unlike values is JSON text, since CSV can hold nothing else."""
    import polars as pl  # the embedded graph's process has no other need of it

    def column(values: Sequence[Any]) -> pl.Series:
        kinds = set(map(type, values)) - {type(None)}
        if kinds == {int, float}:
            return pl.Series(values, dtype=pl.Float64, strict=False)
        if len(kinds) > 1 or kinds & {list, dict}:
            values = [None if value is None else _JSON.encode(value) for value in values]
        return pl.Series(values, dtype=None if kinds else pl.String)

    return pl.DataFrame({name: column([row[place] for row in rows]) for place, name in enumerate(names)})


_JSON = json.JSONEncoder(ensure_ascii=False, sort_keys=True, default=lambda moment: moment.isoformat())
