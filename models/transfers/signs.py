"""What was unusual, as data, and the words for it.

A flag's signs are `{"account", "role", "signs": [{"sign", …its figures}]}`. `role` says whether that
account was the transfer's payer or its payee: the flag says nothing against the other end.
"""

from collections.abc import Callable
from typing import Any

from models.transfers.entries import DAY, HOUR, MINUTE, NEW

WORDS = {
    "payer": "Payer {account}: {signs}.",
    "payee": "Payee {account}: {signs}.",
    "passed_on": "{percent}% of a deposit of {won:,} won passed on {wait}",
    "pooled": "{percent}% of {deposits} deposits, {won:,} won in all, passed on {wait}",
    "cashed": "{won:,} won of it taken out as cash or vouchers",
    "amount": "a transfer of {won:,} won",
    "night": "at {time} at night",
    "new_payer": "the money came from a new counterparty",
    "new_payee": "the money went to a new counterparty",
    "fan_in": "{count} unfamiliar payers within two days either side",
    "fan_out": "{count} unfamiliar payees within two days either side",
    "minute": "within a minute",
    "minutes": "after {count} minutes",
    "hours": "after {count} hours",
    "same_day": "the same day",
    "next_day": "the next day",
    "days": "after {count} days",
    "too_few": "Too few normal transfers to know what is unusual. Add honest accounts' statements, or give a "
    "model from `train transfers`.",
    "no_statement": "Neither account's own statement covers it.",
}


def signs(entry: dict[str, Any]) -> list[dict[str, Any]]:
    """Of one row of figures, with the booleans `passing_on` and `night`."""
    found: list[dict[str, Any]] = []
    if entry["passing_on"]:
        found.append(
            {
                "sign": "pooled" if entry["deposits"] > 1 else "passed_on",
                "percent": int(100 * entry["passed"] // entry["received"]),
                "won": int(entry["received"]),
                "deposits": entry["deposits"],
                "wait": _wait(entry["wait"], entry["exact"]),
            }
        )
        if entry["cashed"]:
            found.append({"sign": "cashed", "won": int(entry["cashed"])})
    else:
        found.append({"sign": "amount", "won": entry["amount"]})
    if entry["night"]:
        found.append({"sign": "night", "time": "{:02}:{:02}".format(*divmod(entry["minute"], 60))})
    sides = ("payer", "payee") if entry["passing_on"] else ("payer",) if entry["deposit"] else ("payee",)
    for side in sides:
        if (entry[side] if entry["passing_on"] else entry["novelty"]) >= 0.9 * NEW:
            found.append({"sign": f"new_{side}"})
    found += [{"sign": fan, "count": entry[fan]} for fan in ("fan_in", "fan_out") if entry[fan] >= 3]
    return found


def _wait(seconds: int, exact: bool) -> dict[str, Any]:
    if not exact:
        days = seconds // DAY
        return {"sign": ("same_day", "next_day", "days")[min(days, 2)], "count": days}
    if seconds <= MINUTE:
        return {"sign": "minute"}
    if seconds < 2 * HOUR:
        return {"sign": "minutes", "count": max(2, round(seconds / MINUTE))}
    return {"sign": "hours", "count": round(seconds / HOUR)}


def in_words(parts: dict[str, Any], translate: Callable[[str], str] = str) -> str:
    """`translate` turns each of WORDS into another language, keeping its placeholders."""

    def say(sign: dict[str, Any]) -> str:
        values = {name: say(value) if isinstance(value, dict) else value for name, value in sign.items()}
        return translate(WORDS[sign["sign"]]).format_map(values)

    said = "; ".join(map(say, parts["signs"]))
    if "role" not in parts:
        return said
    return translate(WORDS[parts["role"]]).format(account=parts["account"], signs=said)
