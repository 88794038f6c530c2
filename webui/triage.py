"""What templates/triage.html and static/triage.js ask of a queue's API."""

from sqlite3 import Connection
from typing import Annotated

from fastapi import Request
from pydantic import AfterValidator, BaseModel, Field

from casefile import assignments, people
from casefile.verdicts import LONGEST_AUTHOR, LONGEST_NOTE, Verdict
from ingest.hiding import hidden
from webui.access.door import door_of

Note = Annotated[str, Field(max_length=LONGEST_NOTE), AfterValidator(lambda note: hidden(note))]


class NewVerdict(BaseModel):
    verdict: Verdict
    note: Note = ""


class NewAssignee(BaseModel):
    assignee: str = Field("", max_length=LONGEST_AUTHOR, description="Empty for nobody.")


def assignable(request: Request, db: Connection) -> list[str]:
    """The users who can give a verdict, and anyone else who has been given work."""
    with door_of(request).access.read() as access:
        users = people.listed(access)
    return sorted({*users.filter(users["role"] != people.Role.VIEWER)["name"], *assignments.assignees(db)})
