"""A whole case as the sheets of a workbook, for people who work on in a spreadsheet."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

import polars as pl

from casefile import listings
from casefile.cases import FIELDS
from webui.cases.dossier import Dossier
from webui.formats import korean
from webui.language import _

_PAYMENT = (
    "at",
    "payer",
    "case_number",
    "channel",
    "amount",
    "from_account",
    "to_account",
    "holder",
    "transfer",
)


def sheets(dossier: Dossier, invented: bool) -> dict[str, pl.DataFrame]:
    """The first, and then those that have rows."""
    case, schedule, names = dossier.case, dossier.schedule, dict(dossier.held.calls["id", "name"].rows())
    about = {field: str(getattr(case, field)) for field in FIELDS}
    found = {
        _("Case"): _frame(
            [about | {"loss": schedule.total, "victims": schedule.victims, "invented": invented}]
        ),
        _("Victims' payments"): _frame(
            map(dict, schedule.offences), "serial", "loss", *_PAYMENT, "place", "deceit"
        ),
        _("Unconfirmed deposits"): _frame(map(dict, schedule.unconfirmed), *_PAYMENT),
        _("Accounts"): _frame(one.model_dump(exclude={"item"}) for one in dossier.accounts),
        _("Calls"): listings.table(dossier.db, dossier.held.calls),
        _("Quotations"): _frame(
            {"name": names[call], **asdict(one)} for call, some in dossier.quotations.items() for one in some
        ),
        _("Transfers"): dossier.transfers.select("role", pl.exclude("role", "signs")),
        _("Links"): dossier.links.select(
            "name_a", "name_b", "kind", "strength", "reason", "standing", "decided_by"
        ),
        _("Notes"): _frame(
            {"at": note.happened or korean(note.at), "author": note.author, "text": note.text}
            for note in dossier.held.notes
        ),
        _("Source files"): dossier.files,
        _("Evidence that is gone"): _frame({"kind": one.kind, "item": one.item} for one in dossier.held.gone),
    }
    return {name: frame for name, frame in found.items() if frame.height}


def _frame(rows: Iterable[Mapping[str, Any]], *columns: str) -> pl.DataFrame:
    chosen = [{name: row[name] for name in columns or row} for row in rows]
    return pl.DataFrame(chosen, infer_schema_length=None)
