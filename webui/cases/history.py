"""Who changed what in a case, and when."""

from datetime import datetime
from itertools import groupby

from pydantic import BaseModel, Field

from casefile import case_items, case_texts
from casefile.case_items import Item, ItemKind
from webui import formats
from webui.cases.holdings import Found, Holdings


class CaseItem(BaseModel):
    kind: ItemKind
    item: str
    label: str | None = Field(description="Null if its evidence was undone or erased.")
    href: str | None

    @classmethod
    def of(cls, key: Item, found: dict[Item, Found]) -> "CaseItem":
        kind, item = key
        if (one := found.get(key)) is None:
            return cls(kind=kind, item=item, label=None, href=None)
        return cls(kind=kind, item=item, label=formats.member_name(one.label, item), href=one.href)


class CaseChange(BaseModel):
    """A text that was written, or items that were added or removed together."""

    author: str
    at: datetime
    field: str | None = None
    text: str | None = None
    before: str | None = None
    held: bool | None = None
    ring: str | None = None
    items: list[CaseItem] = []


def history(held: Holdings) -> list[CaseChange]:
    """Newest first."""
    changes, before = [], dict[tuple[str, int], str]()
    for one in case_texts.history(held.db, held.case.id):
        was, before[one.field, one.subject] = before.get((one.field, one.subject)), one.text
        changes.append(CaseChange(author=one.author, at=one.at, field=one.field, text=one.text, before=was))
    steps = case_items.history(held.db, held.case.id)
    first = {(step.kind, step.item): step for step in reversed(steps)}
    # A note's first text stands for its addition.
    steps = [step for step in steps if step.kind != ItemKind.NOTE or step is not first[step.kind, step.item]]
    for (author, at, kept, ring), some in groupby(
        steps, lambda step: (step.author, step.at, step.held, step.ring)
    ):
        items = [CaseItem.of((step.kind, step.item), held.found) for step in some]
        changes.append(CaseChange(author=author, at=at, held=kept, ring=ring, items=items))
    return sorted(changes, key=lambda change: change.at)[::-1]
