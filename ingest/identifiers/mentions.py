"""Runs the finders, and keeps one row for each thing that a call names."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import polars as pl

from ingest.identifiers import amounts, apps, messengers, numbers, websites
from ingest.identifiers.found import Found
from ingest.squeezed import Squeezed, squeeze
from records.links import MENTIONS, Mention, Role
from records.phone import normalise_phone

Finder = Callable[[Squeezed], Iterable[Found]]
# Polars looks for each finder's sign, so that Python reads only the calls that have it.
_FINDERS: dict[Finder, str] = {
    websites.find_websites: websites.SIGN,
    websites.find_ip_addresses: websites.IP_SIGN,
    messengers.find_messengers: messengers.SIGN,
    numbers.find_phones_and_accounts: numbers.SIGN,
    numbers.find_short_codes: numbers.SHORT_SIGN,
    apps.find_apps: apps.SIGN,
    amounts.find_amounts: amounts.SIGN,
}
_ADDRESSES = (Mention.WEBSITE, Mention.MESSENGER)
_MARGIN = 24  # characters quoted on each side


def mentions(calls: pl.DataFrame) -> pl.DataFrame:
    names, texts = calls["call"].cast(pl.String).to_list(), calls["text"].cast(pl.String).fill_null("")
    squeezed = squeeze(texts)
    finders: dict[int, list[Finder]] = defaultdict(list)
    for finder, sign in _FINDERS.items():
        for row in squeezed.str.contains(sign).arg_true():
            finders[row].append(finder)
    rows, signed = [], sorted(finders)
    for row, said in zip(signed, Squeezed.each(texts.gather(signed)), strict=True):
        for found in _clearest([found for finder in finders[row] for found in finder(said)]):
            start, end = said.span(found.start, found.end)
            rows.append((names[row], *_columns(found), start, end, _quote(said.original, start, end)))
    for role in (Role.CALLER, Role.CALLEE):
        for name, written in zip(names, calls[role].cast(pl.String), strict=True) if role in calls else []:
            if written and (phone := normalise_phone(written)):
                found = numbers.number_found(Mention.PHONE, phone, 0, 0, role)
                rows.append((name, *_columns(found), None, None, None))
    return pl.DataFrame(rows, MENTIONS, orient="row")


def _columns(found: Found) -> tuple[object, ...]:
    key = None if found.shared else found.value.lower() if found.kind is Mention.APP else found.value
    weight = 0.0 if found.shared else found.weight
    return found.kind, found.value, key, weight, found.role, found.bank, found.holder, None


def _clearest(mentioned: list[Found]) -> Iterator[Found]:
    """One for each thing and role, with the bank and holder that any of its mentions gives."""
    things: dict[tuple[Mention, str], list[Found]] = defaultdict(list)
    address_end = 0  # digits or a name within an address are nothing of their own
    for found in sorted(mentioned, key=lambda found: (found.start, -found.end)):
        if found.end > address_end:
            things[found.kind, found.value].append(found)
        if found.kind in _ADDRESSES:
            address_end = max(address_end, found.end)
    for same in things.values():
        if len(same) == 1:
            yield same[0]
            continue
        bank = next((each.bank for each in same if each.bank), None)
        holder = next((each.holder for each in same if each.holder), None)
        clear = [each for each in same if each.role is not Role.UNCLEAR] or same
        for role in dict.fromkeys(each.role for each in clear):
            first = next(each for each in clear if each.role is role)
            yield (
                first._replace(bank=first.bank or bank, holder=first.holder or holder)
                if bank or holder
                else first
            )


def _quote(text: str, start: int, end: int) -> str:
    """Whole words, where the text has spaces."""
    low, high = max(0, start - _MARGIN), end + _MARGIN
    before, after = text[low:start].replace("\n", " "), text[end:high].replace("\n", " ")
    if low:
        before = before.partition(" ")[2] or before
    if high < len(text):
        after = after.rpartition(" ")[0] or after
    return (before + text[start:end].replace("\n", " ") + after).strip()
