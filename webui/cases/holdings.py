"""A case's items, looked up in the evidence as it now stands."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from sqlite3 import Connection

import polars as pl
from fastapi import HTTPException

from casefile import case_evidence, case_items, case_rings, case_texts, cases, listings, rings
from casefile.case_items import Item, ItemKind
from casefile.cases import Case
from casefile.ledger_view import LedgerView
from records.links import REPORT
from webui import formats
from webui.language import _


def case_of(db: Connection, case: int) -> Case:
    if (found := cases.get(db, case)) is None:
        raise HTTPException(404, _("There is no such case."))
    return found


@dataclass(frozen=True)
class Found:
    item: str  # its id now, which a later file can have changed
    label: str
    href: str | None = None


def look_up(db: Connection, view: LedgerView, case: int, items: Iterable[Item]) -> dict[Item, Found]:
    """Those that exist."""
    of: dict[ItemKind, list[str]] = {kind: [] for kind in ItemKind}
    for kind, item in items:
        of[kind].append(item)
    found = {}
    for one, name in case_evidence.names(db, of[ItemKind.CALL] + of[ItemKind.REPORT]).items():
        if one.startswith(REPORT):
            found[ItemKind.REPORT, one] = Found(one, name, formats.report_href(name))
        else:
            found[ItemKind.CALL, one] = Found(one, name, f"/calls/{one}")
    for one, (now, holder) in case_evidence.accounts(db, view, of[ItemKind.ACCOUNT]).items():
        label = f"{formats.account(now)} {holder or ''}".strip()
        found[ItemKind.ACCOUNT, one] = Found(now, label, f"/accounts/{formats.segment(now)}")
    entries = (int(one) for one in of[ItemKind.TRANSFER] if re.fullmatch("[0-9]{1,18}", one))
    for entry, transfer in case_evidence.transfers(view, entries).items():
        row = view.transfers.row(int(view.places(pl.Series([transfer]))[0]), named=True)
        label = f"{formats.time(row['at'])} {formats.won(row['amount'])}"
        found[ItemKind.TRANSFER, str(entry)] = Found(str(transfer), label, f"/transfers/{transfer}")
    for one in of[ItemKind.RING]:
        if number := rings.number_of(db, one):
            found[ItemKind.RING, one] = Found(f"R{number}", one, f"/rings/R{number}")
    if of[ItemKind.NOTE]:
        notes = case_items.notes(db, case).values()
        found |= {(ItemKind.NOTE, str(note.id)): Found(str(note.id), note.text[:120]) for note in notes}
    if of[ItemKind.VIEW]:
        views = case_items.views(db, case).values()
        found |= {(ItemKind.VIEW, str(one.id)): Found(str(one.id), one.title, one.url) for one in views}
    return found


class Holdings:
    """One case, within one transaction."""

    def __init__(self, db: Connection, view: LedgerView, case: int) -> None:
        self.db, self.view, self.case = db, view, case_of(db, case)
        self.steps = case_items.standing(db, case)
        self.texts = case_texts.standing(db, case)
        self.found = look_up(db, view, case, self.steps)

    def held(self, kind: ItemKind) -> dict[str, Found]:
        """Those whose evidence is there, by the ids under which they were added."""
        return {
            step.item: self.found[key]
            for key, step in self.steps.items()
            if step.kind == kind and step.held and key in self.found
        }

    @cached_property
    def gone(self) -> list[case_items.Step]:
        """Held, though the evidence was undone or erased."""
        missing = (step for key, step in self.steps.items() if step.held and key not in self.found)
        return [step for step in missing if step.kind != ItemKind.RING]

    @cached_property
    def calls(self) -> pl.DataFrame:
        found = listings.calls(self.db, list(self.held(ItemKind.CALL)))
        return found.sort("at", nulls_last=True, maintain_order=True)

    @cached_property
    def transfers(self) -> dict[int, str]:
        """Those that were added one by one, each with its item."""
        return {int(found.item): item for item, found in self.held(ItemKind.TRANSFER).items()}

    @cached_property
    def payments(self) -> pl.DataFrame:
        reports = {item: found.label for item, found in self.held(ItemKind.REPORT).items()}
        return case_evidence.payments(self.view, reports, self.transfers)

    @cached_property
    def accounts(self) -> dict[str, str]:
        """By their ids now, each with its item."""
        return {found.item: item for item, found in self.held(ItemKind.ACCOUNT).items()}

    @cached_property
    def notes(self) -> list[case_items.CaseNote]:
        notes = case_items.notes(self.db, self.case.id)
        return [notes[int(item)] for item in self.held(ItemKind.NOTE)]

    @cached_property
    def views(self) -> list[case_items.SavedView]:
        views = case_items.views(self.db, self.case.id)
        return [views[int(item)] for item in self.held(ItemKind.VIEW)]

    @cached_property
    def drifts(self) -> list[case_rings.Drift]:
        return case_rings.drifts(self.db, self.case.id)
