"""The words for a flag's signs. A page in another language translates WORDS, and keeps the figures."""

from collections.abc import Callable
from typing import Any

Parts = dict[str, Any]

WORDS = {
    "payer": "Payer {account}: {signs}.",
    "payee": "Payee {account}: {signs}.",
    "passed_on": "{percent}% of a deposit of {won:,} won passed on {wait}",
    "pooled": "{percent}% of {deposits} deposits, {won:,} won in all, passed on {wait}",
    "cashed": "{won:,} won of it taken as cash or vouchers",
    "amount": "a transfer of {won:,} won",
    "night": "at night, {time}",
    "new_payer": "from a new counterparty",
    "new_payee": "to a new counterparty",
    "fan_in": "{count} unfamiliar payers within two days of it",
    "fan_out": "{count} unfamiliar payees within two days of it",
    "repeats": "{count} deposits passed on within a week of it",
    "conduit": "{percent}% of the account's transfers are money passing through",
    "victim": "the account is a reported victim's",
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


def in_words(parts: Parts, translate: Callable[[str], str] = str) -> str:
    """`parts` is the JSON in a score's `signs`, parsed."""

    def say(sign: Parts) -> str:
        values = {name: say(value) if isinstance(value, dict) else value for name, value in sign.items()}
        return translate(WORDS[sign["sign"]]).format_map(values)

    said = "; ".join(map(say, parts["signs"]))
    if "role" not in parts:
        return said
    return translate(WORDS[parts["role"]]).format(account=parts["account"], signs=said)
