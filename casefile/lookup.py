"""Looking up what calls and reports name."""

import json
from collections.abc import Sequence
from sqlite3 import Connection

import polars as pl

from casefile.call_queue import parsed
from casefile.letters import letters
from casefile.phrases import SHORTEST, Numbers
from casefile.tables import fetch

Row = tuple[str, str, str, str | None]

FEWEST_DIGITS = 4
ANYWHERE = 7  # digits. Fewer match only the end of a number, or every mobile would match 0101.
_FOUND = pl.Schema({"kind": pl.String(), "value": pl.String(), "thing": pl.String(), "holder": pl.String()})
# Its parameter is the JSON of [kind, thing] pairs.
_OF_THINGS = """
    json_each(?) j CROSS JOIN mentions n ON n.kind = j.value ->> 0 AND n.thing = j.value ->> 1
    CROSS JOIN members m ON m.id = n.member
"""


def things(db: Connection, words: str, numbers: Sequence[str]) -> pl.DataFrame:
    """kind, value, thing, holder: once, each thing with these `letters` or digits. The closest come first.

    All that search knows of identifiers comes through here.
    """
    rows = [row for number in numbers for row in _with_digits(db, number)]
    rows += _with_letters(db, words) if len(words) >= SHORTEST else []
    found = pl.DataFrame(rows, _FOUND, orient="row").sort(pl.col("value").str.len_chars(), "value")
    return found.unique(["kind", "thing"], keep="first", maintain_order=True)


def naming(db: Connection, found: pl.DataFrame) -> tuple[Numbers, Numbers]:
    """The numbers of the calls that name these things, and of the rings that do, unless everyone does."""
    sql = f"SELECT group_concat(m.call), group_concat(iif(n.common, NULL, m.ring)) FROM {_OF_THINGS}"
    calls, rings = map(parsed, db.execute(sql, _pairs(found)).fetchone())
    return calls, rings


def tallies(db: Connection, found: pl.DataFrame) -> pl.DataFrame:
    """For each of these things, how many `calls` and `reports` name it, and their `rings` and `roles`."""
    sql = f"""
        SELECT n.kind, n.thing, count(DISTINCT m.call), count(DISTINCT iif(m.call, NULL, m.number)),
            group_concat(DISTINCT iif(n.common, NULL, 'R' || m.ring)), group_concat(DISTINCT n.role),
            max(n.common)
        FROM {_OF_THINGS} GROUP BY j.key
    """
    text, count = pl.String, pl.Int64
    schema = {"kind": text, "thing": text, "calls": count, "reports": count, "rings": text, "roles": text}
    counted = fetch(db, sql, _pairs(found), schema | {"common": pl.Boolean})
    joined = found.join(counted, on=["kind", "thing"], how="left", maintain_order="left")
    return joined.with_columns(
        pl.col("rings", "roles").str.split(",").fill_null([]),
        pl.col("calls", "reports").fill_null(0),
        pl.col("common").fill_null(False),
    )


def _pairs(found: pl.DataFrame) -> tuple[str]:
    return (json.dumps(found.select("kind", "thing").rows()),)


def _with_digits(db: Connection, digits: str) -> list[Row]:
    if len(digits) < FEWEST_DIGITS or not digits.isdecimal():
        return []
    sql = """
        SELECT kind, value, thing, max(holder) FROM mentions INDEXED BY mentions_by_value
        WHERE value >= '0' AND value < ':' AND value GLOB ? AND kind IN ('phone', 'account')
            AND thing IS NOT NULL
        GROUP BY value, kind, thing
    """
    return db.execute(sql, (f"*{digits}{'*' * (len(digits) >= ANYWHERE)}",)).fetchall()


def _with_letters(db: Connection, words: str) -> list[Row]:
    """Values, and accounts by their holders. SQL finds the letters in order, and Python that they adjoin."""
    sql = """
        SELECT kind, value, thing, NULL FROM mentions INDEXED BY mentions_by_words
        WHERE kind NOT IN ('phone', 'account', 'amount') AND value LIKE ?1 GROUP BY value, kind, thing
        UNION ALL SELECT kind, value, thing, holder FROM mentions INDEXED BY mentions_by_holder
        WHERE holder IS NOT NULL AND holder LIKE ?1 AND thing IS NOT NULL GROUP BY holder, kind, value, thing
    """
    rows = db.execute(sql, (f"%{'%'.join(words)}%",))
    return [row for row in rows if words in (said := row[3] or row[1]) or words in letters(said)]
