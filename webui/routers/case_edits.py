"""Opening and changing cases."""

from sqlite3 import Connection
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from casefile import case_evidence, case_items, case_rings, case_texts, cases
from casefile.case_items import CaseNote, ItemKind, SavedView
from casefile.cases import Case
from casefile.ledger_view import LedgerView
from webui.access.limits import largest_body
from webui.access.roles import Investigator
from webui.cases import forms
from webui.cases.forms import Edited, Moved
from webui.cases.holdings import case_of, look_up
from webui.language import _, speaking
from webui.money.rows import View
from webui.pipeline import OpenCasefile

MESSAGES = [case_texts.TOO_LONG]
CONFLICT: dict[int | str, dict[str, Any]] = {
    409: {"model": Edited, "description": "Someone else changed the same field or line. All else is saved."}
}

router = APIRouter(prefix="/api/cases", tags=["cases"])


@router.post("", status_code=201)
def open_case(person: Investigator, casefile: OpenCasefile, view: View, new: forms.NewCase) -> Case:
    if not (new.title or new.ring):
        raise HTTPException(422, _("A case needs a title."))
    with casefile.write() as db:
        ring = new.ring and _existing(db, view, 0, ItemKind.RING, [new.ring])[0]
        with speaking("ko"):  # it heads the report
            defaults = {"title": _("Voice phishing by ring %(ring)s", ring=ring), "officer": person.name}
        case = cases.create(db, defaults | new.model_dump(mode="json", exclude={"ring"}, exclude_none=True))
        if ring:
            case_rings.take(db, case, ring)
        return case_of(db, case)


@router.patch("/{case}", responses=CONFLICT)
def edit_case(
    person: Investigator, casefile: OpenCasefile, response: Response, case: int, edit: forms.CaseEdit
) -> Edited:
    """A stale edit is merged with what others saved meanwhile."""
    with casefile.write() as db:
        return _edit(db, response, case, 0, edit)


@router.post("/{case}/items")
def add_to_case(
    person: Investigator, casefile: OpenCasefile, view: View, case: int, given: forms.CaseItems
) -> Moved:
    """Add these, or put them back. A ring brings its calls, reports and accounts."""
    with casefile.write() as db:
        case_of(db, case)
        items = _existing(db, view, case, given.kind, given.items)
        if given.kind == ItemKind.RING:
            return Moved(moved=sum(case_rings.take(db, case, ring) for ring in items))
        return Moved(moved=case_items.put(db, case, [(given.kind, item) for item in items], True))


@router.post("/{case}/removals")
def remove_from_case(
    person: Investigator, casefile: OpenCasefile, case: int, given: forms.CaseItems
) -> Moved:
    """They stay in the history, and can be put back. A ring takes away what it brought."""
    with casefile.write() as db:
        case_of(db, case)
        if given.kind == ItemKind.RING:
            return Moved(moved=sum(case_rings.remove(db, case, ring) for ring in given.items))
        return Moved(moved=case_items.put(db, case, [(given.kind, item) for item in given.items], False))


@router.post("/{case}/rings/{ring}", status_code=204)
def follow_ring(
    person: Investigator, casefile: OpenCasefile, case: int, ring: str, given: forms.RingAnswer
) -> None:
    with casefile.write() as db:
        step = case_items.standing(db, case_of(db, case).id).get((ItemKind.RING, ring))
        if not (step and step.held):
            raise _unknown()
        if given.answer == "add":
            case_rings.take(db, case, ring)
        else:
            case_rings.settle(db, case, ring, keep=given.answer == "keep")


@router.post("/{case}/notes", status_code=201)
def add_case_note(
    person: Investigator, casefile: OpenCasefile, case: int, new: forms.NewCaseNote
) -> CaseNote:
    with casefile.write() as db:
        note = case_items.add_note(db, case_of(db, case).id, new.text, new.happened)
        return case_items.notes(db, case)[note]


@router.patch("/{case}/notes/{note}", responses=CONFLICT)
def edit_case_note(
    person: Investigator,
    casefile: OpenCasefile,
    response: Response,
    case: int,
    note: int,
    edit: forms.NoteEdit,
) -> Edited:
    with casefile.write() as db:
        if note not in case_items.notes(db, case):
            raise _unknown()
        return _edit(db, response, case, note, edit)


@router.patch("/{case}/offences/{subject}", responses=CONFLICT)
def edit_offence(
    person: Investigator,
    casefile: OpenCasefile,
    view: View,
    response: Response,
    case: int,
    subject: int,
    edit: forms.OffenceEdit,
) -> Edited:
    """Its place (장소) and deceit (기망방법)."""
    if not (0 <= subject < 2**63 and case_evidence.transfers(view, [subject])):
        raise _unknown()
    with casefile.write() as db:
        return _edit(db, response, case, subject, edit)


@router.post("/{case}/views", status_code=201)
@largest_body(3_000_000)
def save_view(person: Investigator, casefile: OpenCasefile, case: int, new: forms.NewView) -> SavedView:
    with casefile.write() as db:
        view = case_items.add_view(db, case_of(db, case).id, new.title, new.url, new.picture())
        return case_items.views(db, case)[view]


def _edit(db: Connection, response: Response, case: int, subject: int, edit: forms.Edit) -> Edited:
    if edit.revision > case_of(db, case).revision:
        raise HTTPException(422, _("The case has no such revision."))
    conflicts = case_texts.edit(db, case, subject, edit.revision, edit.typed())
    response.status_code = 409 if conflicts else 200
    standing = case_texts.standing(db, case).values()
    texts = {one.field: one.text for one in standing if one.subject == subject and one.field in dict(edit)}
    return Edited(revision=case_of(db, case).revision, texts=texts, conflicts=conflicts)


def _existing(db: Connection, view: LedgerView, case: int, kind: ItemKind, items: list[str]) -> list[str]:
    """Their ids now. What the case has held before keeps its id, and may come back without its evidence."""
    found, before = look_up(db, view, case, [(kind, item) for item in items]), case_items.standing(db, case)
    if any((kind, item) not in found and (kind, item) not in before for item in items):
        raise _unknown()
    return [item if (kind, item) in before else found[kind, item].item for item in items]


def _unknown() -> HTTPException:
    return HTTPException(404, _("There is no such item."))
