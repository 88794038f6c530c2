"""One search, through the casefile and the ledger."""

from collections.abc import Callable, Sized
from sqlite3 import Connection
from typing import Any

import polars as pl

from casefile import cases, lookup, rings
from casefile.ledger_view import LedgerView
from casefile.phrases import SHORTEST, Numbers
from records.links import IDENTIFIERS, Mention
from webui.paging import Paged
from webui.search import calls
from webui.search.asked import Asked, read
from webui.search.hits import Found, Name

PAGE, FIRST_FEW = 25, 5
MOST_FOLLOWED = 500  # things. More share an office or a prefix, and are not one crew's.
_REPORTED = ("case_number", "victim", "holder", "from_account", "to_account", "caller", "pretext")


def search(db: Connection, view: LedgerView, typed: str, group: Name | None, page: int) -> Found:
    """The first few of every group, or a page of one and the counts of the rest."""
    too_short = len(read(typed).phrase) < SHORTEST
    text = "" if too_short else typed
    asked = read(text)

    def paged(
        name: Name, found: Sized, describe: Callable[[Any], Any] = pl.DataFrame.to_dicts
    ) -> dict[str, Any]:
        cut = Paged.of(len(found), page if group == name else 1, PAGE if group else FIRST_FEW)
        shown = found[cut.rows] if len(found) and group in (None, name) else None  # type: ignore[index]
        return dict(cut, hits=[] if shown is None else describe(shown))

    def tallied(some: pl.DataFrame) -> list[dict[str, Any]]:
        return lookup.tallies(db, some).to_dicts()

    kind = pl.col("kind")
    things = lookup.things(db, asked.words, asked.numbers)
    if asked.bank:
        things = things.filter(kind == Mention.ACCOUNT, _may_be_at(asked.bank, "thing"))
    identifiers = things.filter(kind.is_in(IDENTIFIERS), kind != Mention.ACCOUNT)
    too_broad = things.height > MOST_FOLLOWED
    followed = things.clear() if too_broad else things
    naming, their_rings = lookup.naming(db, followed)
    found = calls.find(db, asked, naming)
    groups = {
        "accounts": paged("accounts", _accounts(view, text, asked, things), tallied),
        "identifiers": paged("identifiers", identifiers, tallied),
        "personas": paged("personas", things.filter(~kind.is_in(IDENTIFIERS)), tallied),
        "calls": paged("calls", found, lambda some: calls.described(db, asked, followed, some.tolist())),
        "reports": paged("reports", _reports(view.reports, asked)),
        "counterparties": paged("counterparties", view.find_parties(text)),
        "rings": paged("rings", _rings(db, asked, their_rings)),
        "cases": paged("cases", cases.find(db, text) if text else [], lambda some: list(map(vars, some))),
    }
    return Found.model_validate({"q": typed, "too_short": too_short, "too_broad": too_broad, **groups})


def _may_be_at(bank: str, account: str) -> pl.Expr:
    return pl.col(account).str.extract(r"^(\d+):").fill_null(bank) == bank


def _accounts(view: LedgerView, text: str, asked: Asked, things: pl.DataFrame) -> pl.DataFrame:
    """Those that calls and reports name, and those in the ledger."""
    held = view.find_accounts(asked.numbers[0] if asked.numbers else text)
    if asked.bank:
        held = held.filter(_may_be_at(asked.bank, "account"))
    held = held.select(kind=pl.lit(Mention.ACCOUNT.value), value="digits", thing="account", holder="holder")
    both = pl.concat([things.filter(kind=Mention.ACCOUNT.value), held]).unique(
        "thing", keep="first", maintain_order=True
    )
    ledger = view.accounts.select("transfers", "flagged", thing="account", held_by="holder")
    return (
        both.join(ledger, on="thing", how="left", maintain_order="left")
        .with_columns(
            pl.col("transfers", "flagged").fill_null(0),
            pl.col("value").fill_null(""),
            holder=pl.coalesce("held_by", "holder"),
        )
        .sort(~pl.col("value").is_in(asked.numbers), maintain_order=True)
    )


def _reports(reports: pl.DataFrame, asked: Asked) -> pl.DataFrame:
    if not asked.phrase:
        return reports.clear()
    fields = pl.concat_str(_REPORTED, separator="\n", ignore_nulls=True)
    plain = fields.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}*\n]+", "")
    return reports.filter(plain.str.contains_any([asked.phrase, *asked.numbers])).reverse()


def _rings(db: Connection, asked: Asked, naming: Numbers) -> pl.DataFrame:
    """The one of this id, and those whose members name what was found."""
    numbers = set(naming.tolist())
    if asked.phrase.startswith("r"):
        numbers.add(rings.number_of(db, asked.phrase))
    if not numbers - {None}:
        return rings.RINGS.to_frame()
    return rings.listing(db).filter(pl.col("ring").is_in([f"R{number}" for number in numbers]))
