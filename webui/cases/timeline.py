"""All that a case holds, in the order that it happened."""

from collections.abc import Iterator
from datetime import datetime, time

from pydantic import BaseModel, Field

from casefile import freezes
from casefile.case_items import CaseNote, ItemKind, SavedView
from casefile.freezes import Freeze
from records.money import Channel
from webui.cases.holdings import Holdings
from webui.cases.offences import crews
from webui.formats import korean, segment

DAY = 86_400


class CaseEvent(BaseModel):
    """A call, a reported payment, a transfer, a step of an account's freeze, a note or a saved view."""

    kind: ItemKind
    item: str | None = Field(description="What to remove to take it off the timeline.")
    at: datetime | None = Field(description="Korean time. Null for a call that has none.")
    precision: int = 60
    href: str | None = None
    name: str | None = Field(default=None, description="Of the call, or the case number of the report.")
    caller: str | None = None
    callee: str | None = None
    status: str | None = None
    verdict: str | None = None
    channel: Channel | None = None
    amount: int | None = None
    from_name: str | None = None
    from_account: str | None = None
    to_name: str | None = None
    to_account: str | None = None
    inferred: bool = False
    account: str | None = None
    freeze: Freeze | None = None
    author: str | None = None
    note: CaseNote | None = None
    view: SavedView | None = None


def timeline(held: Holdings) -> list[CaseEvent]:
    return sorted(_events(held), key=lambda event: event.at or datetime.max)


def _events(held: Holdings) -> Iterator[CaseEvent]:
    for call in held.calls["id", "at", "name", "caller", "callee", "status", "verdict"].iter_rows(named=True):
        yield CaseEvent(kind=ItemKind.CALL, item=call["id"], href=f"/calls/{call['id']}", **call)
    reports = held.held(ItemKind.REPORT)
    told = [row for row in held.payments.iter_rows(named=True) if row["member"] in reports]
    inferred = set(held.view.by_id(held.payments["transfer"]).filter("inferred")["transfer"])
    for row in told:
        row["inferred"] = row["transfer"] in inferred
        named = {"name": row["case_number"], "from_name": row["victim"], "to_name": row["holder"]}
        href = reports[row["member"]].href
        yield CaseEvent(kind=ItemKind.REPORT, item=row["member"], href=href, **named, **row)
    for row in held.view.by_id(held.transfers.keys() - {row["transfer"] for row in told}).iter_rows(
        named=True
    ):
        item, href = held.transfers[row["transfer"]], f"/transfers/{row['transfer']}"
        yield CaseEvent(kind=ItemKind.TRANSFER, item=item, href=href, name=row["report"], **row)
    accounts = set(crews(held))
    for step in freezes.history(held.db, held.view.fullest).reverse().iter_rows(named=True):
        if step["account"] in accounts:
            yield CaseEvent(
                kind=ItemKind.ACCOUNT,
                item=None,
                at=datetime.combine(step["day"], time(23, 59, 59)),  # a freeze follows that day's payments
                precision=DAY,
                href=f"/accounts/{segment(step['account'])}",
                account=step["account"],
                freeze=step["status"],
                author=step["author"],
            )
    for note in held.notes:
        yield CaseEvent(kind=ItemKind.NOTE, item=str(note.id), at=note.happened or korean(note.at), note=note)
    for view in held.views:
        yield CaseEvent(kind=ItemKind.VIEW, item=str(view.id), at=korean(view.at), href=view.url, view=view)
