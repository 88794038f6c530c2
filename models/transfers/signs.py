"""What was unusual about a flagged entry, as data and in words.

As data it is `{"account", "role", "signs": [{"sign", …its figures}]}`. `role` says whether that account
was the transfer's payer or its payee: the flag says nothing against the other end.
"""

import json
from collections.abc import Iterator
from typing import Any

import polars as pl

from models.transfers.entries import DAY, HOUR, MINUTE, NEW
from models.transfers.features import NIGHT
from models.transfers.suspicion import PASSING_ON
from models.transfers.words import Parts, in_words


def _said(parts: Parts) -> dict[str, str]:
    return {"reason": in_words(parts), "signs": json.dumps(parts, ensure_ascii=False)}


TOO_FEW = _said({"signs": [{"sign": "too_few"}]})
NO_STATEMENT = _said({"signs": [{"sign": "no_statement"}]})


def reasons(flagged: pl.DataFrame, accounts: pl.DataFrame) -> pl.DataFrame:
    """row, deposit, reason and signs, for these rows of figures."""
    described = flagged.with_columns(
        *accounts.select("account", "victim")[flagged["owner"]], passing_on=PASSING_ON, night=NIGHT
    )
    said = (
        _said(
            {
                "account": entry["account"],
                "role": "payee" if entry["deposit"] else "payer",
                "signs": list(_signs(entry)),
            }
        )
        for entry in described.iter_rows(named=True)
    )
    return flagged.select("row", "deposit").hstack(
        pl.DataFrame(said, {"reason": pl.String, "signs": pl.String})
    )


def _signs(entry: dict[str, Any]) -> Iterator[Parts]:
    if entry["passing_on"]:
        yield {
            "sign": "pooled" if entry["deposits"] > 1 else "passed_on",
            "percent": int(100 * entry["passed"] // entry["received"]),
            "won": int(entry["received"]),
            "deposits": entry["deposits"],
            "wait": _wait(entry["wait"], entry["exact"]),
        }
        if entry["cashed"]:
            yield {"sign": "cashed", "won": int(entry["cashed"])}
        novelties = {"new_payer": entry["payer"], "new_payee": entry["payee"]}
    else:
        yield {"sign": "amount", "won": entry["amount"]}
        novelties = {"new_payer" if entry["deposit"] else "new_payee": entry["novelty"]}
    if entry["night"]:
        yield {"sign": "night", "time": "{:02}:{:02}".format(*divmod(entry["minute"], 60))}
    yield from ({"sign": sign} for sign, novelty in novelties.items() if novelty >= 0.9 * NEW)
    yield from ({"sign": fan, "count": entry[fan]} for fan in ("fan_in", "fan_out") if entry[fan] >= 3)
    if entry["relayed"] and entry["repeats"] >= 2:
        yield {"sign": "repeats", "count": entry["repeats"]}
    if entry["relayed"] and entry["conduit"] >= 0.5:
        yield {"sign": "conduit", "percent": int(100 * entry["conduit"])}
    if entry["victim"]:
        yield {"sign": "victim"}


def _wait(seconds: int, exact: bool) -> Parts:
    if not exact:
        days = seconds // DAY
        return {"sign": ("same_day", "next_day", "days")[min(days, 2)], "count": days}
    if seconds <= MINUTE:
        return {"sign": "minute"}
    if seconds < 2 * HOUR:
        return {"sign": "minutes", "count": max(2, round(seconds / MINUTE))}
    return {"sign": "hours", "count": round(seconds / HOUR)}
