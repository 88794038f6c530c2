"""The words for a flag's signs. A page in another language translates WORDS, and keeps the figures."""

from collections.abc import Callable
from string import Formatter
from typing import Any

import polars as pl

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
    "reported": "a victim reported a payment into the account within a week of it",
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


def filled(sign: str, figures: dict[str, pl.Expr]) -> pl.Expr:
    """A sign's words for a whole column of flags."""
    pieces = []
    for text, name, form, _ in Formatter().parse(WORDS[sign]):
        pieces.append(pl.lit(text))
        if name:
            figure = figures[name].cast(pl.String)
            grouped = figure.str.reverse().str.replace_all(r"(\d{3})\B", "$1,").str.reverse()
            pieces.append(grouped if form == "," else figure)
    return pl.concat_str(pieces)


def in_words(parts: Parts, translate: Callable[[str], str] = str) -> str:
    """One score's reason, from its `signs` parsed as JSON."""

    def say(sign: Parts) -> str:
        values = {name: say(value) if isinstance(value, dict) else value for name, value in sign.items()}
        return translate(WORDS[sign["sign"]]).format_map(values)

    said = "; ".join(map(say, parts["signs"]))
    if "role" not in parts:
        return said
    return translate(WORDS[parts["role"]]).format(account=parts["account"], signs=said)
