"""Verdicts on calls, and who is to give them."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from casefile import assignments, verdicts
from webui.access.roles import Investigator
from webui.calls.shapes import CallId, CallVerdict
from webui.language import _
from webui.needs.linking import Linking
from webui.pipeline import OpenCasefile, provided
from webui.rendering import redirect
from webui.triage import NewAssignee, NewVerdict

Linker = Annotated[Linking, provided(Linking)]

router = APIRouter(tags=["calls"])


@router.post("/api/calls/{call}/verdicts", status_code=201)
def record_verdict(person: Investigator, linking: Linker, call: CallId, given: NewVerdict) -> CallVerdict:
    """Supersedes the call's earlier verdicts, which are kept. Its links and ring follow at once."""
    with linking.changing([call]) as db:
        verdicts.record(db, call, given.verdict, given.note, person.name)
        return CallVerdict(**verdicts.history(db, call).row(0, named=True))


@router.post("/api/calls/{call}/assignee", status_code=204)
def assign_call(person: Investigator, casefile: OpenCasefile, call: CallId, given: NewAssignee) -> None:
    with casefile.write() as db:
        assignments.assign(db, "call", call, given.assignee, person.name)


@router.post("/calls/{call}/verdicts", include_in_schema=False)
def submit_verdict(
    person: Investigator, linking: Linker, call: CallId, given: Annotated[NewVerdict, Form()]
) -> Response:
    record_verdict(person, linking, call, given)
    return redirect(f"/calls/{call}", _("Saved."))


@router.post("/calls/{call}/assignee", include_in_schema=False)
def submit_assignee(
    person: Investigator, casefile: OpenCasefile, call: CallId, given: Annotated[NewAssignee, Form()]
) -> Response:
    assign_call(person, casefile, call, given)
    return redirect(f"/calls/{call}", _("Saved."))
